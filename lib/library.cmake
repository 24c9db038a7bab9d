# Objects are merged by GNU ld. For clang CMake may pick an lld that is too old to merge groups.
set(CAIF_GNU_LINKER ${CMAKE_LINKER})
if(CMAKE_LINKER MATCHES "lld[^/]*$")
    execute_process(COMMAND ${CMAKE_C_COMPILER} -print-prog-name=ld.bfd
                    OUTPUT_VARIABLE CAIF_GNU_LINKER OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()

# caif_add_library(NAME ALIAS alias OBJECTS target... [LINK library...] [PRIVATE_LINK library...]
#                  VERSION_SCRIPT file)
#
# Makes three targets from one set of object libraries:
#   NAME           the shared library
#   NAME_static    the static library, in which only the public symbols are global
#   NAME_internal  every symbol, for the tests of private parts
# Hosts know the first two as `alias` and `alias_static`.
function(caif_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 library "" "ALIAS;VERSION_SCRIPT"
                          "OBJECTS;LINK;PRIVATE_LINK")
    list(TRANSFORM library_OBJECTS REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)

    add_library(${name} SHARED ${objects})
    target_link_options(${name} PRIVATE "LINKER:--version-script=${library_VERSION_SCRIPT}")
    set_target_properties(${name} PROPERTIES
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
        LINK_DEPENDS ${library_VERSION_SCRIPT})

    # Visibility means nothing in an archive, so merge the objects and make the hidden symbols
    # local: a host's own arena_allocate must not collide with ours.
    set(merged ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
    add_custom_command(OUTPUT ${merged}
        COMMAND ${CAIF_GNU_LINKER} -r -o ${merged} ${objects}
        COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${merged}
        DEPENDS ${library_OBJECTS} ${objects}
        COMMAND_EXPAND_LISTS VERBATIM)
    add_library(${name}_static STATIC ${merged})
    set_target_properties(${name}_static PROPERTIES OUTPUT_NAME ${name} LINKER_LANGUAGE C)

    add_library(${name}_internal STATIC EXCLUDE_FROM_ALL ${objects})
    set_target_properties(${name}_internal PROPERTIES
        ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_include_directories(${name}_internal
        PUBLIC ${PROJECT_SOURCE_DIR}/lib ${CMAKE_CURRENT_SOURCE_DIR})

    foreach(target ${name} ${name}_static ${name}_internal)
        target_include_directories(${target}
            PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
        target_link_libraries(${target} PUBLIC ${library_LINK} PRIVATE ${library_PRIVATE_LINK})
    endforeach()
    target_link_libraries(${name}_internal PUBLIC ${library_PRIVATE_LINK})

    string(REGEX REPLACE ".*::" "" export_name ${library_ALIAS})
    foreach(form "" _static)
        add_library(${library_ALIAS}${form} ALIAS ${name}${form})
        set_target_properties(${name}${form} PROPERTIES EXPORT_NAME ${export_name}${form})
    endforeach()
endfunction()

# Sets a variable to a file's bytes, escaped for a string of C. A change to the file reconfigures.
function(caif_embed_text path variable)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} bytes HEX)
    string(REGEX REPLACE ".." "\\\\x\\0" escaped ${bytes})
    set(${variable} ${escaped} PARENT_SCOPE)
endfunction()

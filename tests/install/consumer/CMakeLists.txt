# Someone else's project. It takes CAIF from GIT_URL, from SOURCE_FOLDER, or else as installed.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C ${MORE_LANGUAGES})

# Names that a parent may well have.
foreach(name commands python manual docs check jit driver_common shared_objects)
    add_custom_target(${name})
endforeach()

# Sets a variable to all that CMake's own variables hold.
function(record_settings variable)
    get_cmake_property(names VARIABLES)
    list(FILTER names INCLUDE REGEX "^(CMAKE_|CPACK_|BUILD_|PROJECT_)")
    list(FILTER names EXCLUDE REGEX "^CMAKE_MATCH_")
    list(REMOVE_DUPLICATES names)
    list(SORT names)
    foreach(name ${names})
        string(APPEND settings "${name}=${${name}}\n")
    endforeach()
    get_directory_property(options COMPILE_OPTIONS)
    get_directory_property(definitions COMPILE_DEFINITIONS)
    set(${variable} "${settings}${options}\n${definitions}\n" PARENT_SCOPE)
endfunction()

include(FetchContent)
record_settings(before)
if(GIT_URL)
    FetchContent_Declare(caif GIT_REPOSITORY ${GIT_URL} GIT_TAG release)
    FetchContent_MakeAvailable(caif)
elseif(SOURCE_FOLDER)
    add_subdirectory(${SOURCE_FOLDER} caif)
else()
    find_package(caif 1.0 REQUIRED COMPONENTS ${COMPONENTS})
    find_package(fusesim 1.0 REQUIRED)
endif()
record_settings(after)
file(WRITE ${PROJECT_BINARY_DIR}/settings_before.txt "${before}")
file(WRITE ${PROJECT_BINARY_DIR}/settings_after.txt "${after}")

# add_host(NAME LIBRARY): NAME.c as C with the static library, and as the last language with the
# shared one.
function(add_host name library)
    add_executable(${name}_static ${name}.c)
    target_link_libraries(${name}_static PRIVATE ${library}_static)

    if(MORE_LANGUAGES)
        configure_file(${name}.c ${name}.cpp COPYONLY)
        add_executable(${name} ${name}.cpp)
    else()
        add_executable(${name} ${name}.c)
    endif()
    target_link_libraries(${name} PRIVATE ${library})
endfunction()

add_host(simulate fusesim::fusesim)
add_host(match caif::machine)
if(TARGET caif::caif)
    add_host(optimize caif::caif)
endif()

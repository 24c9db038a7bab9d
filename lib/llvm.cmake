# Finds LLVM and offers its C API as the target caif_llvm. The newest supported version wins
# unless CAIF_LLVM_CONFIG names another. llvm-config is used because LLVM's own CMake package
# insists on a C++ compiler and on every component being installed.

# Sets a variable to llvm-config's answer, which is empty if it has none.
function(caif_query_llvm variable)
    execute_process(COMMAND ${CAIF_LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE answer
                    OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    set(${variable} "${answer}" PARENT_SCOPE)
endfunction()

# Appends what is missing of LLVM to the list `lacks`.
function(caif_find_llvm)
    find_program(CAIF_LLVM_CONFIG
        NAMES llvm-config-22 llvm-config-21 llvm-config-20 llvm-config-19 llvm-config
        DOC "llvm-config of the LLVM to build against")
    caif_query_llvm(version --version)
    caif_query_llvm(headers --includedir)
    caif_query_llvm(library --link-shared --libfiles)

    if(NOT CAIF_LLVM_CONFIG)
        list(APPEND lacks "LLVM 19 to 22 (no llvm-config was found)")
    elseif(NOT version)
        list(APPEND lacks "LLVM 19 to 22 (${CAIF_LLVM_CONFIG} does not run)")
    elseif(version VERSION_LESS 19 OR version VERSION_GREATER_EQUAL 23)
        list(APPEND lacks "LLVM 19 to 22 (${CAIF_LLVM_CONFIG} is ${version})")
    elseif(NOT EXISTS "${headers}/llvm-c/Core.h" OR NOT EXISTS "${library}")
        list(APPEND lacks "the headers and the shared library of LLVM ${version}")
    endif()
    set(lacks "${lacks}" PARENT_SCOPE)
endfunction()

macro(caif_import_llvm)
    caif_query_llvm(CAIF_LLVM_VERSION --version)
    caif_query_llvm(CAIF_LLVM_BINDIR --bindir)
    caif_query_llvm(CAIF_LLVM_INCLUDEDIR --includedir)
    caif_query_llvm(CAIF_LLVM_LIBRARY --link-shared --libfiles)

    add_library(caif_llvm INTERFACE IMPORTED GLOBAL)
    target_include_directories(caif_llvm INTERFACE ${CAIF_LLVM_INCLUDEDIR})
    target_link_libraries(caif_llvm INTERFACE ${CAIF_LLVM_LIBRARY})
endmacro()

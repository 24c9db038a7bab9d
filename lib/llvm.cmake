# Finds LLVM and offers its C API as the target caif_llvm. The newest supported version wins
# unless CAIF_LLVM_CONFIG names another. llvm-config is used because LLVM's own CMake package
# insists on a C++ compiler and on every component being installed.
find_program(CAIF_LLVM_CONFIG
    NAMES llvm-config-22 llvm-config-21 llvm-config-20 llvm-config-19 llvm-config
    DOC "llvm-config of the LLVM to build against" REQUIRED)

function(query_llvm variable)
    execute_process(COMMAND ${CAIF_LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE answer
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(${variable} ${answer} PARENT_SCOPE)
endfunction()

query_llvm(CAIF_LLVM_VERSION --version)
if(CAIF_LLVM_VERSION VERSION_LESS 19 OR CAIF_LLVM_VERSION VERSION_GREATER_EQUAL 23)
    message(FATAL_ERROR "${CAIF_LLVM_CONFIG} is LLVM ${CAIF_LLVM_VERSION}; libcaif needs 19 to 22")
endif()
query_llvm(CAIF_LLVM_BINDIR --bindir)
query_llvm(CAIF_LLVM_INCLUDEDIR --includedir)
query_llvm(CAIF_LLVM_LIBRARY --link-shared --libfiles)

add_library(caif_llvm INTERFACE IMPORTED GLOBAL)
target_include_directories(caif_llvm INTERFACE ${CAIF_LLVM_INCLUDEDIR})
target_link_libraries(caif_llvm INTERFACE ${CAIF_LLVM_LIBRARY})

add_library(other_version SHARED other_version.c)
target_include_directories(other_version SYSTEM PRIVATE ${CAIF_LLVM_INCLUDEDIR})
set_target_properties(other_version PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

caif_add_suites(mismatch LINK caif-hosted caif_llvm)
target_sources(plugin_mismatch_test PRIVATE other_version.c)

caif_query_llvm(archives --link-static --libfiles
                analysis core irreader linker target transformutils)
caif_query_llvm(system_libraries --link-static --system-libs)
if(archives)
    separate_arguments(archives UNIX_COMMAND "${archives} ${system_libraries}")
    # Debian's LLVM brings these two without their development packages.
    list(TRANSFORM archives REPLACE "^-l(z|zstd)$" "-l:lib\\1.so.1")
    foreach(form "" _static)
        add_executable(plugin_host${form} host.c)
        target_include_directories(plugin_host${form} SYSTEM PRIVATE ${CAIF_LLVM_INCLUDEDIR})
        target_link_libraries(plugin_host${form} PRIVATE caif-hosted${form} ${archives} stdc++)
    endforeach()
    caif_add_scripts(host)
else()
    message(STATUS "CAIF: not testing a static host, since this LLVM has no static libraries")
endif()

if(TARGET caif-plugin)
    caif_add_scripts(layers plugin versions)
endif()

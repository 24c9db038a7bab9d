if(CAIF_BUILD_PYTHON)
    add_subdirectory(python)
endif()

option(CAIF_BUILD_PLUGIN "Build the pass plugin for clang, opt and lld" ${PROJECT_IS_TOP_LEVEL})
if(CAIF_BUILD_PLUGIN AND CAIF_HAS_LIBCAIF)
    add_subdirectory(llvm)
endif()

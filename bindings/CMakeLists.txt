if(CAIF_BUILD_PYTHON)
    add_subdirectory(python)
endif()

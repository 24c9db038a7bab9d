# A sanitized library cannot be loaded into a plain interpreter. Preloading the runtime would reach
# every compiler that a sweep starts too, and the C suites already run these functions under it.
if(CAIF_SANITIZE OR NOT TARGET python)
    return()
endif()

set(names caif docs exact fusesim hints ise machine probability suggest sweep workers)
caif_add_scripts(${names})
foreach(name ${names})
    set_property(TEST python/${name} APPEND PROPERTY ENVIRONMENT
                 PYTHONPATH=${PROJECT_SOURCE_DIR}/tests:${PROJECT_BINARY_DIR}/python)
endforeach()

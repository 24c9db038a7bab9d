caif_add_scripts(alias_check debian hints loop_generator own_programs programs report)

# These load the library into Python, which a sanitized build cannot.
if(NOT CAIF_SANITIZE)
    caif_add_scripts(bench exact ise load_motion real_cores suggested_rules)
    set_property(TEST study/exact study/ise study/load_motion study/real_cores study/suggested_rules
                 APPEND PROPERTY ENVIRONMENT
                 PYTHONPATH=${PROJECT_SOURCE_DIR}/tests:${PROJECT_BINARY_DIR}/python)
endif()

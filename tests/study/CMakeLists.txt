caif_add_scripts(debian own_programs programs report)

# This one loads the library into Python, which a sanitized build cannot.
if(NOT CAIF_SANITIZE)
    caif_add_scripts(bench)
endif()

set(names examples manual)
# A sanitized library can be loaded neither by a plain interpreter nor by a plain program.
if(CAIF_INSTALL AND NOT CAIF_SANITIZE)
    list(APPEND names installed)
endif()
caif_add_scripts(${names})

if(NOT CAIF_SANITIZE AND TARGET python)
    set_property(TEST embed/examples embed/manual APPEND PROPERTY ENVIRONMENT
                 CAIF_PYTHON_PACKAGES=${PROJECT_BINARY_DIR}/python)
endif()

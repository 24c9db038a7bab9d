caif_add_scripts(references)

# These read generated text, in which a sanitizer has nothing to find.
if(NOT CAIF_SANITIZE)
    caif_add_scripts(completion pages)
endif()

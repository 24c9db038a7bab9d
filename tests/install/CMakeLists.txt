# A host without sanitizers cannot link the sanitized libraries.
if(CAIF_INSTALL AND NOT CAIF_SANITIZE)
    caif_add_scripts(prefix)

    # This target is never built: it gives clang-tidy its flags.
    file(GLOB sources CONFIGURE_DEPENDS consumer/*.c)
    add_library(consumer_sources OBJECT EXCLUDE_FROM_ALL ${sources})
    target_link_libraries(consumer_sources PRIVATE caif::caif)
endif()

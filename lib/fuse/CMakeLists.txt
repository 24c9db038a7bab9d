target_sources(caif_objects PRIVATE
    settings.c)

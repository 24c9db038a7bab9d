target_sources(caif_objects PRIVATE
    status.c)

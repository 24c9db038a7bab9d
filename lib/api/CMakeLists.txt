target_sources(caif_objects PRIVATE
    reason.c
    status.c)

target_sources(caif_objects PRIVATE
    reason.c
    optimizer.c
    options.c
    status.c)

target_sources(caif_objects PRIVATE
    hoist.c
    hoist_check.c
    pairs.c
    settings.c)

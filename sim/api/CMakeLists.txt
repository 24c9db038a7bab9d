target_sources(fusesim_objects PRIVATE
    config.c
    core.c
    event.c
    guest.c
    profile.c
    region.c
    status.c
    trace.c)

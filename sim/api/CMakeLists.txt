target_sources(fusesim_objects PRIVATE
    config.c
    core.c
    event.c
    guest.c
    profile.c
    region.c
    rules.c
    status.c
    trace.c)

target_sources(fusesim_objects PRIVATE
    config.c
    core.c
    guest.c
    status.c
    trace.c)

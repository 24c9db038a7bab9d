target_sources(fusesim_objects PRIVATE
    check.c
    settings.c)

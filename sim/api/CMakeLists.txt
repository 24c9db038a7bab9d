target_sources(fusesim_objects PRIVATE
    status.c)

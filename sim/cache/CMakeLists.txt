target_sources(fusesim_objects PRIVATE
    cache.c
    hierarchy.c)

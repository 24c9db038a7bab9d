target_sources(fusesim_objects PRIVATE
    statistics.c)

target_sources(fusesim_objects PRIVATE
    decode_cache.c
    spike_line.c
    spike_log.c)

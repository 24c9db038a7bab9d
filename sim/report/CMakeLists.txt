target_sources(fusesim_objects PRIVATE
    audience.c
    observation.c
    pipeline_log.c
    profiler.c
    sink.c
    statistics.c)

target_sources(fusesim_objects PRIVATE
    calls.c
    front.c
    meter.c
    samples.c
    selector.c)

target_sources(caif_objects PRIVATE
    components.c
    extract.c
    extract_calls.c
    extract_globals.c
    flow.c
    footprint.c
    library.c
    network.c
    offsets.c
    points.c
    sets.c
    solver.c
    span.c
    summaries.c
    termination.c)

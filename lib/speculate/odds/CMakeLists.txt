target_sources(caif_objects PRIVATE
    expect.c
    heuristics.c
    need.c
    odds.c
    reach.c)

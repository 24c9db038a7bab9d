target_sources(shared_objects PRIVATE
    arena.c
    diagnostic.c
    map.c
    parameters.c
    spelling.c
    vector.c)

target_sources(caif_shared_objects PRIVATE
    arena.c
    diagnostic.c
    map.c
    parameters.c
    scanner.c
    sized.c
    spelling.c
    vector.c
    writer.c)

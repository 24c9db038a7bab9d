target_sources(exact_objects PRIVATE
    boundaries.c
    crossings.c
    equalities.c
    liveness.c)

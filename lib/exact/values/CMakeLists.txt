target_sources(exact_objects PRIVATE
    boundaries.c
    equalities.c
    liveness.c)

target_sources(caif_exact_objects PRIVATE
    boundaries.c
    crossings.c
    equalities.c
    liveness.c)

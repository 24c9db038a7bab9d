target_sources(caif_exact_objects PRIVATE
    allocation.c
    congruences.c
    forms.c
    fusion.c
    lengths.c
    matching.c
    order.c
    overlap.c
    place.c
    program.c
    solve.c
    timing.c)

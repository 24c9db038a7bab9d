target_sources(caif_objects PRIVATE
    bounds.c
    certainty.c
    eligibility.c
    indices.c
    knowledge.c
    objects.c
    paths.c
    prove.c
    range.c
    secure.c
    way.c
    witnesses.c)

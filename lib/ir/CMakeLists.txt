target_sources(caif_objects PRIVATE
    access.c
    address.c
    cfg.c
    convention.c
    counter.c
    edit.c
    effects.c
    facts.c
    integer.c
    loops.c
    module.c
    polynomial.c
    recurrence.c
    symbols.c
    target.c
    version.c)

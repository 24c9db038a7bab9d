target_sources(caif_objects PRIVATE
    access.c
    address.c
    effects.c
    integer.c
    module.c
    polynomial.c
    recurrence.c
    symbols.c
    version.c)

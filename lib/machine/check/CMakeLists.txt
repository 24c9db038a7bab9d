target_sources(caif_machine_objects PRIVATE
    allocation.c
    check.c
    copies.c
    effects.c
    fault.c
    form.c
    operate.c
    relation.c
    state.c
    values.c)

target_sources(machine_objects PRIVATE
    check.c
    effects.c
    form.c
    state.c
    values.c)

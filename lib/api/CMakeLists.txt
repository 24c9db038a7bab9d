target_sources(caif_objects PRIVATE
    alias.c
    hoist.c
    optimizer.c
    options.c
    pairs.c
    plan.c
    reason.c
    status.c
    verify.c)

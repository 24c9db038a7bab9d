target_sources(caif_objects PRIVATE
    apply.c
    cost.c
    doubling.c
    fusible.c
    hoist.c
    hoist_check.c
    pack.c
    pairs.c
    pipeline.c
    plan.c
    pressure.c
    prune.c
    pseudo.c
    remarks.c
    step.c
    stream.c
    unroll.c)

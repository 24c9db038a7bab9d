target_sources(caif_machine_objects PRIVATE
    assembly.c
    block.c
    options.c
    rules.c
    status.c
    suggest.c)

target_sources(caif_objects PRIVATE
    alias.c
    exact.c
    facts.c
    hints.c
    hoist.c
    ise.c
    names.c
    optimizer.c
    oracle.c
    pairs.c
    plan.c
    probability.c
    profile.c
    reason.c
    verify.c)

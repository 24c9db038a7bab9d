target_sources(caif_exact_objects PRIVATE
    attempt.c
    draft.c
    global.c
    local.c
    promote.c
    proof.c
    search.c)

target_sources(fusesim_objects PRIVATE
    commit.c
    decode.c
    dispatch.c
    events.c
    fetch.c
    flush.c
    helios_catalyst.c
    helios_speculation.c
    invariants.c
    issue.c
    load.c
    pipeline.c
    ports.c
    rename.c
    scheduler.c
    store.c
    store_queue.c)

target_sources(fusesim_objects PRIVATE
    commit.c
    decode.c
    dispatch.c
    fetch.c
    flush.c
    issue.c
    load.c
    pipeline.c
    ports.c
    rename.c
    scheduler.c
    store.c
    store_queue.c)

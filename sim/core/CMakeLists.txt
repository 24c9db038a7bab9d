# The stages are compiled as one unit, so that a cycle makes no calls between them.
add_library(fusesim_stage_objects OBJECT
    commit.c
    decode.c
    dispatch.c
    fetch.c
    issue.c
    load.c
    pipeline.c
    rename.c
    store.c
    store_queue.c
    warm.c)
set_target_properties(fusesim_stage_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

target_sources(fusesim_objects PRIVATE
    events.c
    flush.c
    helios_catalyst.c
    helios_speculation.c
    idiom.c
    invariants.c
    ports.c
    scheduler.c)

target_sources(caif_machine_objects PRIVATE
    candidates.c
    critical_path.c
    dependences.c
    join.c
    latency.c
    matching.c
    rename.c
    schedule.c)

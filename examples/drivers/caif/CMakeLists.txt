add_executable(caif_command
    assembly_options.c collect.c exact.c exact_profile.c exact_summary.c hints.c ise.c ise_json.c
    ise_outputs.c main.c opt.c options.c rules.c sched.c scores.c
    run_file.c suggest.c suggest_outputs.c suggest_profile.c)
set_target_properties(caif_command PROPERTIES OUTPUT_NAME caif)
target_link_libraries(caif_command
    PRIVATE caif_driver_jobs caif_driver_scheduling caif_driver_ir caif_driver_solving)
add_dependencies(caif_commands caif_command)

add_executable(caif_command main.c opt.c options.c rules.c sched.c)
set_target_properties(caif_command PROPERTIES OUTPUT_NAME caif)
target_link_libraries(caif_command PRIVATE driver_scheduling driver_ir)
add_dependencies(commands caif_command)

add_executable(fusesim_command
    compare.c comparison.c core.c input.c interrupt.c json.c list.c main.c model.c options.c
    profile.c program.c region.c report.c request.c results.c run.c simulation.c trace.c)
set_target_properties(fusesim_command PROPERTIES OUTPUT_NAME fusesim)
target_link_libraries(fusesim_command PRIVATE caif_driver_json fusesim m)
add_dependencies(caif_commands fusesim_command)

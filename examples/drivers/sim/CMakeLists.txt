pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

add_executable(fusesim_command compare.c input.c json.c list.c main.c request.c run.c simulation.c)
set_target_properties(fusesim_command PROPERTIES OUTPUT_NAME fusesim)
target_link_libraries(fusesim_command PRIVATE driver_common fusesim PkgConfig::JANSSON)
add_dependencies(commands fusesim_command)

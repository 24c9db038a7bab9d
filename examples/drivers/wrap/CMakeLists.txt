add_executable(caif-wrap gcc.c main.c)
target_link_libraries(caif-wrap PRIVATE caif_driver_jobs caif_driver_scheduling caif-machine)
add_dependencies(caif_commands caif-wrap)

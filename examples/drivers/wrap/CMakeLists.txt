add_executable(caif-wrap gcc.c main.c)
target_link_libraries(caif-wrap PRIVATE driver_jobs driver_scheduling caif-machine)
add_dependencies(commands caif-wrap)

add_subdirectory(drivers)
add_subdirectory(workloads)

add_subdirectory(drivers)
add_subdirectory(embed)
add_subdirectory(networks)
add_subdirectory(workloads)

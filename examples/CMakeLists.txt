add_subdirectory(drivers) # First, since it defines the target `commands`.
add_subdirectory(alias_check)
add_subdirectory(embed)
add_subdirectory(networks)
add_subdirectory(workloads)

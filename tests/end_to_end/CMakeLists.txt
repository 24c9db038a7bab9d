caif_add_scripts(build_systems compiler compiler_errors csmith demo opt packing workloads)
caif_add_scripts(fusesim fusesim_measure fusesim_rules fusesim_terminal)
caif_add_scripts(random_cores tutorial)
caif_add_scripts(scheduling wrap)

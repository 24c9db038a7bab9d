caif_add_scripts(build_systems compiler compiler_errors csmith demo opt packing workloads)
caif_add_scripts(fusesim)
caif_add_scripts(random_cores)

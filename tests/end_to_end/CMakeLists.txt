caif_add_scripts(build_systems compiler compiler_errors csmith opt packing)
caif_add_scripts(fusesim)

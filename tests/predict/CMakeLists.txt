caif_add_suites(direction history LINK fusesim_internal)

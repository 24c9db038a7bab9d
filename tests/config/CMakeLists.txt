caif_add_suites(core_file presets LINK fusesim)

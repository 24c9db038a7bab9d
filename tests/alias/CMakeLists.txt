caif_add_suites(mod_ref module oracle query random LINK ir_harness caif_internal)
target_link_options(alias_module_test PRIVATE LINKER:--wrap=calloc)

caif_add_suites(mod_ref query random LINK ir_harness caif_internal)

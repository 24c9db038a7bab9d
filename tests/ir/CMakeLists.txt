caif_add_suites(loops LINK ir_harness caif_internal)

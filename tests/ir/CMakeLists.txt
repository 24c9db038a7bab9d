caif_add_suites(facts loops LINK ir_harness caif_internal)

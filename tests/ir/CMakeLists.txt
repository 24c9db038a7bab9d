caif_add_suites(facts frequency loops LINK ir_harness caif_internal)

caif_add_suites(counter facts frequency loops LINK ir_harness caif_internal)

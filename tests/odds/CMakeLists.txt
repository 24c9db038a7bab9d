caif_add_suites(branch need random_graphs LINK ir_harness caif_internal)
target_link_options(odds_need_test PRIVATE LINKER:--wrap=calloc)

caif_add_suites(baseline LINK ir_harness caif_driver_ir)

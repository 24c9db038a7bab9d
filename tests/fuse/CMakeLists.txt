caif_add_suites(dependence lift widen LINK ir_harness caif_internal)
target_link_options(fuse_lift_test PRIVATE LINKER:--wrap=calloc)

caif_add_suites(hoist_legality hoist_memory hoist_rewrite pairs LINK ir_harness caif_internal)
target_link_options(fuse_hoist_memory_test PRIVATE LINKER:--wrap=calloc)

caif_add_suites(jam LINK ir_harness caif_internal)
target_link_options(fuse_jam_test PRIVATE LINKER:--wrap=calloc)
caif_add_suites(choice random_blocks sink LINK ir_harness caif_internal)
caif_add_scripts(planned_code)

caif_add_suites(optimizer options pack plan prune rules unroll LINK ir_harness caif_internal)
target_link_options(fuse_optimizer_test PRIVATE LINKER:--wrap=calloc)
caif_add_scripts(jammed_code remarks switches unrolled_code versioned_code)

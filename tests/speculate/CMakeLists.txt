caif_add_suites(motion LINK ir_harness caif_internal)
target_link_options(speculate_motion_test PRIVATE LINKER:--wrap=calloc)
caif_add_scripts(moved_code)
caif_add_suites(range safety_fault safety_way LINK ir_harness caif_internal)

caif_add_suites(api LINK ir_harness caif_internal)
target_link_options(profile_api_test PRIVATE LINKER:--wrap=calloc)

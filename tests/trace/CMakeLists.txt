caif_add_suites(agreement push spike LINK guest_harness)
target_link_options(trace_push_test PRIVATE LINKER:--wrap=calloc)

add_library(ise_sketch STATIC sketch.c)
target_link_libraries(ise_sketch PUBLIC test_harness caif_internal)
caif_add_suites(check LINK ise_sketch)
caif_add_suites(rewrite LINK ir_harness caif_internal)
target_link_options(ise_rewrite_test PRIVATE LINKER:--wrap=calloc)

add_library(ise_scalar_oracle STATIC scalar_oracle.c)
target_link_libraries(ise_scalar_oracle PUBLIC ise_sketch)
caif_add_suites(scalar_search LINK ise_scalar_oracle)

caif_add_suites(components LINK caif_internal)
caif_add_suites(lift lift_loops lift_order LINK ir_harness caif_internal)
target_link_options(ise_lift_loops_test PRIVATE LINKER:--wrap=calloc)

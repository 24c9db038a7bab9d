add_library(exact_samples STATIC lifted.c)
target_link_libraries(exact_samples PUBLIC test_harness caif-exact_internal)

caif_add_suites(sat LINK caif-exact_internal)
caif_add_suites(cost LINK caif-exact_internal machine_shorthand)
target_link_options(exact_cost_test PRIVATE LINKER:--wrap=calloc)
caif_add_suites(lift LINK exact_samples)
caif_add_suites(model LINK caif-exact_internal machine_shorthand)
target_link_options(exact_model_test PRIVATE LINKER:--wrap=calloc)

caif_add_suites(api LINK caif_internal)
target_link_options(exact_api_test PRIVATE LINKER:--wrap=calloc)
caif_add_suites(run LINK caif-exact_internal)
target_link_options(exact_run_test PRIVATE LINKER:--wrap=calloc,--wrap=search_routine)

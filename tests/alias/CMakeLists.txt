caif_add_suites(mod_ref module oracle query random LINK ir_harness caif_internal)
target_link_options(alias_module_test PRIVATE LINKER:--wrap=calloc)

caif_add_suites(points_limits points_random points_span points_stages points_world
                LINK ir_harness caif_internal)
target_sources(alias_points_random_test PRIVATE points_machine.c points_program.c)
target_link_options(alias_points_limits_test PRIVATE LINKER:--wrap=calloc)
target_link_libraries(alias_points_limits_test PRIVATE Threads::Threads)

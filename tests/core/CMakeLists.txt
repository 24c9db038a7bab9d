add_library(program_harness STATIC program.c)
target_link_libraries(program_harness PUBLIC fusesim_internal test_harness)

caif_add_suites(execution front_end fusion helios memory queues LINK program_harness)

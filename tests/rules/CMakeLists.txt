add_library(rules_harness STATIC rig.c)
target_link_libraries(rules_harness PUBLIC test_harness caif-machine_internal)

caif_add_suites(api language match mistakes shipped LINK rules_harness)
target_link_options(rules_api_test PRIVATE LINKER:--wrap=calloc)

add_executable(sample_pairs sample_pairs.c)
target_link_libraries(sample_pairs PRIVATE caif-machine_internal)
caif_add_scripts(command export)

# Nothing here links LLVM: suites take `LINK caif-machine_internal`.

add_library(machine_shorthand STATIC shorthand.c)
target_link_libraries(machine_shorthand PUBLIC test_harness caif-machine_internal)
caif_add_suites(check mutation LINK machine_shorthand)
target_link_options(machine_check_test PRIVATE LINKER:--wrap=calloc)

caif_add_suites(schedule schedule_random LINK machine_shorthand)

caif_add_suites(block LINK machine_shorthand)
target_link_options(machine_block_test PRIVATE LINKER:--wrap=calloc)
caif_add_scripts(embedding random_blocks)

caif_add_suites(text_analysis text_api LINK caif-machine_internal)
target_link_options(machine_text_api_test PRIVATE LINKER:--wrap=calloc,--wrap=schedule_block)
caif_add_scripts(text)

caif_add_suites(ranking LINK rules_harness)
target_link_options(suggest_ranking_test PRIVATE LINKER:--wrap=calloc)
caif_add_scripts(command)

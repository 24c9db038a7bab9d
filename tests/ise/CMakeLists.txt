add_library(ise_sketch STATIC sketch.c)
target_link_libraries(ise_sketch PUBLIC test_harness caif_internal)

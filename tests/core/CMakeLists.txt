add_library(program_harness STATIC program.c random_program.c)
target_link_libraries(program_harness PUBLIC fusesim_internal test_harness)

caif_add_suites(execution explanations front_end fusion helios idiom memory prefetch queues stress
    LINK program_harness)

set(model ${PROJECT_SOURCE_DIR}/sim)
file(GLOB model_sources CONFIGURE_DEPENDS
     ${model}/cache/*.c ${model}/core/*.c ${model}/fusion/pair_predictor.c ${model}/predict/*.c)
foreach(variant optimized unoptimized)
    add_executable(counters_${variant} print_counters.c)
    target_link_libraries(counters_${variant} PRIVATE program_harness)
endforeach()
target_sources(counters_unoptimized PRIVATE ${model_sources})
target_compile_options(counters_unoptimized PRIVATE -O0)
add_test(NAME core/optimization COMMAND sh -ec "a=$($0); b=$($1); test -n \"$a\"; test \"$a\" = \"$b\""
         $<TARGET_FILE:counters_optimized> $<TARGET_FILE:counters_unoptimized>)
set_tests_properties(core/optimization PROPERTIES ENVIRONMENT CK_VERBOSITY=silent)

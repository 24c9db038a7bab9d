# faults_input(OUTPUT SOURCE command...) compiles a file of inputs/.
add_custom_target(faults_inputs)
function(faults_input output source)
    add_custom_command(OUTPUT ${output}
        COMMAND ${ARGN} -O2 ${CMAKE_CURRENT_SOURCE_DIR}/inputs/${source} -o ${output}
        DEPENDS inputs/${source} VERBATIM)
    target_sources(faults_inputs PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${output})
endfunction()

foreach(name branch calls columns escapes mix scale sum)
    faults_input(${name}.ll ${name}.c ${CAIF_LLVM_BINDIR}/clang --target=riscv64-linux-gnu
        -march=rv64gc -S -emit-llvm -mllvm -unroll-threshold=0 -mllvm -unroll-runtime=false -fno-discard-value-names)
endforeach()
set(guest ${CAIF_CROSS_CC} -D_GNU_SOURCE -nostdlib -fno-ipa-sra -Wl,--entry=start,--no-relax)
faults_input(program program.c ${guest} -static)
faults_input(dynamic program.c ${guest} -pie)
faults_input(quiet quiet.s ${CAIF_CROSS_CC} -nostdlib -static)

# faults_suites(NAME LIBRARY source...): a library's jobs, without memory and on threads.
function(faults_suites name library)
    add_library(faults_${name}_jobs OBJECT job.c ${ARGN})
    target_link_libraries(faults_${name}_jobs PUBLIC test_harness ${library})
    target_compile_definitions(faults_${name}_jobs PRIVATE BUILT="${CMAKE_CURRENT_BINARY_DIR}/")
    add_dependencies(faults_${name}_jobs faults_inputs)

    foreach(suite memory threads)
        add_executable(faults_${name}_${suite}_test ${suite}_test.c)
        target_link_libraries(faults_${name}_${suite}_test PRIVATE faults_${name}_jobs)
        add_test(NAME faults/${name}_${suite} COMMAND faults_${name}_${suite}_test
                 WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    endforeach()
    target_link_libraries(faults_${name}_memory_test PRIVATE allocation_harness)
    # Thousands of short runs. For whole stacks in a report, run the program by hand.
    set_tests_properties(faults/${name}_memory PROPERTIES
        ENVIRONMENT ASAN_OPTIONS=malloc_context_size=2:quarantine_size_mb=16)
    target_link_libraries(faults_${name}_threads_test PRIVATE Threads::Threads)
endfunction()

faults_suites(compiler caif_internal analyses.c compiler.c machine.c transforms.c)
faults_suites(simulator fusesim_internal simulator.c)

# For tests/checks/threads, where it must fail.
add_executable(faults_race_test EXCLUDE_FROM_ALL job.c race.c threads_test.c)
target_link_libraries(faults_race_test PRIVATE test_harness fusesim_internal Threads::Threads)

# CaDiCaL does not survive a failed allocation, so this copy of it goes past the wrappers.
add_custom_command(OUTPUT cadical.o
    COMMAND ${CMAKE_OBJCOPY} --redefine-sym malloc=__real_malloc --redefine-sym free=__real_free
            --redefine-sym realloc=__real_realloc $<TARGET_OBJECTS:caif_cadical_objects> cadical.o
    DEPENDS $<TARGET_OBJECTS:caif_cadical_objects> VERBATIM)
target_sources(faults_compiler_memory_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/cadical.o)

caif_add_suites(signals LINK fusesim_internal)
target_compile_definitions(faults_signals_test PRIVATE BUILT="${CMAKE_CURRENT_BINARY_DIR}/")
add_dependencies(faults_signals_test faults_inputs)
caif_add_scripts(outputs symbols)

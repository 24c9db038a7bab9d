# With fuzzer-no-link among the sanitizers the targets are fuzzers; see tests/checks/fuzz.
# Otherwise each is a test that replays its seeds and the findings kept in inputs/NAME.
add_library(fuzz_support STATIC target.c)
if(CAIF_SANITIZE MATCHES fuzzer)
    target_link_options(fuzz_support INTERFACE -fsanitize=fuzzer)
else()
    target_sources(fuzz_support INTERFACE replay.c)
endif()

add_library(fuzz_sample STATIC sample.c)
target_link_libraries(fuzz_sample PUBLIC caif caif_llvm)

# fuzz_target(NAME LIBRARY [SEEDS pattern...] [BUILT file...]); patterns start at the project's top.
function(fuzz_target name library)
    cmake_parse_arguments(PARSE_ARGV 2 target "" "" "SEEDS;BUILT")
    list(TRANSFORM target_SEEDS PREPEND ${PROJECT_SOURCE_DIR}/)
    list(TRANSFORM target_BUILT PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)
    file(GLOB seeds CONFIGURE_DEPENDS inputs/${name}/* ${target_SEEDS})
    list(APPEND seeds ${target_BUILT})

    add_executable(fuzz_${name} ${name}.c ${target_BUILT})
    target_link_libraries(fuzz_${name} PRIVATE ${library} fuzz_support)
    add_test(NAME fuzz/${name} COMMAND fuzz_${name} ${seeds})
    list(JOIN seeds "\n" lines)
    file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/${name}.seeds "${lines}\n")
endfunction()

function(fuzz_seed name source)
    cmake_path(ABSOLUTE_PATH source)
    add_custom_command(OUTPUT ${name} DEPENDS ${source} VERBATIM
        COMMAND ${CAIF_CROSS_CC} -O1 -D_GNU_SOURCE ${source} ${ARGN} -o ${name})
endfunction()

fuzz_seed(static.elf ../guest/programs/loop.S -static -nostdlib)
fuzz_seed(movable.elf ../guest/programs/movable.c -nostdlib -fPIE -pie
          -Wl,--no-dynamic-linker,--no-relax)
fuzz_seed(dynamic.elf ../guest/programs/hello.c)
fuzz_seed(block.elf block_seed.s -c)
find_program(CAIF_CROSS_OBJCOPY riscv64-linux-gnu-objcopy REQUIRED)
add_custom_command(OUTPUT block.bin DEPENDS block.elf VERBATIM
    COMMAND ${CAIF_CROSS_OBJCOPY} -O binary -j .text block.elf block.bin)

fuzz_target(elf fusesim BUILT static.elf movable.elf dynamic.elf)
fuzz_target(core fusesim SEEDS tests/config/fixtures/*.ini)
fuzz_target(log fusesim SEEDS tests/trace/fixtures/*.log)
fuzz_target(rules caif-machine SEEDS lib/rules/sets/*.rules tests/rules/inputs/*.rules)
fuzz_target(assembly caif-machine SEEDS tests/machine/text/*.s tests/fuzz/inputs/exact/*)
fuzz_target(block caif-machine BUILT block.bin)
fuzz_target(exact caif SEEDS tests/machine/text/frames.s tests/fuzz/inputs/assembly/*)
fuzz_target(profile fuzz_sample)
fuzz_target(hints fuzz_sample SEEDS lib/speculate/hints/*.model tests/speculate/fixtures/*.model)
fuzz_target(training caif SEEDS tests/speculate/fixtures/*.branches)
fuzz_target(components fuzz_sample SEEDS lib/ise/lift/*.components)

caif_add_scripts(ir limits)

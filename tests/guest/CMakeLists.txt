# guest_program(NAME COMPILER SOURCES file... [FLAGS flag...]) builds programs/NAME.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/programs)
add_custom_target(guest_programs)
function(guest_program name compiler)
    cmake_parse_arguments(PARSE_ARGV 2 program "" "" "SOURCES;FLAGS")
    list(TRANSFORM program_SOURCES PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/programs/)
    add_custom_command(OUTPUT programs/${name}
        COMMAND ${compiler} -O1 -Wall -Wextra -D_GNU_SOURCE ${program_SOURCES} ${program_FLAGS}
                -o programs/${name}
        DEPENDS ${program_SOURCES} programs/check.h programs/stream.h programs/trial.h
        VERBATIM)
    target_sources(guest_programs PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/programs/${name})
endfunction()

foreach(name hello files mappings signals machine sandbox startup)
    guest_program(${name} ${CAIF_CROSS_CC} SOURCES ${name}.c FLAGS -static -lm)
endforeach()
guest_program(library ${CAIF_CROSS_CXX} SOURCES library.cpp FLAGS -static)
guest_program(trials ${CAIF_CROSS_CC} SOURCES trials.c trial.S FLAGS -static)
guest_program(streams ${CAIF_CROSS_CC} SOURCES streams.c stream.S FLAGS -static)
guest_program(faults ${CAIF_CROSS_CC} SOURCES faults.S FLAGS -static)
guest_program(loop ${CAIF_CROSS_CC} SOURCES loop.S FLAGS -static -nostdlib)
guest_program(prefetch ${CAIF_CROSS_CC} SOURCES prefetch.S
    FLAGS -static -nostdlib -Wl,-Tbss=0x1000000)
guest_program(dynamic ${CAIF_CROSS_CC} SOURCES hello.c)
guest_program(object ${CAIF_CROSS_CC} SOURCES hello.c FLAGS -c)
guest_program(dynamic_fixed ${CAIF_CROSS_CC} SOURCES hello.c FLAGS -no-pie)
guest_program(dynamic_library ${CAIF_CROSS_CXX} SOURCES library.cpp)
guest_program(linking ${CAIF_CROSS_CC} SOURCES linking.c)
guest_program(plugin ${CAIF_CROSS_CC} SOURCES plugin.c FLAGS -shared -fPIC)
guest_program(movable ${CAIF_CROSS_CC} SOURCES movable.c
    FLAGS -nostdlib -fPIE -pie -Wl,--no-dynamic-linker,--no-relax)

add_library(guest_harness STATIC generator.c operands.c run.c)
target_link_libraries(guest_harness PUBLIC test_harness fusesim_internal)
target_compile_definitions(guest_harness PUBLIC PROGRAMS="${CMAKE_CURRENT_BINARY_DIR}/programs/"
    SYSROOT="${CAIF_GUEST_SYSROOT}")
add_dependencies(guest_harness guest_programs)

caif_add_suites(elf execute faults instructions linking programs sandbox streams
    LINK guest_harness Threads::Threads)

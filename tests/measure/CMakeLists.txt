add_custom_command(OUTPUT visitor
    COMMAND ${CAIF_CROSS_CXX} -O2 -Wall -Wextra -static -I${PROJECT_SOURCE_DIR}/include
            ${CMAKE_CURRENT_SOURCE_DIR}/programs/visitor.cpp -o visitor
    DEPENDS programs/visitor.cpp ${PROJECT_SOURCE_DIR}/include/fusesim/marker.h
    VERBATIM)
add_custom_target(visitor_program DEPENDS visitor)

add_library(measure_harness STATIC rig.c)
target_link_libraries(measure_harness PUBLIC program_harness)
target_compile_definitions(measure_harness PUBLIC VISITOR="${CMAKE_CURRENT_BINARY_DIR}/visitor")
add_dependencies(measure_harness visitor_program)

caif_add_suites(event memory pipeline_log profile region rules sampling scope LINK measure_harness)
target_link_options(measure_memory_test PRIVATE -Wl,--wrap=calloc)

# The workloads are guest programs, which examples/study builds with caif-cc. This target is never
# built: it gives editors and clang-tidy their flags.
file(GLOB sources CONFIGURE_DEPENDS *.c */*.c)
add_library(workload_sources OBJECT EXCLUDE_FROM_ALL ${sources})
target_include_directories(workload_sources PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}
                                                    ${PROJECT_SOURCE_DIR}/include)

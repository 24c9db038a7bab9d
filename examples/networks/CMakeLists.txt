# The runtime belongs to guest programs. This target is never built: it gives editors and clang-tidy
# its flags.
file(GLOB sources CONFIGURE_DEPENDS runtime/*.c)
add_library(network_runtime_sources OBJECT EXCLUDE_FROM_ALL ${sources})
target_include_directories(network_runtime_sources PRIVATE ${PROJECT_SOURCE_DIR}/include)

add_executable(caif-alias-check instrument.c main.c survey.c)
target_link_libraries(caif-alias-check PRIVATE caif_driver_ir)
add_dependencies(caif_commands caif-alias-check)

# The runtime is guest code. This target is never built: it gives clang-tidy its flags.
add_library(alias_check_runtime OBJECT EXCLUDE_FROM_ALL runtime.c)

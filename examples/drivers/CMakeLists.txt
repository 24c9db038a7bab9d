# Builds every command and nothing else. Each driver adds itself with add_dependencies.
add_custom_target(commands)

add_subdirectory(common)
add_subdirectory(ir)
add_subdirectory(caif)
add_subdirectory(cc)
add_subdirectory(wrap)
add_subdirectory(sim)

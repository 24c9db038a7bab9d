# Exact allocation and scheduling. It needs CaDiCaL, but no LLVM.
add_subdirectory(bounds)
add_subdirectory(model)
add_subdirectory(sat)
target_sources(caif_exact_objects PRIVATE cost.c locations.c pairing.c precedence.c)
add_subdirectory(values)
add_subdirectory(search)
target_sources(caif_exact_objects PRIVATE run.c start.c)

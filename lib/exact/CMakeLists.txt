# Exact allocation and scheduling. It needs CaDiCaL, but no LLVM.

target_sources(caif_exact_objects PRIVATE cost.c locations.c pairing.c precedence.c run.c start.c)

add_subdirectory(bounds)
add_subdirectory(model)
add_subdirectory(sat)
add_subdirectory(search)
add_subdirectory(values)

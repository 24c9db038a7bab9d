# Discovery of custom instructions. Only lift and rewrite use LLVM.
target_sources(caif_objects PRIVATE graph.c run.c)
add_subdirectory(lift)
add_subdirectory(scalar)
add_subdirectory(simd)
add_subdirectory(rewrite)
add_subdirectory(report)
add_subdirectory(suggest)

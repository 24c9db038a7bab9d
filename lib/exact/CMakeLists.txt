# Exact allocation and scheduling. It needs CaDiCaL, but no LLVM.
add_subdirectory(sat)

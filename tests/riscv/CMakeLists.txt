caif_add_suites(decode LINK fusesim_internal)
target_compile_definitions(riscv_decode_test PRIVATE LLVM_MC="${CAIF_LLVM_BINDIR}/llvm-mc")
caif_add_suites(encode LINK caif-machine_internal)
target_compile_definitions(riscv_encode_test PRIVATE LLVM_MC="${CAIF_LLVM_BINDIR}/llvm-mc")

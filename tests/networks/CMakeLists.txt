# No older LLVM reads the IR that the importer's MLIR writes.
if(CAIF_LLVM_VERSION VERSION_GREATER_EQUAL 22)
    caif_add_scripts(command graphs layers operators)
endif()

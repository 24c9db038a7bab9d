# Nothing here links LLVM: suites take `LINK caif-machine_internal`.

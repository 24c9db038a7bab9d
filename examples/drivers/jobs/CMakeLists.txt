# What it takes to run another compiler's jobs. It needs no LLVM.
add_library(caif_driver_jobs STATIC command.c job.c process.c response.c)
target_link_libraries(caif_driver_jobs PUBLIC caif_driver_common)

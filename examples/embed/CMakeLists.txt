# Hosts of the block API. They link no LLVM: one the shared library, and one the static.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(jit jit.c)
target_link_libraries(jit PRIVATE caif-machine)

add_executable(reschedule reschedule.c)
target_link_libraries(reschedule PRIVATE caif-machine_static)

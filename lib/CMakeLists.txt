include_directories(${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})

# Linked privately into every library.
add_library(shared_objects OBJECT)
add_subdirectory(support)
add_subdirectory(riscv)

# The part of libcaif that needs no LLVM. On its own it is libcaif-machine.
add_library(machine_objects OBJECT)
add_subdirectory(rules) # All but its exporter is among the shared objects.
add_subdirectory(options)
add_subdirectory(machine)

add_library(exact_objects OBJECT)
add_subdirectory(exact)

add_library(caif_objects OBJECT)
target_link_libraries(caif_objects PRIVATE caif_llvm)
add_subdirectory(ir)
add_subdirectory(alias)
add_subdirectory(fuse)
add_subdirectory(speculate)
add_subdirectory(profile)
add_subdirectory(ise)

add_subdirectory(api)

caif_add_library(caif-machine OBJECTS shared_objects machine_objects
                 VERSION_SCRIPT ${CMAKE_CURRENT_SOURCE_DIR}/caif.map)
caif_add_library(caif
                 OBJECTS shared_objects machine_objects exact_objects cadical_objects caif_objects
                 LINK caif_llvm stdc++ m
                 VERSION_SCRIPT ${CMAKE_CURRENT_SOURCE_DIR}/caif.map)

# For the tests of the exact solver, which need not wait for the parts that use LLVM.
add_library(caif-exact_internal STATIC EXCLUDE_FROM_ALL
            $<TARGET_OBJECTS:exact_objects> $<TARGET_OBJECTS:cadical_objects>)
target_link_libraries(caif-exact_internal PUBLIC caif-machine_internal stdc++ m)

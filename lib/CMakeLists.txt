include_directories(${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})

# Linked privately into every library.
add_library(caif_shared_objects OBJECT)
add_subdirectory(support)
add_subdirectory(riscv)

# The part of libcaif that needs no LLVM. On its own it is libcaif-machine.
add_library(caif_machine_objects OBJECT)
add_subdirectory(rules) # All but its exporter is among the shared objects.
add_subdirectory(options)
add_subdirectory(machine)

# These folders hold some of libcaif-machine too, so they are read even where LLVM is missing.
add_library(caif_objects OBJECT EXCLUDE_FROM_ALL)
add_subdirectory(ir)
add_subdirectory(alias)
add_subdirectory(fuse)
add_subdirectory(speculate)
add_subdirectory(optimizer)
add_subdirectory(profile)
add_subdirectory(ise)

add_subdirectory(api)

caif_add_library(caif-machine ALIAS caif::machine OBJECTS caif_shared_objects caif_machine_objects
                 VERSION_SCRIPT ${CMAKE_CURRENT_SOURCE_DIR}/caif-machine.map)
if(NOT CAIF_HAS_LIBCAIF)
    return()
endif()

add_library(caif_exact_objects OBJECT)
add_subdirectory(exact)

target_link_libraries(caif_objects PRIVATE caif_llvm)
set(all_objects caif_shared_objects caif_machine_objects caif_exact_objects caif_cadical_objects
                caif_objects)
caif_add_library(caif ALIAS caif::caif OBJECTS ${all_objects}
                 LINK caif_llvm m PRIVATE_LINK stdc++ ${CMAKE_DL_LIBS}
                 VERSION_SCRIPT ${CMAKE_CURRENT_SOURCE_DIR}/caif.map)

# The same code for a host that has its own LLVM, to which it leaves LLVM's symbols.
caif_add_library(caif-hosted ALIAS caif::hosted OBJECTS ${all_objects}
                 LINK m PRIVATE_LINK stdc++ ${CMAKE_DL_LIBS}
                 VERSION_SCRIPT ${CMAKE_CURRENT_SOURCE_DIR}/caif.map)
target_link_options(caif-hosted PRIVATE LINKER:-z,undefs)

# For the tests of the exact solver, which need not wait for the parts that use LLVM.
add_library(caif-exact_internal STATIC EXCLUDE_FROM_ALL
            $<TARGET_OBJECTS:caif_exact_objects> $<TARGET_OBJECTS:caif_cadical_objects>)
target_link_libraries(caif-exact_internal PUBLIC caif-machine_internal stdc++ m)

target_sources(caif_exact_objects PRIVATE
    counting.c
    sat.c
    sum.c)

target_include_directories(caif_exact_objects SYSTEM PRIVATE ${CAIF_CADICAL_INCLUDE_DIR})

# CaDiCaL becomes one object that shows only the functions that sat.c calls, so that a host may link
# its own. It would take options from CADICAL_* variables, so it is given an empty environment.
set(entries add assume init release set_learn set_option set_terminate solve val)
list(TRANSFORM entries PREPEND --undefined=ccadical_ OUTPUT_VARIABLE wanted)
list(TRANSFORM entries PREPEND --keep-global-symbol=ccadical_ OUTPUT_VARIABLE shown)
set(merged ${CMAKE_CURRENT_BINARY_DIR}/merged.o)
execute_process(
    COMMAND ${CAIF_GNU_LINKER} -r --force-group-allocation ${wanted} -o ${merged}
            ${CAIF_CADICAL_ARCHIVE}
    COMMAND_ERROR_IS_FATAL ANY)
execute_process(
    COMMAND ${CMAKE_OBJCOPY} ${shown} --redefine-sym getenv=sat_empty_environment ${merged}
    COMMAND_ERROR_IS_FATAL ANY)
execute_process(
    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${merged} ${CMAKE_CURRENT_BINARY_DIR}/cadical.o
    COMMAND_ERROR_IS_FATAL ANY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CAIF_CADICAL_ARCHIVE})

add_library(caif_cadical_objects OBJECT IMPORTED GLOBAL)
set_target_properties(caif_cadical_objects PROPERTIES
    IMPORTED_OBJECTS ${CMAKE_CURRENT_BINARY_DIR}/cadical.o)

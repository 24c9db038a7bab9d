caif_embed_text(${CMAKE_CURRENT_SOURCE_DIR}/default.components escaped)
file(CONFIGURE OUTPUT default.c CONTENT "const char default_components_text[] = \"${escaped}\";\n")

# Rule suggestions use the table too, and need no LLVM.
target_sources(caif_machine_objects PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/default.c ../components.c)

target_sources(caif_objects PRIVATE
    addressing.c
    block.c
    cycles.c
    form.c
    jam.c
    folding.c
    labels.c
    lift.c
    operation.c
    order.c
    trips.c
    unroll.c
    weights.c)

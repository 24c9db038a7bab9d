caif_embed_text(${CMAKE_CURRENT_SOURCE_DIR}/default.model escaped)
file(CONFIGURE OUTPUT default.c CONTENT "const char hint_default_text[] = \"${escaped}\";\n")

# The options hold a model, so reading one needs no LLVM.
target_sources(caif_machine_objects PRIVATE
    ${CMAKE_CURRENT_BINARY_DIR}/default.c
    bag.c
    model.c)

target_sources(caif_objects PRIVATE
    condition.c
    debug.c
    label.c
    mangled.c
    marks.c
    names.c
    words.c)

target_sources(caif_objects PRIVATE
    evaluate.c
    learn.c
    lesson.c
    measures.c
    sites.c)

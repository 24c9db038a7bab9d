# A set's position here is the value of the option `rules`, so new sets go last.
set(sets
    cons-sbr cons-sbr64
    sifive-p450 sifive-p470 sifive-p550 sifive-p670 sifive-p870
    veyron-v1
    xiangshan-nanhu xiangshan-kunminghu
    spacemit-x60 spacemit-x100
    arcv-rhx100
    gcc-aligned-store
    llvm-extra)

foreach(name ${sets})
    caif_embed_text(${CMAKE_CURRENT_SOURCE_DIR}/sets/${name}.rules escaped)
    string(APPEND names "    \"${name}\",\n")
    string(APPEND texts "    \"${escaped}\",\n")
endforeach()
file(CONFIGURE OUTPUT shipped.c CONTENT [[
#include "rules/shipped.h"

const char *const shipped_set_names[] = {
${names}    NULL,
};

const char *const shipped_set_texts[] = {
${texts}};

_Static_assert(COUNT_OF(shipped_set_texts) == SHIPPED_SET_COUNT, "update SHIPPED_SET_COUNT");
]])

target_sources(caif_shared_objects PRIVATE
    ${CMAKE_CURRENT_BINARY_DIR}/shipped.c
    legality.c
    lexer.c
    match.c
    opcode_set.c
    parse_condition.c
    parse_file.c
    parse_opcodes.c
    parse_rule.c
    set.c
    show.c
    summary.c
    vocabulary.c)

target_sources(caif_machine_objects PRIVATE
    export.c
    export_code.c
    export_predicate.c)

#include "caif/ise_json.h"

static json_t *cycles_of(const caif_ise_summary *summary)
{
    json_t *cycles = json_with_count(json_object(), "base", summary->base_cycles);
    cycles = json_with_count(cycles, "scalar", summary->scalar_cycles);
    return json_with_count(cycles, "simd", summary->simd_cycles);
}

static json_t *enumeration_of(const caif_ise_summary *summary)
{
    json_t *search = json_with_count(json_object(), "subgraphs", summary->subgraphs);
    search = json_with_count(search, "patterns", summary->patterns);
    search = json_with_count(search, "work", summary->work);
    search = json_with_count(search, "budget", summary->budget);
    search = json_with(search, "budget_reached", json_boolean(summary->blocks_cut_short > 0));
    return json_with_count(search, "blocks_cut_short", summary->blocks_cut_short);
}

static json_t *simd_of(const caif_ise_summary *summary)
{
    json_t *simd = json_with_count(json_object(), "candidates", summary->simd_candidates);
    simd = json_with_count(simd, "groups", summary->simd_groups);
    simd = json_with_count(simd, "partial_groups", summary->partial_groups);
    simd = json_with_count(simd, "removed_for_cycles", summary->removed_for_cycles);
    simd = json_with_count(simd, "removed_for_loss", summary->removed_for_loss);
    return json_with(simd, "budget_reached", json_boolean(summary->simd_blocks_cut_short > 0));
}

static json_t *row_of(const caif_ise_instruction *instruction)
{
    json_t *row = json_with(json_object(), "name", json_string(instruction->name));
    row = json_with_count(row, "inputs", instruction->inputs);
    row = json_with_count(row, "outputs", instruction->outputs);
    row = json_with_count(row, "operations", instruction->operations);
    row = json_with_count(row, "latency", instruction->latency_cycles);
    row = json_with(row, "area", json_real(instruction->area));
    row = json_with_count(row, "instances", instruction->instances);
    row = json_with_count(row, "saved_cycles", instruction->saved_cycles);
    row = json_with_count(row, "simd_groups", instruction->simd_groups);
    row = json_with_count(row, "simd_saved_cycles", instruction->simd_saved_cycles);
    return json_with(row, "definition", json_string(instruction->definition));
}

static json_t *instructions_of(const caif_ise *ise)
{
    json_t *rows = json_array();
    caif_ise_instruction instruction = {.size = sizeof instruction};
    for (size_t index = 0; caif_ise_get_instruction(ise, index, &instruction) == CAIF_OK; index++) {
        rows = json_followed_by(rows, row_of(&instruction));
    }
    return rows;
}

json_t *ise_document(const caif_ise *ise)
{
    caif_ise_summary summary = {.size = sizeof summary};
    (void)caif_ise_get_summary(ise, &summary);

    json_t *document =
        json_pack("{s:i, s:b, s:s, s:s}", "schema", 1, "estimate", true, "note",
                  "The cycles are estimates for a single-issue core, not measurements.", "weights",
                  summary.is_profiled ? "profile" : "loop depth");
    document = json_with_count(document, "vector_width", summary.vector_width);
    document = json_with_count(document, "loops_unrolled", summary.loops_unrolled);
    document = json_with_count(document, "nests_jammed", summary.nests_jammed);
    document = json_with(document, "cycles", cycles_of(&summary));
    document = json_with_count(document, "cycle_exponent", summary.cycle_exponent);
    document = json_with(document, "enumeration", enumeration_of(&summary));
    document = json_with(document, "simd", simd_of(&summary));
    document = json_with(document, "area", json_real(summary.area));
    return json_with(document, "instructions", instructions_of(ise));
}

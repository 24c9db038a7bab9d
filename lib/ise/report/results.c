/* Adds up a discovery's weighted cycles, and rounds them. */
#include "ise/report/results.h"

#include "ise/report/datapath.h"
#include "ise/report/text.h"

#include <float.h>

/* Every reader of JSON holds an integer up to this exactly. */
#define MOST_CYCLES 0x1p53

/* Keeps the order of any two amounts. */
static uint64_t whole_units(const caif_ise_summary *summary, double cycles)
{
    for (uint64_t power = 0; power < summary->cycle_exponent; power++) {
        cycles /= 10;
    }
    if (!(cycles > 0)) {
        return 0;
    }
    return (uint64_t)(cycles < MOST_CYCLES ? 2 * cycles + 1 : 2 * MOST_CYCLES) / 2;
}

static void estimate_cycles(caif_ise_summary *summary, const struct discovery *found)
{
    double base = 0;
    for (size_t index = 0; index < found->program.blocks.count; index++) {
        const struct flow_block *block = &found->program.blocks.items[index];
        base += block->weight * (double)graph_software_cycles(block);
    }
    while (whole_units(summary, base) >= (uint64_t)MOST_CYCLES &&
           summary->cycle_exponent < DBL_MAX_10_EXP) {
        summary->cycle_exponent++;
    }

    double scalar = base - found->scalars.saved_cycles;
    summary->base_cycles = whole_units(summary, base);
    summary->scalar_cycles = whole_units(summary, scalar);
    summary->simd_cycles = whole_units(summary, scalar - found->vectors.saved_cycles);
}

static caif_ise_summary summary_of(const struct discovery *found)
{
    caif_ise_summary summary = {
        .is_profiled = found->program.is_measured,
        .vector_width = found->machine.width,
        .nests_jammed = found->program.nests_jammed,
        .loops_unrolled = found->program.loops_unrolled,
        .instruction_count = found->scalars.instruction_count,
        .subgraphs = found->scalars.subgraphs,
        .patterns = found->scalars.patterns,
        .work = found->scalars.work,
        .budget = found->limits.budget,
        .blocks_cut_short = found->scalars.blocks_cut_short,
        .simd_candidates = found->vectors.candidates,
        .removed_for_cycles = found->vectors.removed_for_cycles,
        .removed_for_loss = found->vectors.removed_for_loss,
        .simd_blocks_cut_short = found->vectors.blocks_cut_short,
    };
    estimate_cycles(&summary, found);

    uint64_t area_milliadders = 0;
    for (size_t index = 0; index < summary.instruction_count; index++) {
        area_milliadders += found->scalars.instructions[index].area_milliadders;
    }
    summary.area = (double)area_milliadders / MILLI;
    return summary;
}

/* Counts one instruction's groups, in its record and in the summary. */
static void count_groups(caif_ise_summary *summary, caif_ise_instruction *record,
                         const struct discovery *found,
                         const struct custom_instruction *instruction)
{
    double saved_cycles = 0;
    for (size_t block = 0; block < found->program.blocks.count; block++) {
        const struct block_groups *groups = &found->vectors.of_block[block];
        for (uint32_t index = 0; index < groups->count; index++) {
            const struct simd_group *group = &groups->items[index];
            if (group->lanes[0]->instruction == instruction) {
                record->simd_groups++;
                summary->partial_groups += group->lane_count < found->machine.width;
                saved_cycles += group->lanes[0]->block->weight * (double)group->gain_cycles;
            }
        }
    }
    summary->simd_groups += record->simd_groups;
    record->simd_saved_cycles = whole_units(summary, saved_cycles);
}

/* Lets a writer that has counted a text write it. False when memory runs out. */
static bool make_room(struct writer *writer, struct arena *arena)
{
    size_t text_bytes = writer->length + 1;
    *writer = (struct writer){ARENA_NEW(arena, char, text_bytes), text_bytes, 0};
    return writer->text != NULL;
}

/* NULL when memory runs out. */
static const char *describe(struct arena *arena, const struct custom_instruction *instruction,
                            void (*put_text)(struct writer *, const struct custom_instruction *))
{
    struct writer writer = {0};
    put_text(&writer, instruction);
    if (make_room(&writer, arena)) {
        put_text(&writer, instruction);
    }
    return writer.text;
}

static void record_instruction(struct ise_results *results, const struct discovery *found,
                               const struct custom_instruction *instruction)
{
    caif_ise_instruction *record = &results->instructions[instruction->number];
    *record = (caif_ise_instruction){
        .name = describe(&results->arena, instruction, put_instruction_name),
        .inputs = instruction->input_count,
        .outputs = instruction->output_count,
        .operations = instruction->step_count,
        .latency_cycles = instruction->latency_cycles,
        .area = (double)instruction->area_milliadders / MILLI,
        .instances = instruction->instance_count,
        .saved_cycles = whole_units(&results->summary, instruction->saved_cycles),
        .definition = describe(&results->arena, instruction, put_definition),
        .picture = describe(&results->arena, instruction, put_picture),
    };
    count_groups(&results->summary, record, found, instruction);
}

bool results_fill(struct ise_results *results, const struct discovery *found)
{
    struct arena *arena = &results->arena;
    uint32_t count = found->scalars.instruction_count;
    results->summary = summary_of(found);
    results->instructions = ARENA_NEW(arena, caif_ise_instruction, count + 1);
    for (uint32_t index = 0; results->instructions && index < count; index++) {
        record_instruction(results, found, &found->scalars.instructions[index]);
    }
    if (arena->exhausted) {
        return false;
    }

    struct writer writer = {0};
    put_report(&writer, results, found);
    if (make_room(&writer, arena)) {
        put_report(&writer, results, found);
    }
    results->report = writer.text;
    return results->report != NULL;
}

void results_clear(struct ise_results *results)
{
    arena_release(&results->arena);
    *results = (struct ise_results){0};
}

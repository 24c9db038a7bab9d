/* Writes the totals, how the search went, and then a paragraph for each instruction. */
#include "ise/report/text.h"

#include "ise/report/datapath.h"

#include <inttypes.h>
#include <string.h>

enum {
    PLACES_SHOWN = 3
};

/* The instances of one instruction in one block. */
struct place {
    const struct flow_block *block;
    uint64_t instance_count;
    double saved_cycles;
};

static void put_count(struct writer *writer, uint64_t count, const char *noun)
{
    put(writer, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

/* Without floating point, whose form depends on the locale. */
static void put_percent(struct writer *writer, uint64_t part, uint64_t whole)
{
    uint64_t tenths = part == 0 ? 0 : (proportion_of(2000, part, whole) + 1) / 2;
    put(writer, "%" PRIu64 ".%" PRIu64 "%%", tenths / 10, tenths % 10);
}

static void put_cycles(struct writer *writer, const caif_ise_summary *summary)
{
    uint64_t base = summary->base_cycles;
    uint64_t scalar = summary->scalar_cycles;
    uint64_t simd = summary->simd_cycles;
    struct writer counter = {0};
    put(&counter, "%" PRIu64, base);
    int digits = (int)counter.length;

    put(writer, "Estimated cycles on a single-issue core (not measurements), weighted by %s\n",
        summary->is_profiled ? "the profile" : "loop depth");
    if (summary->cycle_exponent > 0) {
        put(writer, "Totals and savings are in units of 10^%" PRIu64 " cycles.\n",
            summary->cycle_exponent);
    }
    put(writer, "  base    %" PRIu64 "\n  scalar  %*" PRIu64 "  ", base, digits, scalar);
    put_percent(writer, base - scalar, base);
    put(writer, " fewer than base\n  SIMD    %*" PRIu64 "  ", digits, simd);
    put_percent(writer, base - simd, base);
    put(writer, " fewer than base, ");
    put_percent(writer, scalar - simd, scalar);
    put(writer, " fewer than scalar, at width %" PRIu64 "\n", summary->vector_width);
}

static void put_search(struct writer *writer, const caif_ise_summary *summary)
{
    put(writer, "\nSearch: ");
    put_count(writer, summary->nests_jammed, "nest");
    put(writer, " jammed, ");
    put_count(writer, summary->loops_unrolled, "loop");
    put(writer, " unrolled, ");
    put_count(writer, summary->subgraphs, "subgraph");
    put(writer, ", ");
    put_count(writer, summary->patterns, "pattern");
    put(writer, "; kept %" PRIu64 " of ", summary->simd_groups);
    put_count(writer, summary->simd_candidates, "SIMD candidate");
    put(writer, ", %" PRIu64 " with idle lanes.\n", summary->partial_groups);

    if (summary->blocks_cut_short > 0) {
        put(writer, "The enumeration's budget of %" PRIu64 " was reached in ", summary->budget);
        put_count(writer, summary->blocks_cut_short, "block");
        put(writer, ", so better instructions may exist.\n");
    }
    if (summary->simd_blocks_cut_short > 0) {
        put(writer, "The budget for circuits was reached in ");
        put_count(writer, summary->simd_blocks_cut_short, "block");
        put(writer, ", so better SIMD groups may exist.\n");
    }
}

static void put_pieces(struct writer *writer, uint64_t block_count)
{
    if (block_count > 0) {
        put(writer, "The enumeration took ");
        put_count(writer, block_count, "long block");
        put(writer, " in pieces, so it missed the instances that cross their borders.\n");
    }
}

static void put_verdict(struct writer *writer, const caif_ise_summary *summary,
                        const struct discovery *found)
{
    if (found->program.blocks.count == 0) {
        put(writer, "No instruction was selected: the module has no code that runs.\n");
    } else if (summary->instruction_count == 0) {
        put(writer, "No instruction was selected: none that saves a cycle was found within the "
                    "limits.\n");
    } else {
        put(writer, "Selected ");
        put_count(writer, summary->instruction_count, "instruction");
        put(writer, ", with an area of ");
        put_decimal(writer, summary->area);
        put(writer, " for each lane, where an adder has 1.\n");
    }
}

static struct place place_in(const struct discovery *found, size_t block, size_t number)
{
    struct place place = {.block = &found->program.blocks.items[block]};
    const struct block_instances *instances = &found->scalars.of_block[block];
    for (uint32_t index = 0; index < instances->count; index++) {
        if (instances->items[index].instruction->number == number) {
            place.instance_count++;
            place.saved_cycles += place.block->weight * instances->items[index].saved_cycles;
        }
    }
    return place;
}

/* Of two that save as much, the earlier stays ahead. */
static void rank_place(struct place hottest[PLACES_SHOWN], struct place place)
{
    for (size_t rank = 0; rank < PLACES_SHOWN; rank++) {
        if (!hottest[rank].block || place.saved_cycles > hottest[rank].saved_cycles) {
            memmove(hottest + rank + 1, hottest + rank, (PLACES_SHOWN - 1 - rank) * sizeof place);
            hottest[rank] = place;
            return;
        }
    }
}

/* It tells blocks apart where they have no names. */
static void put_weight(struct writer *writer, double weight)
{
    put(writer, ", weight ");
    if (weight < UINT32_MAX) {
        put_decimal(writer, weight);
    } else {
        put(writer, "%.0f", weight);
    }
    put(writer, "\n");
}

static void put_places(struct writer *writer, const struct discovery *found, size_t number)
{
    struct place hottest[PLACES_SHOWN] = {0};
    for (size_t block = 0; block < found->program.blocks.count; block++) {
        struct place place = place_in(found, block, number);
        if (place.instance_count > 0) {
            rank_place(hottest, place);
        }
    }

    for (size_t rank = 0; rank < PLACES_SHOWN && hottest[rank].block; rank++) {
        const struct flow_block *block = hottest[rank].block;
        put(writer, "  %-9s%" PRIu64 " in @", rank == 0 ? "hottest" : "",
            hottest[rank].instance_count);
        put_ir_text(writer, block->function_name);
        put(writer, *block->name ? ", block " : "");
        put_ir_text(writer, block->name);
        put_weight(writer, block->weight);
    }
}

static void put_saving(struct writer *writer, uint64_t count, const char *noun,
                       uint64_t saved_cycles, const caif_ise_summary *summary)
{
    put_count(writer, count, noun);
    put(writer, saved_cycles > 0 ? ", saving " : ", saving under ");
    put_count(writer, max_u64(saved_cycles, 1), "cycle");
    put(writer, " (");
    put_percent(writer, saved_cycles, summary->base_cycles);
    put(writer, " of base)\n");
}

static void put_record(struct writer *writer, const caif_ise_instruction *record,
                       const caif_ise_summary *summary)
{
    put(writer, "\n%s: ", record->name);
    put_count(writer, record->inputs, "read");
    put(writer, ", ");
    put_count(writer, record->outputs, "write");
    put(writer, ", latency %" PRIu64 ", area ", record->latency_cycles);
    put_decimal(writer, record->area);

    put(writer, "\n  scalar   ");
    put_saving(writer, record->instances, "instance", record->saved_cycles, summary);
    put(writer, "  SIMD     ");
    if (record->simd_groups > 0) {
        put_saving(writer, record->simd_groups, "group", record->simd_saved_cycles, summary);
    } else {
        put(writer, "not used\n");
    }
}

static void put_indented(struct writer *writer, const char *lines)
{
    for (const char *end; (end = strchr(lines, '\n')); lines = end + 1) {
        put(writer, "    %.*s\n", (int)(end - lines), lines);
    }
}

void put_report(struct writer *writer, const struct ise_results *results,
                const struct discovery *found)
{
    const caif_ise_summary *summary = &results->summary;
    put_cycles(writer, summary);
    put_search(writer, summary);
    put_pieces(writer, found->scalars.blocks_in_pieces);
    put_verdict(writer, summary, found);

    for (size_t number = 0; number < summary->instruction_count; number++) {
        put_record(writer, &results->instructions[number], summary);
        put_places(writer, found, number);
        put(writer, "\n");
        put_indented(writer, results->instructions[number].definition);
    }
}

#include "machine/text/run.h"

#include <stdlib.h>

#include "machine/check/check.h"
#include "machine/schedule/schedule.h"
#include "machine/text/write.h"

struct run {
    const struct text_request *request;
    struct text_report *report;
    struct listing listing;
    struct listing_writer writer;

    struct scheduler *scheduler;
    struct checker checker;
    struct text_block block;
    struct machine_instruction *schedule;
    struct diagnostic reason;

    /* Lines are counted only for messages, which come in order. */
    const char *counted;
    size_t line;
};

void text_report_clear(struct text_report *report)
{
    free(report->text);
    arena_release(&report->arena);
    *report = (struct text_report){0};
}

static bool is_out_of_memory(const struct run *run)
{
    return run->listing.arena.exhausted || run->report->arena.exhausted ||
           run->writer.is_out_of_memory;
}

static size_t line_at(struct run *run, const char *position)
{
    for (; run->counted < position; run->counted++) {
        run->line += *run->counted == '\n';
    }
    return run->line;
}

static void warn(struct run *run, const char *position, const char *outcome, const char *reason)
{
    struct diagnostic warning;
    diagnostic_set(&warning, "%s:%zu: %s: %s", run->request->name, line_at(run, position), outcome,
                   reason);
    struct arena *arena = &run->report->arena;
    const char *copy = arena_copy_text(arena, warning.message, strlen(warning.message));
    (void)VECTOR_PUSH(arena, &run->report->warnings, copy);
}

/* Checks the text that the block has become, so that a fault of the writer is caught too. */
static bool check_written(struct run *run, const struct arrangement *arrangement, size_t start)
{
    struct span written = {run->writer.text + start, run->writer.text + run->writer.length};
    if (!reread_block(&run->listing, &run->block, written, arrangement)) {
        return FAIL(&run->reason, false, "its new text does not read back");
    }
    enum check_fault fault =
        check_schedule(&run->checker, &run->block.machine, run->schedule, &run->reason);
    run->listing.arena.exhausted |= fault == CHECK_OUT_OF_MEMORY;
    return fault == CHECK_PASSED;
}

/* Writes the block as scheduled, and takes that back if it fails the check. */
static bool commit(struct run *run)
{
    struct listing_writer *writer = &run->writer;
    const char *begin = statement_text(&run->listing, run->block.begin).begin;
    write_until(writer, begin);
    size_t start = writer->length;

    struct arrangement arrangement = {run->schedule, .count = run->block.machine.count};
    write_block(writer, &run->block, &arrangement);
    if (writer->is_out_of_memory || check_written(run, &arrangement, start)) {
        return true;
    }

    writer->length = start;
    writer->copied = begin;
    run->report->counts.blocks_rejected++;
    warn(run, begin, "block left as it was, since its schedule failed the check",
         run->reason.message);
    return false;
}

static void process_block(struct run *run)
{
    const struct rule_set *rules = run->request->rules;
    const struct machine_block *block = &run->block.machine;
    struct text_report *report = run->report;
    bool is_changed = !run->listing.obstacle && block->count > 1 &&
                      schedule_block(run->scheduler, block, run->schedule) &&
                      keeps_unwinding_true(&run->block, run->schedule) && commit(run);

    report->counts.blocks++;
    report->counts.blocks_changed += is_changed;
    report->counts.pairs_before +=
        count_fused_pairs(rules, block->instructions, block->count, report->pairs_before);
    report->counts.pairs_after += count_fused_pairs(
        rules, is_changed ? run->schedule : block->instructions, block->count, report->pairs_after);
}

static void make_room_for_blocks(struct run *run)
{
    size_t longest = 0;
    FOR_EACH_NODE (node, &run->listing) {
        longest = max_u64(longest, (uint64_t)(node->end - node->begin));
    }

    struct arena *arena = &run->listing.arena;
    run->block.members = ARENA_NEW(arena, struct member, longest);
    run->block.instructions = ARENA_NEW(arena, struct machine_instruction, longest);
    run->block.rider_pool = ARENA_NEW(arena, struct rider, longest);
    run->schedule = ARENA_NEW(arena, struct machine_instruction, longest);
    run->scheduler = scheduler_create(run->request->rules);
    arena->exhausted |= !run->scheduler;
}

static void process_blocks(struct run *run)
{
    const struct text_request *request = run->request;
    struct block_policy policy = {
        .fixed = request->may_rename ? request->promises->reserved : EVERY_REGISTER,
        .has_few_registers = run->listing.has_few_registers,
    };

    FOR_EACH_NODE (node, &run->listing) {
        const struct statement *from = node->begin;
        while (!is_out_of_memory(run) && next_block(node, from, &policy, &run->block)) {
            process_block(run);
            from = run->block.end;
        }
    }
}

static caif_status refuse(struct run *run, const struct text_error *refusal,
                          struct diagnostic *error)
{
    diagnostic_set(error, "%s", run->request->name);
    if (refusal->position) {
        diagnostic_append(error, ":%zu", line_at(run, refusal->position));
    }
    diagnostic_append(error, ": %s", refusal->reason.message);
    return CAIF_ERROR_INVALID_ASSEMBLY;
}

static caif_status run_passes(struct run *run, struct diagnostic *error)
{
    struct listing *listing = &run->listing;
    struct text_error refusal;
    if (!read_listing(listing, &refusal)) {
        return refuse(run, &refusal, error);
    }

    writer_start(&run->writer, listing);
    if (!is_out_of_memory(run)) {
        analyse_listing(listing, run->request->promises);
        make_room_for_blocks(run);
        process_blocks(run);
        writer_finish(&run->writer);
    }
    if (listing->obstacle) {
        warn(run, listing->obstacle_position, "file left as it was", listing->obstacle);
    }
    return is_out_of_memory(run) ? FAIL(error, CAIF_ERROR_MEMORY, "out of memory") : CAIF_OK;
}

caif_status schedule_text(const struct text_request *request, struct text_report *report,
                          struct diagnostic *error)
{
    struct run run = {request, report, .listing.text = request->text,
                      .counted = request->text.begin, .line = 1};
    caif_status status = run_passes(&run, error);

    report->text = run.writer.text;
    report->text_bytes = run.writer.length;
    report->counts.lines = run.listing.line_count;
    report->counts.instructions = run.listing.instruction_count;
    if (status != CAIF_OK) {
        text_report_clear(report);
    }

    checker_release(&run.checker);
    scheduler_destroy(run.scheduler);
    arena_release(&run.listing.arena);
    return status;
}

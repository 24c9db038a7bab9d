/*
 * A rewriting's operations take the places of the old operations in turn, and its copies those of
 * the old copies where they can. So the labels of debugging information stay near their code.
 *
 * Lengths may change, since both assemblers lengthen a branch that no longer reaches, and pad for
 * alignment anew. What counts bytes by hand is frozen, and nothing is put into it.
 */
#include "machine/text/rewrite.h"

#include "machine/text/unwinding.h"

static bool have_same_operands(const struct riscv_instruction *left,
                               const struct riscv_instruction *right)
{
    return left->opcode == right->opcode && left->immediate == right->immediate &&
           left->destination == right->destination && left->source1 == right->source1 &&
           left->source2 == right->source2 && left->source3 == right->source3;
}

/* Such a member stays in the text, behind all the others. */
static bool is_barrier(const struct member *member)
{
    return member->statement->kind != STATEMENT_INSTRUCTION || member->statement->flags & IS_FROZEN;
}

/* `beqz` has no place for a second register, so its x0 stays where it was. */
static void undo_swap_of_zero(const struct riscv_instruction *old, struct riscv_instruction *now)
{
    bool is_swapped = (old->source1 == RISCV_ZERO) != (now->source1 == RISCV_ZERO) &&
                      (old->source2 == RISCV_ZERO) != (now->source2 == RISCV_ZERO);
    if (is_swapped && old->unit == RISCV_UNIT_BRANCH &&
        (old->opcode == RISCV_OP_BEQ || old->opcode == RISCV_OP_BNE)) {
        swap_sources(now);
    }
}

static uint32_t find_old_copy(const struct routine_block *old, const bool *is_taken,
                              const struct machine_instruction *copy)
{
    for (uint32_t origin = 0; origin < old->count; origin++) {
        if (old->instructions[origin].flags & MACHINE_COPY && !is_taken[origin] &&
            have_same_operands(&old->instructions[origin].decoded, &copy->decoded)) {
            return origin;
        }
    }
    return NO_ORIGIN;
}

/* Gives its origin to each copy that the block had before. False if an origin is wrong. */
static bool match_members(const struct routine_block *old, const struct arrangement *arrangement,
                          bool *is_taken)
{
    struct machine_instruction *end = arrangement->instructions + arrangement->count;
    for (struct machine_instruction *at = arrangement->instructions; at < end; at++) {
        if (at->origin == NO_ORIGIN) {
            continue;
        }
        if (at->origin >= old->count || is_taken[at->origin]) {
            return false;
        }
        is_taken[at->origin] = true;
        undo_swap_of_zero(&old->instructions[at->origin].decoded, &at->decoded);
    }

    for (struct machine_instruction *at = arrangement->instructions; at < end; at++) {
        at->origin = at->origin == NO_ORIGIN ? find_old_copy(old, is_taken, at) : at->origin;
        if (at->origin != NO_ORIGIN) {
            is_taken[at->origin] = true;
        }
    }
    return true;
}

static bool arrange(const struct routine_block *old, const struct routine_block *now,
                    struct arena *arena, struct arrangement *arrangement)
{
    struct machine_instruction *instructions =
        ARENA_NEW(arena, struct machine_instruction, now->count + 1);
    bool *is_taken = ARENA_NEW(arena, bool, old->count + 1);
    if (!instructions || !is_taken) {
        return false;
    }

    for (size_t index = 0; index < now->count; index++) {
        instructions[index] = now->instructions[index];
    }
    *arrangement = (struct arrangement){instructions, now->count, .unpacks_pairs = true};
    for (size_t index = 0; index < old->count; index++) {
        arrangement->unpacks_pairs &= !(old->instructions[index].flags & MACHINE_GLUED);
    }
    return match_members(old, arrangement, is_taken);
}

static bool is_unchanged(const struct routine_block *old, const struct arrangement *arrangement)
{
    for (size_t index = 0; index < arrangement->count; index++) {
        const struct machine_instruction *now = &arrangement->instructions[index];
        if (now->origin != index ||
            !have_same_operands(&now->decoded, &old->instructions[index].decoded)) {
            return false;
        }
    }
    return arrangement->count == old->count;
}

static bool is_copy_at(const struct arrangement *arrangement, size_t index)
{
    return index < arrangement->count && arrangement->instructions[index].flags & MACHINE_COPY;
}

static void share_places(const struct routine_block *old, size_t place_count,
                         const struct arrangement *arrangement, uint32_t *ends)
{
    uint32_t end = 0;
    for (size_t place = 0; place < place_count; place++) {
        if (old->instructions[place].flags & MACHINE_COPY) {
            end += is_copy_at(arrangement, end);
        } else {
            while (is_copy_at(arrangement, end)) {
                end++;
            }
            end += end < arrangement->count;
        }
        ends[place] = end;
    }
    ends[place_count - 1] = (uint32_t)arrangement->count;
}

/* Leaves a final barrier out of both. False unless the rewriting still ends with it. */
static bool set_barrier_aside(struct text_block *block, struct arrangement *arrangement)
{
    const struct member *last = &block->members[block->machine.count - 1];
    if (!is_barrier(last)) {
        return true;
    }
    if (arrangement->count == 0 || last->riders.first) {
        return false;
    }
    block->end = last->statement;
    block->machine.count--;
    arrangement->count--;
    return arrangement->instructions[arrangement->count].origin == block->machine.count;
}

static bool write_changed_block(struct listing_writer *writer, const struct routine_block *old,
                                struct text_block block, struct arrangement arrangement,
                                struct arena *arena, struct diagnostic *reason)
{
    /* A landing pad's marker, or a nop to be patched, must stay right behind its label. */
    if (block.machine.count == 0 || !set_barrier_aside(&block, &arrangement) ||
        block.machine.count == 0) {
        return FAIL(reason, false, "it puts a copy beside an instruction that must keep its place");
    }

    uint32_t *ends = ARENA_NEW(arena, uint32_t, block.machine.count);
    if (!ends) {
        return FAIL(reason, false, "out of memory");
    }
    share_places(old, block.machine.count, &arrangement, ends);
    arrangement.ends = ends;

    const char *begin = statement_text(writer->listing, block.begin).begin;
    if (begin < writer->copied) {
        return FAIL(reason, false, "its text lies inside that of another function");
    }
    write_until(writer, begin);
    size_t start = writer->length;
    write_block(writer, &block, &arrangement);
    if (writer->is_out_of_memory) {
        return FAIL(reason, false, "out of memory");
    }

    struct span text = span_of("");
    if (writer->length > start) {
        text = (struct span){writer->text + start, writer->text + writer->length};
    }
    return reread_block(writer->listing, &block, text, &arrangement) ||
           FAIL(reason, false, "its new text does not read back");
}

/* Turns what was read back into a block of a rewriting again, with the lengths that it has now. */
static void describe_written(const struct routine *routine, const struct routine_block *old,
                             const struct routine_block *now, struct machine_instruction *written)
{
    for (size_t index = 0; index < now->count; index++) {
        struct machine_instruction *at = &written[index];
        const struct machine_instruction *before =
            at->origin == NO_ORIGIN ? NULL : &old->instructions[at->origin];
        if (before && (before->flags & MACHINE_OPAQUE ||
                       have_same_operands(&at->decoded, &before->decoded))) {
            at->decoded = before->decoded;
        } else {
            at->decoded.length_bytes = assembled_length(routine, at);
        }
        at->origin = now->instructions[index].origin;
    }
}

static bool write_blocks(struct listing_writer *writer, const struct text_routine *original,
                         const struct arrangement *arrangements, struct arena *arena,
                         struct diagnostic *reason)
{
    for (size_t number = 0; number < original->routine->block_count; number++) {
        const struct routine_block *old = &original->routine->blocks[number];
        if (!is_unchanged(old, &arrangements[number]) &&
            !write_changed_block(writer, old, original->blocks[number], arrangements[number], arena,
                                 reason)) {
            return false;
        }
    }
    return true;
}

bool write_routine(struct listing_writer *writer, const struct text_routine *original,
                   const struct routine *rewriting, struct arena *arena, struct routine *written,
                   struct diagnostic *reason)
{
    const struct routine *routine = original->routine;
    size_t count = routine->block_count;
    struct arrangement *arrangements = ARENA_NEW(arena, struct arrangement, count);
    struct routine_block *blocks = ARENA_NEW(arena, struct routine_block, count);
    bool is_arranged = arrangements && blocks && rewriting->block_count == count;
    for (size_t number = 0; is_arranged && number < count; number++) {
        is_arranged = arrange(&routine->blocks[number], &rewriting->blocks[number], arena,
                              &arrangements[number]);
    }
    if (!is_arranged) {
        return FAIL(reason, false, arena->exhausted ? "out of memory" : "it is of another routine");
    }

    size_t length = writer->length;
    const char *copied = writer->copied;
    if (!rewriting_keeps_unwinding(original, arrangements, arena, reason) ||
        !write_blocks(writer, original, arrangements, arena, reason)) {
        writer->length = length;
        writer->copied = copied;
        return false;
    }

    *written = *rewriting;
    written->blocks = blocks;
    for (size_t number = 0; number < count; number++) {
        blocks[number] = rewriting->blocks[number];
        blocks[number].instructions = arrangements[number].instructions;
        describe_written(routine, &routine->blocks[number], &rewriting->blocks[number],
                         arrangements[number].instructions);
    }
    return true;
}

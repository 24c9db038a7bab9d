/*
 * Gives the blocks of a lifted function their successors.
 *
 * An edge too many only ties locations together, so tables are not parsed. An indirect jump or a
 * barrier leads to every label whose address is taken. A call leads to every label that may be a
 * landing pad, or the target of a non-local goto.
 */
#include "machine/text/lifter.h"
#include "support/vector.h"

enum {
    NO_BLOCK = -1,
    MOST_EDGES = 1 << 16,
};

typedef VECTOR(uint32_t) block_list;

struct linker {
    struct lifter *lifter;
    block_list table_targets;
    block_list landing_pads;
    size_t edge_count;
};

/* The first block at or after the start of a node of the function. */
static int64_t block_at(const struct lifter *lifter, const struct node *node)
{
    size_t low = 0;
    for (size_t high = lifter->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (lifter->notes[middle].node < node) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < lifter->count ? (int64_t)low : NO_BLOCK;
}

/* False if there is no such block. */
static bool add_block(struct arena *arena, block_list *list, int64_t block)
{
    for (size_t index = 0; index < list->count; index++) {
        if (list->items[index] == block) {
            return true;
        }
    }
    return block != NO_BLOCK && VECTOR_PUSH(arena, list, (uint32_t)block);
}

static void add_blocks(struct arena *arena, block_list *list, const block_list *more)
{
    for (size_t index = 0; index < more->count; index++) {
        add_block(arena, list, more->items[index]);
    }
}

/* GCC's names tell the ends of a range of calls from a pad. */
static bool may_be_landing_pad(const struct node *node)
{
    return has_label(node, SYMBOL_IN_REGISTER) ||
           (has_label(node, SYMBOL_IN_EXCEPTION_TABLE) &&
            !span_starts_with(node->begin->symbol->name, ".LEH"));
}

static void find_hidden_targets(struct linker *linker)
{
    struct lifter *lifter = linker->lifter;
    FOR_EACH_NODE_OF (node, lifter->function) {
        int64_t block = block_at(lifter, node);
        if (!node->is_entry && has_label(node, SYMBOL_ADDRESS_TAKEN)) {
            add_block(lifter->arena, &linker->table_targets, block);
        }
        if (block > 0 && may_be_landing_pad(node)) {
            add_block(lifter->arena, &linker->landing_pads, block);
            lifter->may_receive_goto |= has_label(node, SYMBOL_IN_REGISTER);
        }
    }
}

static void link_block(struct linker *linker, size_t index)
{
    struct lifter *lifter = linker->lifter;
    struct arena *arena = lifter->arena;
    struct block_notes *notes = &lifter->notes[index];
    const struct statement *last = last_statement(&lifter->texts[index]);
    const struct node *target = notes->node->target;
    block_list successors = {0};

    if (last->flow < FLOW_JUMP) {
        int64_t next = index + 1 < lifter->count ? (int64_t)index + 1 : NO_BLOCK;
        notes->leaves = notes->runs_off = !add_block(arena, &successors, next);
    }
    if (last->flow >= FLOW_BRANCH && target) {
        /* The function's own name may stand for another's, once it is linked. */
        notes->leaves |=
            !add_block(arena, &successors, block_at(lifter, target)) || target->is_entry;
    } else if (last->flow >= FLOW_BRANCH) {
        notes->leaves = true;
    }
    if (last->flow == FLOW_JUMP && !last->symbol) {
        add_blocks(arena, &successors, &linker->table_targets);
    }

    notes->usual_edge_count = successors.count;
    if (last->kind == STATEMENT_UNKNOWN) {
        add_blocks(arena, &successors, &linker->table_targets);
    }
    if (last->kind == STATEMENT_UNKNOWN || last->flow == FLOW_CALL) {
        add_blocks(arena, &successors, &linker->landing_pads);
    }
    lifter->blocks[index].successors = successors.items;
    lifter->blocks[index].successor_count = successors.count;
    linker->edge_count += successors.count;
}

/* NULL when the arena is exhausted. */
static bool *find_reached(const struct lifter *lifter)
{
    bool *is_reached = ARENA_NEW(lifter->arena, bool, lifter->count);
    uint32_t *stack = ARENA_NEW(lifter->arena, uint32_t, lifter->count);
    if (lifter->arena->exhausted) {
        return NULL;
    }

    is_reached[0] = true;
    for (size_t depth = 1; depth > 0;) {
        const struct routine_block *block = &lifter->blocks[stack[--depth]];
        for (size_t edge = 0; edge < block->successor_count; edge++) {
            if (!is_reached[block->successors[edge]]) {
                is_reached[block->successors[edge]] = true;
                stack[depth++] = block->successors[edge];
            }
        }
    }
    return is_reached;
}

static bool is_lone_barrier(const struct text_block *text)
{
    return text->machine.count == 1 && last_statement(text)->kind == STATEMENT_UNKNOWN;
}

/* GCC puts the cold part of `f` under `f.cold`, and a table of jumps may lead there. */
static bool has_cold_part(const struct lifter *lifter)
{
    static const char suffix[] = ".cold";
    struct span name = function_name(lifter->function);
    char *text = ARENA_NEW(lifter->arena, char, span_length(name) + sizeof suffix);
    if (!text) {
        return false;
    }
    memcpy(text, name.begin, span_length(name));
    memcpy(text + span_length(name), suffix, sizeof suffix);
    return names_find(&lifter->listing->symbols, span_of(text));
}

const char *link_blocks(struct lifter *lifter)
{
    if (has_cold_part(lifter)) {
        return "it shares its frame with a cold part";
    }

    struct linker linker = {.lifter = lifter};
    find_hidden_targets(&linker);
    for (size_t index = 0; index < lifter->count; index++) {
        link_block(&linker, index);
        if (linker.edge_count > MOST_EDGES) {
            return "its control-flow graph has too many edges";
        }
    }

    const bool *is_reached = find_reached(lifter);
    if (!is_reached) {
        return "out of memory";
    }
    while (!is_reached[lifter->count - 1] && is_lone_barrier(&lifter->texts[lifter->count - 1])) {
        lifter->count--;
    }
    for (size_t index = 0; index < lifter->count; index++) {
        if (!is_reached[index] && !is_lone_barrier(&lifter->texts[index])) {
            return "it has code that nothing in it reaches";
        }
    }
    return NULL;
}

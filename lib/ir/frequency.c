/*
 * Gives each edge a probability, and then lets one unit flow through the function, as in Wu and
 * Larus, "Static Branch Frequency and Program Profile Analysis". Inner loops go first: the part of
 * a unit that returns to a header tells the loop's trips.
 *
 * Any edge against the reverse postorder closes a loop here, so irreducible cycles get figures too,
 * though rough ones.
 */
#include "ir/frequency.h"

#include "ir/walk.h"
#include "ir/weights.h"

static const double guessed_trips = 32;
static const double unlikely_weight = 1.0 / 2000; /* Beside 1, as for __builtin_expect. */
static const double rare_share = 1.0 / 32;
static const double most_trips = 1e9;
static const double highest_frequency = 1e30;

/* Loops with more levels than this inside them are not measured, which keeps the cost linear. */
enum {
    MOST_LEVELS = 32,
};

struct block {
    const struct cfg_node *node;
    struct block **successors;
    double *probabilities;
    unsigned successor_count;

    struct block *header;   /* Of the innermost loop around it; a header has itself. */
    struct block *outer;    /* For a header, that of the next loop out. */
    struct block *root;     /* While loops are found: leads to the outermost header so far. */
    size_t span;            /* The blocks of a header's loop; 1 for any other block. */
    struct block **place;   /* In the nested order. */
    struct block **vacancy; /* For a header, the place of its next member. */
    unsigned levels;        /* For a header, how deep the loops inside it go. */

    bool is_unlikely; /* It is sure to come to a cold call, an exception or a dead end. */
    double inflow;
    double frequency;
    double trips;
    enum heat heat;
};

struct flow_graph {
    const struct ir_module *ir;
    struct block *blocks;  /* In reverse postorder. */
    struct block **nested; /* Likewise, but with the blocks of each loop together. */
    size_t count;
};

static struct block *find(const struct frequencies *frequencies, LLVMBasicBlockRef block)
{
    const struct cfg_node *node = cfg_node_of(&frequencies->cfg, block);
    return node ? &frequencies->graph->blocks[node->order] : NULL;
}

static bool link_successors(const struct frequencies *frequencies, struct arena *arena,
                            struct block *block)
{
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block->node->block);
    block->successor_count = LLVMGetNumSuccessors(terminator);
    block->successors = ARENA_NEW(arena, struct block *, block->successor_count + 1);
    block->probabilities = ARENA_NEW(arena, double, block->successor_count + 1);
    if (!block->successors || !block->probabilities) {
        return false;
    }
    for (unsigned edge = 0; edge < block->successor_count; edge++) {
        block->successors[edge] = find(frequencies, LLVMGetSuccessor(terminator, edge));
    }
    return true;
}

static bool build_graph(struct frequencies *frequencies, struct arena *arena,
                        const struct ir_module *ir, LLVMValueRef function)
{
    struct flow_graph *graph = frequencies->graph = ARENA_NEW(arena, struct flow_graph, 1);
    if (!graph || !cfg_build(&frequencies->cfg, arena, function)) {
        return false;
    }
    graph->ir = ir;
    graph->count = frequencies->cfg.count;
    graph->blocks = ARENA_NEW(arena, struct block, graph->count);
    graph->nested = ARENA_NEW(arena, struct block *, graph->count);

    bool succeeded = graph->blocks && graph->nested;
    for (size_t order = 0; succeeded && order < graph->count; order++) {
        struct block *block = &graph->blocks[order];
        *block = (struct block){
            .node = frequencies->cfg.nodes[order], .root = block, .span = 1, .trips = 1};
        succeeded = link_successors(frequencies, arena, block);
    }
    return succeeded;
}

static struct block *root_of(struct block *block)
{
    while (block->root != block) {
        block->root = block->root->root;
        block = block->root;
    }
    return block;
}

/* Gives the loop of `header` a block, or a whole inner loop by its header. */
static void adopt(struct block *header, struct block *member)
{
    if (member->header) {
        member->outer = header;
        header->levels = max_u64(header->levels, member->levels + 1);
    } else {
        member->header = header;
    }
    member->root = header;
    header->span += member->span;
}

/* Walks backwards from the edges that return to `header`, if there are any. */
static void find_loop(const struct flow_graph *graph, struct block *header)
{
    struct block **stack = graph->nested; /* It is not yet in use. */
    size_t depth = 0;
    for (stack[depth++] = header; depth > 0;) {
        const struct cfg_node *node = stack[--depth]->node;
        for (size_t index = 0; index < node->predecessors.count; index++) {
            struct block *source = root_of(&graph->blocks[node->predecessors.items[index]->order]);
            if (source >= header) {
                header->header = header;
            }
            if (source > header) {
                adopt(header, source);
                stack[depth++] = source;
            }
        }
    }
}

static void nest_blocks(const struct flow_graph *graph)
{
    struct block **outside = graph->nested;
    for (struct block *block = graph->blocks; block < graph->blocks + graph->count; block++) {
        struct block *around = block->header == block ? block->outer : block->header;
        struct block ***next = around ? &around->vacancy : &outside;
        block->place = *next;
        block->vacancy = block->place + 1;
        *block->place = block;
        *next += block->span;
    }
}

static bool is_in_loop(const struct block *block, const struct block *header)
{
    const struct block *around = block->header;
    while (around && around > header) {
        around = around->outer;
    }
    return around == header;
}

static bool leaves_loop(const struct block *block, unsigned edge)
{
    return block->header && !is_in_loop(block->successors[edge], block->header);
}

static bool is_cold_function(const struct ir_module *ir, LLVMValueRef function)
{
    return function && LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                                   ir->attribute_kinds[ATTRIBUTE_COLD]);
}

static bool is_cold_call(const struct ir_module *ir, LLVMValueRef instruction)
{
    if (!LLVMIsACallInst(instruction) && !LLVMIsAInvokeInst(instruction)) {
        return false;
    }
    return is_cold_function(ir, LLVMIsAFunction(LLVMGetCalledValue(instruction))) ||
           LLVMGetCallSiteEnumAttribute(instruction, LLVMAttributeFunctionIndex,
                                        ir->attribute_kinds[ATTRIBUTE_COLD]);
}

/* Its successors have been judged, except across back edges. */
static bool is_unlikely(const struct ir_module *ir, const struct block *block)
{
    FOR_EACH_INSTRUCTION (instruction, block->node->block) {
        LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
        if (opcode == LLVMUnreachable || opcode == LLVMLandingPad ||
            is_cold_call(ir, instruction)) {
            return true;
        }
    }

    bool is_doomed = block->successor_count > 0;
    for (unsigned edge = 0; edge < block->successor_count; edge++) {
        is_doomed &= block->successors[edge]->is_unlikely;
    }
    return is_doomed;
}

static double guess_weight(const struct block *block, unsigned edge)
{
    if (block->successors[edge]->is_unlikely) {
        return unlikely_weight;
    }
    return leaves_loop(block, edge) ? 1 / (guessed_trips - 1) : 1;
}

static void share_out(struct block *block, double *weights)
{
    double total = 0;
    for (unsigned edge = 0; edge < block->successor_count; edge++) {
        total += weights[edge];
    }
    for (unsigned edge = 0; edge < block->successor_count; edge++) {
        weights[edge] /= total;
    }
    block->probabilities = weights;
}

static void set_probabilities(const struct ir_module *ir, struct block *block)
{
    double *weights = block->probabilities;
    if (!weights_read(ir, LLVMGetBasicBlockTerminator(block->node->block), weights)) {
        for (unsigned edge = 0; edge < block->successor_count; edge++) {
            weights[edge] = guess_weight(block, edge);
        }
    }
    share_out(block, weights);
}

static double at_most(double value, double limit)
{
    return value < limit ? value : limit;
}

/* Where a forward edge counts as arriving: a side entrance to a loop stands for its header. */
static struct block *entrance(const struct block *source, struct block *target)
{
    for (struct block *header = target->header; header && header > source; header = header->outer) {
        target = header;
    }
    return target;
}

/* Sends a unit through the blocks and sets their frequencies. Returns what comes back to the first.
 */
static double flow(struct block *const *blocks, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        blocks[index]->inflow = index == 0;
    }

    double returned = 0;
    for (size_t index = 0; index < count; index++) {
        struct block *block = blocks[index];
        block->frequency = at_most(block->inflow * block->trips, highest_frequency);
        for (unsigned edge = 0; edge < block->successor_count; edge++) {
            struct block *successor = block->successors[edge];
            double amount = block->frequency * block->probabilities[edge];
            if (successor > block) {
                entrance(block, successor)->inflow += amount;
            } else if (successor == blocks[0]) {
                returned += amount;
            }
        }
    }
    return returned;
}

static double find_trips(const struct block *header)
{
    if (header->levels > MOST_LEVELS) {
        return guessed_trips;
    }
    double left = 1 - flow(header->place, header->span);
    return left * most_trips > 1 ? 1 / left : most_trips;
}

/* Whether a hint speaks against an edge. Some exit of a loop is taken, however slight its weight.
 */
static bool is_rare(const struct block *block, unsigned edge, double likeliest)
{
    double probability = block->probabilities[edge];
    if (probability >= likeliest * rare_share) {
        return false;
    }
    return !leaves_loop(block, edge) ||
           block->frequency * probability < block->header->inflow * rare_share;
}

static void warm_successors(const struct block *block)
{
    double likeliest = 0;
    for (unsigned edge = 0; edge < block->successor_count; edge++) {
        likeliest = block->probabilities[edge] > likeliest ? block->probabilities[edge] : likeliest;
    }
    for (unsigned edge = 0; edge < block->successor_count; edge++) {
        if (!is_rare(block, edge, likeliest)) {
            block->successors[edge]->heat = HEAT_ORDINARY;
        }
    }
}

/* A low frequency is no evidence by itself: a few nested conditions give one. */
static void guess_heat(const struct flow_graph *graph, LLVMValueRef function)
{
    graph->blocks[0].heat = is_cold_function(graph->ir, function) ? HEAT_COLD : HEAT_ORDINARY;
    for (size_t order = 0; order < graph->count; order++) {
        if (graph->blocks[order].heat != HEAT_COLD) {
            warm_successors(&graph->blocks[order]);
        }
    }
}

static void measure_heat(const struct flow_graph *graph, double entry_count)
{
    uint64_t least_hot = UINT64_MAX;
    uint64_t least_not_cold = 1;
    weights_read_threshold(graph->ir, SHARE_HOT, &least_hot);
    weights_read_threshold(graph->ir, SHARE_NOT_COLD, &least_not_cold);

    for (struct block *block = graph->blocks; block < graph->blocks + graph->count; block++) {
        double count = block->frequency * entry_count + 0.5; /* The flow has rounding errors. */
        if (count < (double)max_u64(1, least_not_cold)) {
            block->heat = HEAT_COLD;
        } else {
            block->heat = count < (double)least_hot ? HEAT_ORDINARY : HEAT_HOT;
        }
    }
}

static void weigh_edges(const struct flow_graph *graph)
{
    for (size_t order = graph->count; order-- > 0;) {
        find_loop(graph, &graph->blocks[order]);
        graph->blocks[order].is_unlikely = is_unlikely(graph->ir, &graph->blocks[order]);
    }
    nest_blocks(graph);

    for (size_t order = 0; order < graph->count; order++) {
        set_probabilities(graph->ir, &graph->blocks[order]);
    }
}

void frequencies_update(struct frequencies *frequencies)
{
    const struct flow_graph *graph = frequencies->graph;
    for (size_t order = graph->count; order-- > 0;) {
        struct block *block = &graph->blocks[order];
        if (block->header == block) {
            block->trips = 1; /* For the flow that measures them. */
            block->trips = find_trips(block);
        }
    }
    flow(graph->nested, graph->count);
}

bool frequencies_find(struct frequencies *frequencies, struct arena *arena,
                      const struct ir_module *ir, LLVMValueRef function)
{
    *frequencies = (struct frequencies){0};
    if (!build_graph(frequencies, arena, ir, function)) {
        *frequencies = (struct frequencies){0};
        return false;
    }
    weigh_edges(frequencies->graph);
    frequencies_update(frequencies);

    uint64_t entry_count;
    frequencies->is_measured = weights_read_entry_count(ir, function, &entry_count);
    if (frequencies->is_measured) {
        frequencies->entry_count = (double)entry_count;
        measure_heat(frequencies->graph, frequencies->entry_count);
    } else {
        guess_heat(frequencies->graph, function);
    }
    return true;
}

double frequency_of(const struct frequencies *frequencies, LLVMBasicBlockRef block)
{
    const struct block *known = find(frequencies, block);
    return known ? known->frequency : 0;
}

double frequency_probability(const struct frequencies *frequencies, LLVMBasicBlockRef block,
                             unsigned edge)
{
    const struct block *known = find(frequencies, block);
    return known && edge < known->successor_count ? known->probabilities[edge] : 0;
}

double frequency_trips(const struct frequencies *frequencies, LLVMBasicBlockRef header)
{
    const struct block *known = find(frequencies, header);
    return known ? known->trips : 1;
}

enum heat frequency_heat(const struct frequencies *frequencies, LLVMBasicBlockRef block)
{
    const struct block *known = find(frequencies, block);
    return known ? known->heat : HEAT_ORDINARY;
}

struct edge_shape frequency_edge_shape(const struct frequencies *frequencies,
                                       const struct cfg_node *source, unsigned edge)
{
    const struct block *block = &frequencies->graph->blocks[source->order];
    const struct block *target = block->successors[edge];
    return (struct edge_shape){
        .is_unlikely = target->is_unlikely,
        .leaves_loop = leaves_loop(block, edge),
        .enters_loop = target->header && target->header > block,
        .goes_back = target <= block,
    };
}

void frequency_set_weights(struct frequencies *frequencies, const struct cfg_node *source,
                           double *weights)
{
    share_out(&frequencies->graph->blocks[source->order], weights);
}

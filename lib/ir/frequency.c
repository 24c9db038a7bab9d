/*
 * Gives each edge a probability, and then lets one unit flow through the function, as in Wu and
 * Larus, "Static Branch Frequency and Program Profile Analysis". Inner loops go first: the part of
 * a unit that returns to a header tells the loop's trips.
 */
#include "ir/frequency.h"

#include "ir/flow_graph.h"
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
static bool is_unlikely(const struct ir_module *ir, const struct flow_block *block)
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

static double guess_weight(const struct flow_block *block, unsigned edge)
{
    if (block->successors[edge]->is_unlikely) {
        return unlikely_weight;
    }
    return flow_leaves_loop(block, edge) ? 1 / (guessed_trips - 1) : 1;
}

static void share_out(struct flow_block *block, double *weights)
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

static void set_probabilities(const struct ir_module *ir, struct flow_block *block)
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
static struct flow_block *entrance(const struct flow_block *source, struct flow_block *target)
{
    for (struct flow_block *header = target->header; header && header > source;
         header = header->outer) {
        target = header;
    }
    return target;
}

/* Sends a unit through the blocks, setting their frequencies. Returns what the first gets back. */
static double flow(struct flow_block *const *blocks, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        blocks[index]->inflow = index == 0;
    }

    double returned = 0;
    for (size_t index = 0; index < count; index++) {
        struct flow_block *block = blocks[index];
        block->frequency = at_most(block->inflow * block->trips, highest_frequency);
        for (unsigned edge = 0; edge < block->successor_count; edge++) {
            struct flow_block *successor = block->successors[edge];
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

static double find_trips(const struct flow_block *header)
{
    if (header->levels > MOST_LEVELS) {
        return guessed_trips;
    }
    double left = 1 - flow(header->place, header->span);
    return left * most_trips > 1 ? 1 / left : most_trips;
}

/* Whether a hint speaks against an edge. Some exit of a loop is taken, whatever its weight. */
static bool is_rare(const struct flow_block *block, unsigned edge, double likeliest)
{
    double probability = block->probabilities[edge];
    if (probability >= likeliest * rare_share) {
        return false;
    }
    return !flow_leaves_loop(block, edge) ||
           block->frequency * probability < block->header->inflow * rare_share;
}

static void warm_successors(const struct flow_block *block)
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

    for (struct flow_block *block = graph->blocks; block < graph->blocks + graph->count; block++) {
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
        graph->blocks[order].is_unlikely = is_unlikely(graph->ir, &graph->blocks[order]);
    }

    for (size_t order = 0; order < graph->count; order++) {
        set_probabilities(graph->ir, &graph->blocks[order]);
    }
}

void frequencies_update(struct frequencies *frequencies)
{
    const struct flow_graph *graph = frequencies->graph;
    for (size_t order = graph->count; order-- > 0;) {
        struct flow_block *block = &graph->blocks[order];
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
    if (!flow_graph_build(frequencies, arena, ir, function)) {
        *frequencies = (struct frequencies){0};
        return false;
    }
    flow_graph_find_loops(frequencies->graph);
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
    const struct flow_block *known = flow_block_of(frequencies, block);
    return known ? known->frequency : 0;
}

double frequency_probability(const struct frequencies *frequencies, LLVMBasicBlockRef block,
                             unsigned edge)
{
    const struct flow_block *known = flow_block_of(frequencies, block);
    return known && edge < known->successor_count ? known->probabilities[edge] : 0;
}

double frequency_trips(const struct frequencies *frequencies, LLVMBasicBlockRef header)
{
    const struct flow_block *known = flow_block_of(frequencies, header);
    return known ? known->trips : 1;
}

enum heat frequency_heat(const struct frequencies *frequencies, LLVMBasicBlockRef block)
{
    const struct flow_block *known = flow_block_of(frequencies, block);
    return known ? known->heat : HEAT_ORDINARY;
}

struct edge_shape frequency_edge_shape(const struct frequencies *frequencies,
                                       const struct cfg_node *source, unsigned edge)
{
    const struct flow_block *block = &frequencies->graph->blocks[source->order];
    const struct flow_block *target = block->successors[edge];
    return (struct edge_shape){
        .is_unlikely = target->is_unlikely,
        .leaves_loop = flow_leaves_loop(block, edge),
        .enters_loop = target->header && target->header > block,
        .goes_back = target <= block,
    };
}

void frequency_set_weights(struct frequencies *frequencies, const struct cfg_node *source,
                           double *weights)
{
    share_out(&frequencies->graph->blocks[source->order], weights);
}

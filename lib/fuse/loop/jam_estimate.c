/*
 * The time is that of the tightest bound: a kind of port, the width of the core, or the chains of
 * dependent operations. The numbers are those of no core in particular; only ratios matter.
 */
#include "fuse/loop/jam_estimate.h"

#include "fuse/demand.h"
#include "ir/target.h"
#include "ir/walk.h"
#include "riscv/instruction.h"

enum resource {
    RESOURCE_SLOTS,
    RESOURCE_ACCESSES,
    RESOURCE_FLOATS,
    RESOURCE_PRODUCTS,
    RESOURCE_DIVISIONS,
    RESOURCE_MISSES,
    RESOURCE_COUNT
};

static const double cycles_per_use[RESOURCE_COUNT] = {
    [RESOURCE_SLOTS] = 0.2,    [RESOURCE_ACCESSES] = 0.5, [RESOURCE_FLOATS] = 0.5,
    [RESOURCE_PRODUCTS] = 0.5, [RESOURCE_DIVISIONS] = 14, [RESOURCE_MISSES] = 8,
};

/* A bound that is not the tightest still gets in its way now and then. */
static const double slack_share = 0.15;

/* What is left, once its loop is unrolled, of an access that pairs and of a pointer's step. */
static const double unrolled_share = 0.5;
static const double stepping_share = 0.25;

/* For the halves of pairs, which arrive early, and for the counters of the loops around. */
static const int spare_registers[REGISTER_FILE_COUNT] = {[REGISTERS_INTEGER] = 6,
                                                         [REGISTERS_FLOAT] = 2};

/* The back end reassociates integer sums, after which it keeps many more of their terms at once. */
static const int registers_per_result[REGISTER_FILE_COUNT] = {[REGISTERS_INTEGER] = 2,
                                                              [REGISTERS_FLOAT] = 1};

enum {
    WINDOW_SLOTS = 256,
    CACHE_BYTES = 32 * 1024,
};

struct usage {
    enum resource resource;
    unsigned latency_cycles; /* Zero for what takes no instruction. */
};

struct estimator {
    const struct jam_order *order;
    const struct jam_body *body;
    const struct frequencies *frequencies;
    struct arena arena;
    double uses[RESOURCE_COUNT];
    bool spills;

    bool *is_paired;       /* By step. */
    size_t *last_use;      /* By step: a later one of its block, or zero. */
    unsigned *ready_cycle; /* By operation; zero if it is not on the path being measured. */
};

static double larger(double left, double right)
{
    return left > right ? left : right;
}

double jam_expected_trips(const struct ir_module *ir, const struct frequencies *frequencies,
                          const struct loop *loop)
{
    return counter_refine_trips(ir, loop, frequency_trips(frequencies, loop->header));
}

/* How often the body of a loop runs in one iteration of the root. */
static double runs_of(const struct estimator *estimator, const struct loop *loop)
{
    double runs = 1;
    for (; loop != estimator->body->root; loop = loop->parent) {
        runs *= jam_expected_trips(estimator->body->ir, estimator->frequencies, loop);
    }
    return runs;
}

static struct usage usage_of(LLVMValueRef instruction)
{
    bool is_float = register_file_of(instruction) == REGISTERS_FLOAT;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMPHI:
    case LLVMFreeze:
    case LLVMTrunc:
    case LLVMSExt:
    case LLVMZExt:
        return (struct usage){RESOURCE_SLOTS, 0};
    case LLVMLoad:
        return (struct usage){RESOURCE_ACCESSES, 3};
    case LLVMMul:
        return (struct usage){RESOURCE_PRODUCTS, 3};
    case LLVMFMul:
        return (struct usage){RESOURCE_FLOATS, 4};
    case LLVMFDiv:
    case LLVMFRem:
    case LLVMSDiv:
    case LLVMSRem:
    case LLVMUDiv:
    case LLVMURem:
        return is_float || !LLVMIsAConstant(LLVMGetOperand(instruction, 1))
                   ? (struct usage){RESOURCE_DIVISIONS, 14}
                   : (struct usage){RESOURCE_PRODUCTS, 5};
    case LLVMCall:
        if (is_float && LLVMGetNumArgOperands(instruction) == 3) {
            return (struct usage){RESOURCE_FLOATS, 6}; /* A fused multiply-add. */
        }
        break;
    default:
        break;
    }
    return is_float ? (struct usage){RESOURCE_FLOATS, 3} : (struct usage){RESOURCE_SLOTS, 1};
}

/* Throughput */

/* The unroller spreads a loop's own test and branch over several iterations, jammed or not. */
static bool is_loop_control(const struct jam_operation *operation)
{
    if (operation->block->original != operation->block->loop->latch) {
        return false;
    }
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(operation->block->original);
    return operation->instruction == branch || operation->instruction == LLVMGetOperand(branch, 0);
}

static bool is_executed(const struct jam_step *step)
{
    return !step->twin && (step->operation->is_data || step->operation->reference);
}

/* How far apart two accesses are, or UINT64_MAX. */
static uint64_t gap_bytes(const struct jam_step *first, const struct jam_step *second)
{
    if (!first->operation->leader || first->operation->leader != second->operation->leader) {
        return UINT64_MAX;
    }
    struct jam_place one = jam_place_of(first);
    struct jam_place other = jam_place_of(second);
    return one.strides == other.strides
               ? magnitude((int64_t)((uint64_t)one.offset_bytes - (uint64_t)other.offset_bytes))
               : UINT64_MAX;
}

/* How far an access moves in each iteration of its own loop, or UINT64_MAX. */
static uint64_t pace_bytes(const struct reference *reference)
{
    int64_t stride;
    const struct evolution *evolution = &reference->evolution;
    return reference->is_affine &&
                   evolution_constant_stride(evolution, evolution->depth - 1, &stride)
               ? magnitude(stride)
               : UINT64_MAX;
}

struct neighbours {
    uint64_t nearest_bytes;
    bool has_partner;
};

/* Looks among the earlier accesses of the block, and takes a free partner if there is one. */
static struct neighbours meet_neighbours(struct estimator *estimator, size_t first, size_t position)
{
    const struct jam_step *steps = estimator->order->steps;
    const struct access *access = &steps[position].operation->reference->access;
    struct neighbours found = {UINT64_MAX, false};
    for (size_t other = position; other-- > first && !found.has_partner;) {
        uint64_t gap = steps[other].twin ? UINT64_MAX : gap_bytes(&steps[other], &steps[position]);
        found.nearest_bytes = min_u64(found.nearest_bytes, gap);
        if (gap < CACHE_LINE_BYTES && gap > 0 && !estimator->is_paired[other] &&
            steps[other].operation->reference->access.effect == access->effect) {
            found.has_partner = true;
            estimator->is_paired[other] = estimator->is_paired[position] = true;
        }
    }
    return found;
}

/* A walk down a column keeps only a few of the cache's sets busy, and soon overflows them. */
static bool misses_cache(const struct estimator *estimator, const struct jam_operation *access)
{
    uint64_t pace = pace_bytes(access->reference);
    const struct loop *loop = access->block->loop;
    return loop != estimator->body->root && pace >= CACHE_LINE_BYTES && pace != UINT64_MAX &&
           jam_expected_trips(estimator->body->ir, estimator->frequencies, loop) * (double)pace >
               CACHE_BYTES;
}

/* Lanes that take turns at one address hand the value on in a register. */
static bool is_forwarded(const struct jam_step *step)
{
    const struct jam_operation *access = step->operation;
    return access->is_linked && access->leader && step->lane > 0 &&
           access->stride->term_count == 0 && access->stride->constant == 0;
}

/* Adds what an access uses. True if it needs a base register of its own. */
static bool count_access(struct estimator *estimator, size_t first, size_t position, double *uses)
{
    const struct jam_operation *access = estimator->order->steps[position].operation;
    uint64_t pace = pace_bytes(access->reference);
    if (pace == 0) {
        return false; /* It will be lifted out of its loop. */
    }
    struct neighbours neighbours = meet_neighbours(estimator, first, position);
    if (neighbours.has_partner) {
        return false;
    }

    bool gets_unrolled =
        access->block->loop != estimator->body->root || estimator->order->lanes == 1;
    double share = gets_unrolled && pace <= CACHE_LINE_BYTES / 2 ? unrolled_share : 1;
    uses[RESOURCE_SLOTS] += share;
    uses[RESOURCE_ACCESSES] += share;
    if (neighbours.nearest_bytes >= CACHE_LINE_BYTES && misses_cache(estimator, access)) {
        uses[RESOURCE_MISSES] += 1;
    }
    return access->leader && neighbours.nearest_bytes > RISCV_HIGHEST_IMMEDIATE;
}

/* Adds what the steps of one block use, and returns how many base registers they need. */
static int count_block(struct estimator *estimator, size_t first, size_t end)
{
    const struct jam_step *steps = estimator->order->steps;
    double uses[RESOURCE_COUNT] = {0};
    int bases = 0;
    for (size_t position = first; position < end; position++) {
        if (!is_executed(&steps[position]) || is_forwarded(&steps[position])) {
            continue;
        }
        struct usage usage = usage_of(steps[position].operation->instruction);
        if (steps[position].operation->reference) {
            bases += count_access(estimator, first, position, uses);
        } else if (usage.latency_cycles > 0 && !is_loop_control(steps[position].operation)) {
            uses[RESOURCE_SLOTS] += 1;
            uses[usage.resource] += usage.resource != RESOURCE_SLOTS;
        }
    }

    uses[RESOURCE_SLOTS] += bases * stepping_share;

    double runs = runs_of(estimator, steps[first].operation->block->loop);
    for (int resource = 0; resource < RESOURCE_COUNT; resource++) {
        estimator->uses[resource] += uses[resource] * runs;
    }
    return bases;
}

/* Registers */

static bool outlives_block(const struct jam_operation *operation)
{
    FOR_EACH_USE (use, operation->instruction) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAPHINode(user) || LLVMGetInstructionParent(user) != operation->block->original) {
            return true;
        }
    }
    return false;
}

struct occupancy {
    size_t first; /* The steps of the block. */
    size_t end;
    struct map visitors; /* The values from other blocks, which stay throughout. */
    int live[REGISTER_FILE_COUNT];
};

static void note_operand(struct estimator *estimator, struct occupancy *occupancy, size_t position,
                         LLVMValueRef operand)
{
    const struct jam_order *order = estimator->order;
    const struct jam_step *source = jam_source_of(order, operand, order->steps[position].lane).step;
    if (source && jam_position(order, source) >= occupancy->first) {
        estimator->last_use[jam_position(order, source)] = position;
        return;
    }
    uint64_t key = source ? pointer_key(source) : pointer_key(operand);
    if (!map_find(&occupancy->visitors, key) &&
        map_put(&estimator->arena, &occupancy->visitors, key, operand)) {
        occupancy->live[register_file_of(operand)] += 1;
    }
}

static void note_operands(struct estimator *estimator, struct occupancy *occupancy, size_t position)
{
    const struct jam_operation *operation = estimator->order->steps[position].operation;
    LLVMValueRef instruction = operation->instruction;
    if (LLVMIsAPHINode(instruction)) {
        return;
    }
    for (unsigned index = 0; index < (unsigned)LLVMGetNumOperands(instruction); index++) {
        bool is_address = operation->leader && index == access_pointer_index(instruction);
        if (!is_address && register_operand(instruction, index)) {
            note_operand(estimator, occupancy, position, LLVMGetOperand(instruction, index));
        }
    }
}

static bool block_spills(struct estimator *estimator, size_t first, size_t end, int bases)
{
    const struct jam_step *steps = estimator->order->steps;
    struct occupancy occupancy = {first, end, .live[REGISTERS_INTEGER] = bases};
    int (*deaths)[REGISTER_FILE_COUNT] =
        arena_allocate(&estimator->arena, end - first, sizeof *deaths);
    for (size_t position = first; position < end; position++) {
        if (is_executed(&steps[position])) {
            note_operands(estimator, &occupancy, position);
        }
    }

    for (size_t position = first; deaths && position < end; position++) {
        const struct jam_operation *operation = steps[position].operation;
        for (int file = 0; file < REGISTER_FILE_COUNT; file++) {
            occupancy.live[file] -= deaths[position - first][file];
        }
        bool outlives = is_executed(&steps[position]) && outlives_block(operation);
        if (!outlives && !estimator->last_use[position]) {
            continue;
        }
        enum register_file file = register_file_of(operation->instruction);
        if (!outlives) {
            deaths[estimator->last_use[position] - first][file] += registers_per_result[file];
        }
        occupancy.live[file] += registers_per_result[file];
        if (occupancy.live[file] + spare_registers[file] > registers_available(file)) {
            return true;
        }
    }
    return false;
}

static void count_blocks(struct estimator *estimator)
{
    const struct jam_order *order = estimator->order;
    for (size_t first = 0, end = 0; first < order->count; first = end) {
        const struct jam_operation *opening = order->steps[first].operation;
        while (end < order->count && order->steps[end].operation->block == opening->block) {
            end++;
        }
        int bases = count_block(estimator, first, end);

        /* A spill outside the innermost loops costs less than a lane is worth. */
        if (!opening->is_serial && opening->block->loop->children.count == 0) {
            estimator->spills |= block_spills(estimator, first, end, bases);
        }
    }
}

/* Latency */

/* Times the operations of a loop from one of its phis, or if that is NULL, from anywhere. */
static unsigned longest_path(struct estimator *estimator, const struct loop *loop,
                             const struct jam_operation *start)
{
    const struct jam_body *body = estimator->body;
    unsigned longest = 0;
    for (size_t index = 0; index < body->operations.count; index++) {
        const struct jam_operation *operation = body->operations.items[index];
        LLVMValueRef instruction = operation->instruction;
        unsigned ready = !start || operation == start;
        for (int operand = 0; operand < LLVMGetNumOperands(instruction); operand++) {
            const struct jam_operation *source =
                jam_operation_of(body, LLVMGetOperand(instruction, operand));
            if (source && source->index < index) {
                ready = (unsigned)max_u64(ready, estimator->ready_cycle[source->index]);
            }
        }
        bool counts = ready > 0 && operation->is_data && operation->block->loop == loop;
        estimator->ready_cycle[index] = counts ? ready + usage_of(instruction).latency_cycles : 0;
        longest = (unsigned)max_u64(longest, estimator->ready_cycle[index]);
    }
    return longest;
}

/* The cycles that an iteration must leave between itself and the next. */
static unsigned recurrence_cycles(struct estimator *estimator, const struct loop *loop)
{
    unsigned cycles = 0;
    FOR_EACH_PHI (phi, loop->header) {
        const struct jam_operation *start = jam_operation_of(estimator->body, phi);
        const struct jam_operation *next =
            jam_operation_of(estimator->body, loop_next_value(loop, phi));
        if (next && start->is_data) {
            longest_path(estimator, loop, start);
            cycles = (unsigned)max_u64(cycles + 1, estimator->ready_cycle[next->index]) - 1;
        }
    }
    return cycles;
}

/* How long the inner loops take at the least. Lanes in lockstep take no longer than one. */
static double chain_cycles(struct estimator *estimator, const struct loop *loop)
{
    double cycles = 0;
    for (size_t index = 0; index < loop->children.count; index++) {
        const struct loop *child = loop->children.items[index];
        bool is_serial =
            jam_operation_of(estimator->body, LLVMGetFirstInstruction(child->header))->is_serial;
        cycles += recurrence_cycles(estimator, child) * runs_of(estimator, child) *
                      (is_serial ? estimator->order->lanes : 1) +
                  chain_cycles(estimator, child);
    }
    return cycles;
}

/* By itself the core overlaps as many runs of the body as its window holds. */
static double latency_bound(struct estimator *estimator, unsigned path_cycles)
{
    const struct loop *root = estimator->body->root;
    double overlap = 1 + WINDOW_SLOTS / larger(1, estimator->uses[RESOURCE_SLOTS]);
    double chains = path_cycles + chain_cycles(estimator, root);
    return larger(chains / overlap, recurrence_cycles(estimator, root) * estimator->order->lanes);
}

static double total_cycles(struct estimator *estimator, unsigned path_cycles)
{
    double tightest = latency_bound(estimator, path_cycles);
    double sum = tightest;
    for (int resource = 0; resource < RESOURCE_COUNT; resource++) {
        double bound = estimator->uses[resource] * cycles_per_use[resource];
        tightest = larger(tightest, bound);
        sum += bound;
    }
    return tightest + slack_share * (sum - tightest);
}

bool jam_estimate(struct jam_estimate *estimate, const struct jam_order *order,
                  const struct frequencies *frequencies)
{
    struct estimator estimator = {.order = order, .body = order->body, .frequencies = frequencies};
    estimator.is_paired = ARENA_NEW(&estimator.arena, bool, order->count);
    estimator.last_use = ARENA_NEW(&estimator.arena, size_t, order->count);
    estimator.ready_cycle = ARENA_NEW(&estimator.arena, unsigned, order->body->operations.count);
    if (!estimator.arena.exhausted) {
        count_blocks(&estimator);
        estimate->path_cycles = longest_path(&estimator, order->body->root, NULL);
        estimate->cycles = total_cycles(&estimator, estimate->path_cycles);
        estimate->spills = estimator.spills;
    }

    bool succeeded = !estimator.arena.exhausted;
    arena_release(&estimator.arena);
    return succeeded;
}

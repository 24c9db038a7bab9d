/*
 * Adds the edges that make every topological order of a block mean what the block did.
 *
 * Three kinds of node divide a block, each stronger than the one before: no access crosses a
 * *divider*, nothing that may trap or round crosses an *effect*, and nothing crosses a *wall*.
 * Between dividers, accesses are compared in pairs. A full window ends in a divider too, which
 * keeps the work linear.
 */
#include "ir/effects.h"
#include "ise/lift/lifter.h"

#include <string.h>

enum {
    WINDOW_ACCESSES = 256,
    WORD_BITS = 64,
};

static const uint32_t nowhere = UINT32_MAX;

enum mobility {
    MOBILITY_FREE,
    MOBILITY_GUARDED, /* It may trap, so it does not rise above an effect. */
    MOBILITY_BOUND,   /* It may also depend on the floating-point state, so it does not sink. */
    MOBILITY_ACCESS,
    MOBILITY_DIVIDER,
    MOBILITY_EFFECT,
    MOBILITY_WALL,
};

struct recent_access {
    uint32_t position;
    struct access access;
    uint64_t ancestors[WINDOW_ACCESSES / WORD_BITS]; /* Those of the window that it follows. */
};

struct orderer {
    struct lifter *lifter;
    struct flow_node *nodes;
    bool *has_successor;
    VECTOR(uint32_t) edges; /* Of the node in hand. */

    uint32_t divider, effect, wall; /* The latest that is at least so strong, or `nowhere`. */
    VECTOR(struct recent_access) window;
    VECTOR(uint32_t) bound; /* Since the latest effect. */
};

/* Nothing may come between these and the start or the end of their block, or they return twice. */
static bool is_wall(const struct ir_module *ir, LLVMValueRef instruction)
{
    static const char deoptimize[] = "llvm.experimental.deoptimize";

    if (!LLVMIsACallInst(instruction)) {
        return LLVMIsATerminatorInst(instruction) || LLVMIsALandingPadInst(instruction) ||
               LLVMIsAFuncletPadInst(instruction);
    }
    size_t length;
    const char *callee = LLVMGetValueName2(LLVMGetCalledValue(instruction), &length);
    return LLVMGetTailCallKind(instruction) == LLVMTailCallKindMustTail ||
           call_has(ir, instruction, ATTRIBUTE_RETURNS_TWICE) ||
           (length >= strlen(deoptimize) && memcmp(callee, deoptimize, strlen(deoptimize)) == 0);
}

static bool handles_floats(LLVMValueRef operation)
{
    return ir_is_float_or_double(LLVMTypeOf(operation)) ||
           ir_is_float_or_double(LLVMTypeOf(LLVMGetOperand(operation, 0)));
}

static enum mobility mobility_of(const struct ir_module *ir, const struct flow_node *node)
{
    LLVMValueRef instruction = node->value;
    if (node->role == ROLE_OPERATION) {
        if (handles_floats(instruction)) {
            return MOBILITY_BOUND;
        }
        return is_integer_division(instruction) ? MOBILITY_GUARDED : MOBILITY_FREE;
    }
    if (is_wall(ir, instruction)) {
        return MOBILITY_WALL;
    }
    if (LLVMIsADbgInfoIntrinsic(instruction)) {
        return MOBILITY_FREE;
    }
    if (effects_is_computation(ir, instruction)) {
        return MOBILITY_BOUND;
    }

    struct access access;
    if (access_describe(ir, instruction, &access) && access_is_plain(&access)) {
        return MOBILITY_ACCESS;
    }
    bool is_quiet = LLVMIsAAllocaInst(instruction) || lift_is_marker(ir, instruction);
    return is_quiet ? MOBILITY_DIVIDER : MOBILITY_EFFECT;
}

/* A failure stays on the scratch arena. */
static void follow(struct orderer *self, uint32_t earlier)
{
    if (earlier != nowhere) {
        (void)VECTOR_PUSH(&self->lifter->scratch, &self->edges, earlier);
    }
}

/* Types let a load rise above a store. A later store may be giving the memory a new type. */
static bool conflict(struct orderer *self, const struct access *earlier, const struct access *later)
{
    if (earlier->effect == CAIF_MOD_REF_READ && later->effect == CAIF_MOD_REF_READ) {
        return false;
    }
    struct location first = location_of(earlier);
    struct location second = location_of(later);
    second.may_change_type = later->effect != CAIF_MOD_REF_READ;
    return alias_query(&self->lifter->alias, &first, &second) != CAIF_ALIAS_NO;
}

static void order_access(struct orderer *self, uint32_t position)
{
    struct recent_access latest = {.position = position};
    access_describe(self->lifter->ir, self->nodes[position].value, &latest.access);

    for (size_t index = self->window.count; index-- > 0;) {
        const struct recent_access *earlier = &self->window.items[index];
        bool is_implied = latest.ancestors[index / WORD_BITS] >> index % WORD_BITS & 1;
        if (!is_implied && conflict(self, &earlier->access, &latest.access)) {
            follow(self, earlier->position);
            for (size_t word = 0; word < COUNT_OF(latest.ancestors); word++) {
                latest.ancestors[word] |= earlier->ancestors[word];
            }
        }
    }
    if (self->edges.count == 0) {
        follow(self, self->divider);
    }
    latest.ancestors[self->window.count / WORD_BITS] |= UINT64_C(1)
                                                        << self->window.count % WORD_BITS;
    (void)VECTOR_PUSH(&self->lifter->scratch, &self->window, latest);
}

static void order_divider(struct orderer *self, uint32_t position)
{
    if (self->window.count == 0) {
        follow(self, self->divider);
    }
    for (size_t index = 0; index < self->window.count; index++) {
        follow(self, self->window.items[index].position);
    }
    self->window.count = 0;
    self->divider = position;
}

static void order_effect(struct orderer *self, uint32_t position)
{
    order_divider(self, position);
    for (size_t index = 0; index < self->bound.count; index++) {
        follow(self, self->bound.items[index]);
    }
    self->bound.count = 0;
    self->effect = position;
}

static bool is_instruction(const struct flow_node *node)
{
    return node->role == ROLE_OPERATION || node->role == ROLE_FIXED;
}

/* Whatever has a successor reaches one of those that have none. */
static void order_wall(struct orderer *self, uint32_t position)
{
    for (uint32_t earlier = self->wall == nowhere ? 0 : self->wall; earlier < position; earlier++) {
        if (is_instruction(&self->nodes[earlier]) && !self->has_successor[earlier]) {
            follow(self, earlier);
        }
    }
    self->window.count = 0;
    self->bound.count = 0;
    self->wall = self->effect = self->divider = position;
}

static void find_edges(struct orderer *self, uint32_t position)
{
    switch (mobility_of(self->lifter->ir, &self->nodes[position])) {
    case MOBILITY_FREE:
        follow(self, self->wall);
        break;
    case MOBILITY_GUARDED:
        follow(self, self->effect);
        break;
    case MOBILITY_BOUND:
        follow(self, self->effect);
        (void)VECTOR_PUSH(&self->lifter->scratch, &self->bound, position);
        break;
    case MOBILITY_ACCESS:
        (self->window.count < WINDOW_ACCESSES ? order_access : order_divider)(self, position);
        break;
    case MOBILITY_DIVIDER:
        order_divider(self, position);
        break;
    case MOBILITY_EFFECT:
        order_effect(self, position);
        break;
    case MOBILITY_WALL:
        order_wall(self, position);
        break;
    }
}

static bool order_node(struct orderer *self, uint32_t position)
{
    struct flow_node *node = &self->nodes[position];
    for (uint32_t index = 0; index < node->operands.count; index++) {
        self->has_successor[node->operands.items[index]] = true;
    }

    self->edges.count = 0;
    find_edges(self, position);
    if (self->edges.count == 0) {
        return true;
    }

    node->follows.items = ARENA_NEW(self->lifter->arena, uint32_t, self->edges.count);
    for (size_t index = 0; node->follows.items && index < self->edges.count; index++) {
        node->follows.items[node->follows.count++] = self->edges.items[index];
        self->has_successor[self->edges.items[index]] = true;
    }
    return node->follows.items != NULL;
}

bool lift_order(struct lifter *lifter, struct flow_block *block)
{
    struct orderer self = {
        .lifter = lifter,
        .nodes = block->nodes,
        .has_successor = ARENA_NEW(&lifter->scratch, bool, block->node_count),
        .divider = nowhere,
        .effect = nowhere,
        .wall = nowhere,
    };
    bool succeeded = self.has_successor != NULL;
    for (uint32_t position = 0; succeeded && position < block->node_count; position++) {
        succeeded = !is_instruction(&block->nodes[position]) || order_node(&self, position);
    }
    return succeeded && !lifter->scratch.exhausted;
}

#include "fuse/loop/jam_body.h"

#include "fuse/loop/jam_needs.h"
#include "fuse/loop/jam_shape.h"
#include "ir/effects.h"
#include "ir/walk.h"

static struct arena *arena_of(struct jam_body *body)
{
    return &body->dependences.arena;
}

static const struct cfg_node *node_of(const struct jam_body *body, LLVMBasicBlockRef block)
{
    return cfg_node_of(&body->dependences.nest.loops->cfg, block);
}

struct jam_operation *jam_operation_of(const struct jam_body *body, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) ? map_find(&body->by_value, pointer_key(value)) : NULL;
}

struct jam_block *jam_block_of(const struct jam_body *body, LLVMBasicBlockRef block)
{
    return map_find(&body->by_value, pointer_key(block));
}

static struct jam_operation *terminator_of(const struct jam_body *body, LLVMBasicBlockRef block)
{
    return jam_operation_of(body, LLVMGetBasicBlockTerminator(block));
}

/* The list of operations */

/* Assumptions and declarations of scopes are only facts, which the jammed loop does without. */
static bool is_left_out(const struct ir_module *ir, LLVMValueRef instruction)
{
    enum intrinsic intrinsic = ir_intrinsic(ir, instruction);
    return intrinsic == INTRINSIC_ASSUME || intrinsic == INTRINSIC_SCOPE_DECLARATION ||
           LLVMIsADbgInfoIntrinsic(instruction);
}

static bool list_operation(struct jam_body *body, struct jam_block *block, LLVMValueRef instruction)
{
    struct jam_operation *operation = ARENA_NEW(arena_of(body), struct jam_operation, 1);
    if (!operation) {
        return false;
    }
    *operation = (struct jam_operation){
        .instruction = instruction, .block = block, .index = body->operations.count};
    return VECTOR_PUSH(arena_of(body), &body->operations, operation) &&
           map_put(arena_of(body), &body->by_value, pointer_key(instruction), operation);
}

static bool list_block(struct jam_body *body, LLVMBasicBlockRef original)
{
    struct jam_block *block = ARENA_NEW(arena_of(body), struct jam_block, 1);
    if (!block) {
        return false;
    }
    *block = (struct jam_block){
        .original = original,
        .loop = loops_around(body->dependences.nest.loops, original),
        .index = body->blocks.count,
        .first = body->operations.count,
    };
    FOR_EACH_INSTRUCTION (instruction, original) {
        if (!is_left_out(body->ir, instruction) && !list_operation(body, block, instruction)) {
            return false;
        }
    }
    block->end = body->operations.count;
    return VECTOR_PUSH(arena_of(body), &body->blocks, block) &&
           map_put(arena_of(body), &body->by_value, pointer_key(original), block);
}

static bool list_body(struct jam_body *body)
{
    for (size_t index = 0; index < body->root->blocks.count; index++) {
        if (!list_block(body, body->root->blocks.items[index])) {
            return false;
        }
    }
    for (size_t index = 0; index < body->dependences.references.count; index++) {
        const struct reference *reference = body->dependences.references.items[index];
        jam_operation_of(body, reference->access.instruction)->reference = reference;
    }
    body->split = terminator_of(body, body->root->latch);
    return true;
}

/* The serial part */

static bool is_after_split(const struct jam_body *body, const struct jam_operation *operation)
{
    const struct jam_operation *split = body->split;
    return operation->block == split->block
               ? operation->index >= split->index
               : cfg_dominates(node_of(body, split->block->original),
                               node_of(body, operation->block->original));
}

/* Moves the split up until it precedes `operation`. Every iteration passes it exactly once. */
static void serialize(struct jam_body *body, const struct jam_operation *operation)
{
    while (!is_after_split(body, operation)) {
        const struct jam_block *block = body->split->block;
        if (block == operation->block) {
            body->split = operation;
            return;
        }
        do {
            block = jam_block_of(body, node_of(body, block->original)->dominator->block);
        } while (block->loop != body->root);
        body->split = terminator_of(body, block->original);
    }
}

/* A phi reads its operand at the end of the block that the operand comes from. */
static void serialize_reader(struct jam_body *body, const struct jam_operation *reader,
                             LLVMValueRef value)
{
    LLVMValueRef phi = LLVMIsAPHINode(reader->instruction);
    if (!phi) {
        serialize(body, reader);
        return;
    }
    for (unsigned index = 0; index < LLVMCountIncoming(phi); index++) {
        const struct jam_operation *end = terminator_of(body, LLVMGetIncomingBlock(phi, index));
        if (end && LLVMGetIncomingValue(phi, index) == value) {
            serialize(body, end);
        }
    }
}

static bool find_evolution(struct jam_body *body, LLVMValueRef value, LLVMBasicBlockRef block,
                           struct evolution *evolution)
{
    struct nest *nest = &body->dependences.nest;
    if (ir_is_pointer(value)) {
        return evolution_of_pointer(nest, value, block, evolution);
    }
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind &&
           integer_width(value) <= 64 &&
           evolution_of_integer(nest, value, READ_MODULAR, block, evolution);
}

/* A lane's induction follows from lane 0's. Any other phi must wait for the lane before. */
static void classify_root_phi(struct jam_body *body, struct jam_operation *phi)
{
    struct evolution *evolution = ARENA_NEW(arena_of(body), struct evolution, 1);
    if (evolution && find_evolution(body, phi->instruction, body->root->header, evolution)) {
        phi->stride = &evolution->strides[0];
        return;
    }
    FOR_EACH_USE (use, phi->instruction) {
        const struct jam_operation *reader = jam_operation_of(body, LLVMGetUser(use));
        if (reader) {
            serialize_reader(body, reader, phi->instruction);
        }
    }
}

/* What varies */

static bool stays_in_bounds(LLVMValueRef value)
{
    return LLVMIsAGetElementPtrInst(value) && LLVMIsInBounds(value);
}

/*
 * As `p != end` has, where both are a row further on in the next lane. The distance also decides
 * `p < end`, if both point into one object and so cannot have wrapped.
 */
static bool has_one_outcome(struct jam_body *body, const struct jam_operation *operation)
{
    LLVMValueRef test = LLVMIsAICmpInst(operation->instruction);
    struct evolution left;
    struct evolution right;
    if (!test ||
        !find_evolution(body, LLVMGetOperand(test, 0), operation->block->original, &left) ||
        !find_evolution(body, LLVMGetOperand(test, 1), operation->block->original, &right) ||
        !polynomial_equal(&left.strides[0], &right.strides[0])) {
        return false;
    }
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    return predicate == LLVMIntEQ || predicate == LLVMIntNE ||
           (left.base == right.base && stays_in_bounds(LLVMGetOperand(test, 0)) &&
            stays_in_bounds(LLVMGetOperand(test, 1)));
}

static void mark_varying(struct jam_body *body, struct jam_operation *operation)
{
    if (!operation || operation->is_varying || has_one_outcome(body, operation)) {
        return;
    }
    operation->is_varying = true;
    if (LLVMIsATerminatorInst(operation->instruction)) {
        serialize(body, operation);
    }
    FOR_EACH_USE (use, operation->instruction) {
        mark_varying(body, jam_operation_of(body, LLVMGetUser(use)));
    }
}

static void follow_values(struct jam_body *body)
{
    for (size_t index = 0; index < body->operations.count; index++) {
        struct jam_operation *operation = body->operations.items[index];
        if (jam_is_root_phi(body, operation)) {
            classify_root_phi(body, operation);
            mark_varying(body, operation);
        } else if (LLVMIsAStoreInst(operation->instruction)) {
            mark_varying(body, operation);
        }
    }
}

/* Dependences through memory */

/* As `expf` and `tanhf` do. */
static bool only_sets_errno(const struct ir_module *ir, LLVMValueRef instruction)
{
    if (!LLVMIsACallInst(instruction) || call_may_not_return(ir, instruction) ||
        call_is_barrier(ir, instruction)) {
        return false;
    }
    struct memory_effects effects = call_memory_effects(ir, instruction);
    return (effects.arguments | effects.hidden | effects.beyond_errno) == CAIF_MOD_REF_NONE;
}

static bool may_be_errno(const struct access *access)
{
    return !ir_is_float_or_double(access->type);
}

bool jam_has_no_effect(const struct ir_module *ir, LLVMValueRef instruction)
{
    return LLVMIsAPHINode(instruction) || LLVMIsATerminatorInst(instruction) ||
           effects_is_computation(ir, instruction);
}

/* Keeps in order all that may touch `errno`. False if the loop has any other unknown effect. */
static bool respect_calls(struct jam_body *body)
{
    for (size_t index = 0; index < body->operations.count; index++) {
        const struct jam_operation *operation = body->operations.items[index];
        LLVMValueRef instruction = operation->instruction;
        bool is_harmless = operation->reference ? !may_be_errno(&operation->reference->access)
                                                : jam_has_no_effect(body->ir, instruction);
        if (is_harmless) {
            continue;
        }
        if (!operation->reference && !only_sets_errno(body->ir, instruction)) {
            return false;
        }
        serialize(body, operation);
    }
    return true;
}

static void link_access(struct jam_body *body, struct jam_operation *access)
{
    access->is_linked = true;
    access->block->has_links = true;
    mark_varying(body, access);
}

/* Gives up lanes, if that avoids a dependence. */
static enum dependence dependence_of(struct jam_body *body, struct reference_pair pair)
{
    for (unsigned lanes = body->most_lanes; lanes >= 2; lanes--) {
        enum dependence dependence =
            dependence_between(&body->dependences, pair.first, pair.second, lanes);
        if (dependence != DEPENDENCE_POSSIBLE) {
            body->most_lanes = lanes;
            return dependence;
        }
    }
    return DEPENDENCE_POSSIBLE;
}

static bool respect_dependence(struct jam_body *body, struct reference_pair pair)
{
    struct jam_operation *first = jam_operation_of(body, pair.first->access.instruction);
    struct jam_operation *second = jam_operation_of(body, pair.second->access.instruction);
    bool writes = LLVMIsAStoreInst(first->instruction) || LLVMIsAStoreInst(second->instruction);
    if (!writes || (is_after_split(body, first) && is_after_split(body, second))) {
        return true;
    }

    enum dependence dependence = dependence_of(body, pair);
    if (dependence == DEPENDENCE_CHECKABLE) {
        return VECTOR_PUSH(arena_of(body), &body->unknown, pair);
    }
    if (dependence == DEPENDENCE_ALIGNED && first->block == second->block &&
        first->block->loop != body->root) {
        link_access(body, first);
        link_access(body, second);
    } else if (dependence != DEPENDENCE_NONE) {
        serialize(body, first);
        serialize(body, second);
    }
    return true;
}

static bool respect_dependences(struct jam_body *body)
{
    struct reference *const *references = body->dependences.references.items;
    size_t count = body->dependences.references.count;
    for (size_t first = 0; first < count; first++) {
        for (size_t second = first; second < count; second++) {
            if (!respect_dependence(
                    body, (struct reference_pair){references[first], references[second]})) {
                return false;
            }
        }
    }
    return true;
}

/* The verdict */

static void mark_serial_part(const struct jam_body *body)
{
    for (size_t index = 0; index < body->operations.count; index++) {
        struct jam_operation *operation = body->operations.items[index];
        operation->is_serial = is_after_split(body, operation);
    }
}

/* Whether the lanes would share an inner loop, or if there is none, several loads. */
static bool has_lockstep_work(const struct jam_body *body)
{
    size_t loads = 0;
    for (size_t index = 0; index < body->operations.count; index++) {
        const struct jam_operation *operation = body->operations.items[index];
        if (!is_after_split(body, operation)) {
            loads += LLVMIsALoadInst(operation->instruction) != NULL;
            if (operation->block->loop != body->root) {
                return true;
            }
        }
    }
    return body->root->children.count == 0 && loads >= 2;
}

caif_reason jam_body_open(struct jam_body *body, struct alias_analysis *alias,
                          const struct loops *loops, const struct loop *root)
{
    *body = (struct jam_body){.ir = &alias->ir, .root = root, .most_lanes = JAM_MOST_LANES};
    caif_reason reason = jam_shape_refusal(body);
    if (reason != CAIF_REASON_NONE) {
        return reason;
    }
    if (!dependences_open_unwrapped(&body->dependences, alias, loops, root) || !list_body(body)) {
        return CAIF_REASON_LOOP_TOO_LARGE;
    }

    if (body->dependences.has_other_effects && (!respect_calls(body) || !has_lockstep_work(body))) {
        return CAIF_REASON_LOOP_EFFECTS;
    }
    follow_values(body);
    if (!has_lockstep_work(body)) {
        return CAIF_REASON_LOOP_DIVERGES;
    }
    if (!respect_dependences(body) || !has_lockstep_work(body)) {
        return CAIF_REASON_LOOP_DEPENDENCE;
    }
    mark_serial_part(body);
    jam_find_needs(body);
    return jam_body_exhausted(body) ? CAIF_REASON_LOOP_TOO_LARGE : CAIF_REASON_NONE;
}

void jam_body_close(struct jam_body *body)
{
    dependences_close(&body->dependences);
}

bool jam_body_exhausted(const struct jam_body *body)
{
    return dependences_exhausted(&body->dependences);
}

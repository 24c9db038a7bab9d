/*
 * The search runs backwards from a load, down into callees that may write its slot and up into
 * callers when all are known. A store to the same base and offset is a strong update, which ends a
 * path; any other store that may overlap is a weak one. Since the slot is named by a value and not
 * by an object, this works for the heap and in recursive functions too.
 *
 * Another thread or a signal handler can only get a store in where the program synchronizes, and a
 * longjmp where it called setjmp. The search fails at either, and then the load stays as it is.
 */
#include "alias/points/flow.h"

#include "alias/points/offsets.h"
#include "ir/access.h"
#include "ir/walk.h"

/* The limits of the search for one load. */
enum {
    MOST_STEPS = 512,
    MOST_SOURCES = 16,
    MOST_BLOCKS = 48, /* In each function. */
    DEEPEST_CALL = 4,
};

struct search {
    struct constraints *constraints;
    const struct solution *solution;
    const struct summaries *summaries;
    struct sets *sets;

    set_id targets; /* Of the load's pointer. */
    unsigned step_count;
    unsigned source_count;
    node_id sources[MOST_SOURCES];
};

/* The memory that the load reads, in terms of one function's values. */
struct slot {
    LLVMValueRef base;
    int64_t offset_bytes;
};

/* The part of the search that runs in one activation of a function. */
struct frame {
    struct slot slot;
    unsigned depth;
    bool reaches_entry;
    unsigned block_count;
    LLVMBasicBlockRef blocks[MOST_BLOCKS]; /* Those met at their ends. It is the work list too. */
};

/* What an instruction does to a path. */
enum passage {
    PASSAGE_OPEN,
    PASSAGE_ENDED,
    PASSAGE_FAILED,
};

static bool search_blocks(struct search *search, struct frame *frame);

static bool count_step(struct search *search)
{
    return ++search->step_count <= MOST_STEPS;
}

static set_id targets_of(const struct search *search, LLVMValueRef pointer)
{
    return search->solution->targets[constraints_node(search->constraints, pointer)];
}

/* A pointer as a base and a constant; at worst, as itself. */
static struct slot slot_of(const struct search *search, LLVMValueRef pointer)
{
    struct slot slot = {pointer, 0};
    if (is_plain_pointer(pointer)) {
        struct displacement origin = offsets_from_base(search->constraints->ir, pointer);
        slot =
            span_is_exact(origin.offsets) ? (struct slot){origin.base, origin.offsets.low} : slot;
    }
    return slot;
}

static bool add_block(struct frame *frame, LLVMBasicBlockRef block)
{
    for (unsigned index = 0; index < frame->block_count; index++) {
        if (frame->blocks[index] == block) {
            return true;
        }
    }
    if (frame->block_count == MOST_BLOCKS) {
        return false;
    }
    frame->blocks[frame->block_count++] = block;
    return true;
}

static enum passage add_source(struct search *search, const struct access *store, bool is_strong)
{
    LLVMValueRef value = LLVMGetOperand(store->instruction, 0);
    if (search->source_count == MOST_SOURCES || !is_plain_pointer(value)) {
        return PASSAGE_FAILED;
    }
    search->sources[search->source_count++] = constraints_node(search->constraints, value);
    return is_strong ? PASSAGE_ENDED : PASSAGE_OPEN;
}

static enum passage pass_store(struct search *search, struct slot slot, const struct access *store)
{
    uint64_t slot_bytes = search->constraints->pointer_bytes;
    struct slot stored = slot_of(search, store->pointer);
    if (stored.base != slot.base) {
        bool may_overlap =
            sets_overlap(search->sets, search->solution->has_escaped, search->targets, slot_bytes,
                         targets_of(search, store->pointer), store->size_bytes);
        return may_overlap ? add_source(search, store, false) : PASSAGE_OPEN;
    }

    if (stored.offset_bytes == slot.offset_bytes) {
        return add_source(search, store, true);
    }
    return extents_overlap(extent_of(span_at(slot.offset_bytes), slot_bytes),
                           extent_of(span_at(stored.offset_bytes), store->size_bytes))
               ? PASSAGE_FAILED
               : PASSAGE_OPEN;
}

/* The function that a plain call names, if its body is final and its type is the call's. */
static LLVMValueRef callee_of(const struct search *search, LLVMValueRef call)
{
    if (!LLVMIsACallInst(call) || LLVMGetNumOperandBundles(call) > 0) {
        return NULL;
    }
    uint32_t number = constraints_function(search->constraints, LLVMGetCalledValue(call));
    const struct object *callee = &search->constraints->objects.items[number];
    return callee->signature.type == LLVMGetCalledFunctionType(call) ? callee->function : NULL;
}

/* Whether a parameter leads where its argument does, and not to a copy. */
static bool is_passed_in_place(const struct search *search, LLVMValueRef parameter)
{
    return !parameter_has(search->constraints->ir, parameter, ATTRIBUTE_BYVAL);
}

/* The slot as a callee names it. It has no base if the callee cannot. */
static struct slot slot_in_callee(const struct search *search, struct slot slot, LLVMValueRef call,
                                  LLVMValueRef callee)
{
    for (unsigned index = 0; index < LLVMCountParams(callee); index++) {
        struct slot argument = slot_of(search, LLVMGetOperand(call, index));
        LLVMValueRef parameter = LLVMGetParam(callee, index);
        if (argument.base == slot.base && is_passed_in_place(search, parameter)) {
            return (struct slot){parameter, slot.offset_bytes - argument.offset_bytes};
        }
    }
    return slot.base && LLVMIsAConstant(slot.base) ? slot : (struct slot){0};
}

/* NOLINTBEGIN(misc-no-recursion): DEEPEST_CALL bounds it. */

static enum passage enter_callee(struct search *search, const struct frame *caller,
                                 LLVMValueRef call)
{
    LLVMValueRef callee = callee_of(search, call);
    if (!callee || caller->depth == DEEPEST_CALL) {
        return PASSAGE_FAILED;
    }

    struct frame frame = {slot_in_callee(search, caller->slot, call, callee),
                          .depth = caller->depth + 1};
    FOR_EACH_BLOCK (block, callee) {
        if (!count_step(search) ||
            (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)) && !add_block(&frame, block))) {
            return PASSAGE_FAILED;
        }
    }
    if (!search_blocks(search, &frame)) {
        return PASSAGE_FAILED;
    }
    return frame.reaches_entry ? PASSAGE_OPEN : PASSAGE_ENDED;
}

static enum passage pass_call(struct search *search, const struct frame *frame, LLVMValueRef call)
{
    struct summary summary =
        search->summaries->distinct.items[summaries_number(search->summaries, call)];
    caif_mod_ref effect = summary_effect(summary, search->sets, search->solution, search->targets,
                                         search->constraints->pointer_bytes);
    if ((summary.promises & PROMISE_UNSYNCHRONIZED) && !(effect & CAIF_MOD_REF_WRITE)) {
        return PASSAGE_OPEN;
    }
    return call_is_barrier(search->constraints->ir, call) ? PASSAGE_FAILED
                                                          : enter_callee(search, frame, call);
}

static enum passage pass(struct search *search, const struct frame *frame, LLVMValueRef instruction)
{
    const struct ir_module *ir = search->constraints->ir;
    struct access access;

    /* Before its definition, the base named other memory. */
    if (instruction == frame->slot.base || !count_step(search)) {
        return PASSAGE_FAILED;
    }
    if (effects_is_call(instruction)) {
        return pass_call(search, frame, instruction);
    }
    if (access_describe(ir, instruction, &access) && access_is_plain(&access)) {
        return access.effect == CAIF_MOD_REF_READ ? PASSAGE_OPEN
                                                  : pass_store(search, frame->slot, &access);
    }
    return effects_is_inert(ir, instruction) ? PASSAGE_OPEN : PASSAGE_FAILED;
}

static bool add_predecessors(struct search *search, struct frame *frame, LLVMBasicBlockRef block)
{
    frame->reaches_entry |= !LLVMGetPreviousBasicBlock(block);
    FOR_EACH_USE (use, LLVMBasicBlockAsValue(block)) {
        LLVMValueRef branch = LLVMIsAInstruction(LLVMGetUser(use));
        if (!count_step(search) ||
            (branch && !add_block(frame, LLVMGetInstructionParent(branch)))) {
            return false;
        }
    }
    return true;
}

/* Follows a path from `last`, which may be NULL, to the top of its block. False if that fails. */
static bool search_block(struct search *search, struct frame *frame, LLVMBasicBlockRef block,
                         LLVMValueRef last)
{
    for (; last; last = LLVMGetPreviousInstruction(last)) {
        enum passage passage = pass(search, frame, last);
        if (passage != PASSAGE_OPEN) {
            return passage == PASSAGE_ENDED;
        }
    }
    return add_predecessors(search, frame, block);
}

static bool search_blocks(struct search *search, struct frame *frame)
{
    for (unsigned index = 0; index < frame->block_count; index++) {
        LLVMBasicBlockRef block = frame->blocks[index];
        if (!search_block(search, frame, block, LLVMGetBasicBlockTerminator(block))) {
            return false;
        }
    }
    return true;
}

/* The slot as the caller names it. It has no base if the caller cannot. */
static struct slot slot_in_caller(const struct search *search, struct slot slot, LLVMValueRef call,
                                  LLVMValueRef callee)
{
    for (unsigned index = 0; index < LLVMCountParams(callee); index++) {
        if (LLVMGetParam(callee, index) == slot.base && is_passed_in_place(search, slot.base)) {
            struct slot argument = slot_of(search, LLVMGetOperand(call, index));
            return (struct slot){argument.base, argument.offset_bytes + slot.offset_bytes};
        }
    }
    return LLVMIsAConstant(slot.base) ? slot : (struct slot){0};
}

/* Finds every store that can reach the place just before an instruction. False if it cannot. */
static bool search_before(struct search *search, LLVMValueRef instruction, struct slot slot,
                          unsigned depth)
{
    struct frame frame = {slot, .depth = depth};
    if (!slot.base ||
        !search_block(search, &frame, LLVMGetInstructionParent(instruction),
                      LLVMGetPreviousInstruction(instruction)) ||
        !search_blocks(search, &frame)) {
        return false;
    }
    if (!frame.reaches_entry) {
        return true;
    }

    LLVMValueRef function = ir_function_of(instruction);
    uint32_t object = constraints_function(search->constraints, function);
    if (search->solution->has_escaped[object] || depth == DEEPEST_CALL) {
        return false;
    }
    FOR_EACH_USE (use, function) {
        LLVMValueRef call = LLVMGetUser(use);
        bool is_direct = callee_of(search, call) == function &&
                         LLVMGetOperandUse(call, LLVMGetNumOperands(call) - 1) == use;
        if (!is_direct || !count_step(search) ||
            !search_before(search, call, slot_in_caller(search, slot, call, function), depth + 1)) {
            return false;
        }
    }
    return true;
}

/* NOLINTEND(misc-no-recursion) */

static bool is_worth_searching(const struct search *search, LLVMValueRef load)
{
    const struct set *loaded = sets_get(search->sets, targets_of(search, load));
    return loaded->count > 1 || (loaded->count == 1 && !span_is_exact(loaded->targets[0].span));
}

static bool find_sources(struct search *search, LLVMValueRef load)
{
    struct access access;
    if (!LLVMIsALoadInst(load) || !is_plain_pointer(load) || !is_worth_searching(search, load) ||
        !access_describe(search->constraints->ir, load, &access) || !access_is_plain(&access)) {
        return false;
    }

    search->targets = targets_of(search, access.pointer);
    search->step_count = 0;
    search->source_count = 0;
    bool has_all = search_before(search, load, slot_of(search, access.pointer), 0);
    budget_spend(search->sets->budget, search->step_count);
    return has_all;
}

static void refine_function(struct search *search, LLVMValueRef function, bool *is_replaced)
{
    struct constraints *constraints = search->constraints;
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (load, block) {
            if (budget_is_spent(search->sets->budget) || !find_sources(search, load)) {
                continue;
            }
            node_id node = constraints_node(constraints, load);
            is_replaced[node] = true;
            for (unsigned index = 0; index < search->source_count; index++) {
                struct constraint copy = {CONSTRAINT_COPY, search->sources[index], .value = node};
                (void)VECTOR_PUSH(&constraints->arena, &constraints->all, copy);
            }
        }
    }
}

enum outcome flow_refine(struct constraints *constraints, const struct solution *solution,
                         const struct summaries *summaries, struct sets *sets, bool *has_changed)
{
    bool *is_replaced = ARENA_NEW(&constraints->arena, bool, constraints->node_count);
    if (!is_replaced) {
        return OUTCOME_OUT_OF_MEMORY;
    }

    struct search search = {constraints, solution, summaries, .sets = sets};
    FOR_EACH_FUNCTION (function, constraints->ir->module) {
        refine_function(&search, function, is_replaced);
    }

    for (size_t index = 0; index < constraints->all.count; index++) {
        struct constraint *constraint = &constraints->all.items[index];
        if (constraint->kind == CONSTRAINT_LOAD && is_replaced[constraint->value]) {
            constraint->kind = CONSTRAINT_WITHDRAWN;
            *has_changed = true;
        }
    }
    return outcome_so_far(sets, &constraints->arena);
}

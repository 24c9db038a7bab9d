#include "fuse/loop/slots.h"

#include <stdlib.h>
#include <string.h>

#include "fuse/fusible.h"
#include "fuse/pairs.h"
#include "ir/counter.h"
#include "ir/effects.h"
#include "ir/walk.h"

enum {
    MOST_PLACES = 256, /* Of one stream in one round. Beyond it, nothing is taken to pair. */
    ISSUE_WIDTH = 5,
    MULTIPLY_CYCLES = 3, /* And a load's. */
    DEEPEST_CHAIN = 6,
    LIBRARY_CALL_INSTRUCTIONS = 10,
};

struct tally {
    const struct ir_module *ir;
    const struct loop *loop;
    struct arena *arena;
    struct map affine;  /* The accesses whose addresses the back end gets by steps. */
    struct map working; /* The instructions that serve more than those addresses and the exit. */
};

static bool is_working_use(const struct tally *tally, LLVMUseRef use)
{
    LLVMValueRef user = LLVMGetUser(use);
    if (!loop_defines(tally->loop, user) ||
        user == LLVMGetBasicBlockTerminator(tally->loop->latch)) {
        return false;
    }
    if (LLVMIsAPHINode(user) && LLVMGetInstructionParent(user) == tally->loop->header) {
        return counter_step(tally->ir, tally->loop, user) == 0;
    }
    if (map_find(&tally->affine, pointer_key(user))) {
        return use != LLVMGetOperandUse(user, access_pointer_index(user));
    }
    return map_find(&tally->working, pointer_key(user)) != NULL;
}

static bool is_working(const struct tally *tally, LLVMValueRef instruction)
{
    if (!LLVMIsAPHINode(instruction) && !effects_is_computation(tally->ir, instruction)) {
        return instruction != LLVMGetBasicBlockTerminator(tally->loop->latch) &&
               !LLVMIsADbgInfoIntrinsic(instruction);
    }
    FOR_EACH_USE (use, instruction) {
        if (is_working_use(tally, use)) {
            return true;
        }
    }
    return false;
}

static bool is_barrier(const struct ir_module *ir, LLVMValueRef instruction)
{
    struct access access;
    if (access_describe(ir, instruction, &access)) {
        return !access_is_plain(&access);
    }
    return LLVMIsACallInst(instruction) &&
           (!LLVMIsAIntrinsicInst(instruction) || LLVMIsAMemIntrinsic(instruction));
}

/* Whether an intrinsic is really a call of libm. */
static bool is_transcendental(LLVMValueRef call)
{
    static const char *const prefixes[] = {"llvm.exp.", "llvm.exp2", "llvm.log", "llvm.pow",
                                           "llvm.sin",  "llvm.cos",  "llvm.tan"};

    size_t length;
    const char *name = LLVMGetValueName2(LLVMGetCalledValue(call), &length);
    for (size_t index = 0; index < COUNT_OF(prefixes); index++) {
        if (strncmp(name, prefixes[index], strlen(prefixes[index])) == 0) {
            return true;
        }
    }
    return false;
}

/* Roughly what the back end makes of an instruction. */
static unsigned machine_instructions(LLVMValueRef instruction)
{
    switch (ir_opcode(instruction)) {
    case LLVMBitCast:
    case LLVMFreeze:
    case LLVMICmp:
    case LLVMPHI:
    case LLVMTrunc:
        return 0;
    case LLVMSExt:
    case LLVMZExt:
        return !LLVMIsALoadInst(LLVMGetOperand(instruction, 0));
    case LLVMGetElementPtr:
        return ir_without_offsets(instruction) == instruction ? 2 : 0;
    case LLVMSelect:
        return 2;
    case LLVMCall:
        return is_transcendental(instruction)
                   ? LIBRARY_CALL_INSTRUCTIONS
                   : LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMVoidTypeKind;
    default:
        return 1;
    }
}

static void count_instruction(struct slots *slots, const struct tally *tally,
                              LLVMValueRef instruction)
{
    unsigned count = machine_instructions(instruction);
    slots->instructions += count;
    slots->has_barrier |= is_barrier(tally->ir, instruction);

    bool is_integer = LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMIntegerTypeKind;
    slots->integer_loads += is_integer && LLVMIsALoadInst(instruction);
    if (LLVMIsAPHINode(instruction) &&
        LLVMGetInstructionParent(instruction) == tally->loop->header) {
        bool is_counter = counter_step(tally->ir, tally->loop, instruction) != 0;
        slots->steps += is_counter;
        slots->carries_integer |= is_integer && !is_counter;
    }
}

/* Going backwards meets users first. */
static bool count_instructions(struct slots *slots, struct tally *tally)
{
    for (size_t index = tally->loop->blocks.count; index-- > 0;) {
        for (LLVMValueRef instruction = LLVMGetLastInstruction(tally->loop->blocks.items[index]);
             instruction; instruction = LLVMGetPreviousInstruction(instruction)) {
            if (!is_working(tally, instruction)) {
                continue;
            }
            count_instruction(slots, tally, instruction);
            if (!map_put(tally->arena, &tally->working, pointer_key(instruction), instruction)) {
                return false;
            }
        }
    }
    return true;
}

/* The cycles from a phi to a value that is computed from it; negative for any other value. */
static int cycles_from(const struct loop *loop, LLVMValueRef phi, LLVMValueRef value, int depth)
{
    if (value == phi) {
        return 0;
    }
    if (depth == DEEPEST_CHAIN || !loop_defines(loop, value) || LLVMIsAPHINode(value)) {
        return -1;
    }

    int longest = -1;
    for (int index = 0; index < LLVMGetNumOperands(value) && index < 2; index++) {
        int cycles = cycles_from(loop, phi, LLVMGetOperand(value, index), depth + 1);
        longest = cycles > longest ? cycles : longest;
    }
    bool is_slow = ir_opcode(value) == LLVMMul || LLVMIsALoadInst(value);
    return longest < 0 ? -1 : longest + (is_slow ? MULTIPLY_CYCLES : !LLVMIsACastInst(value));
}

/* A sum in floating point is left out: its loop is often short, and overlaps its next visit. */
static void find_chain(struct slots *slots, const struct loop *loop)
{
    FOR_EACH_PHI (phi, loop->header) {
        int cycles = cycles_from(loop, phi, loop_next_value(loop, phi), 0);
        if (cycles > 1 && !ir_is_float_or_double(LLVMTypeOf(phi))) {
            slots->chain = max_u64(slots->chain, (uint64_t)cycles * ISSUE_WIDTH);
        }
    }
}

/* Types tell different arrays apart for the planner, though not for the dependence test. */
static bool may_conflict(struct dependences *dependences, const struct reference *first,
                         const struct reference *second)
{
    if (dependence_between(dependences, first, second, 2) == DEPENDENCE_NONE ||
        (ir_metadata(&dependences->alias->ir, first->access.instruction, METADATA_IN_PLACE) &&
         ir_metadata(&dependences->alias->ir, second->access.instruction, METADATA_IN_PLACE))) {
        return false;
    }
    struct location from = location_of(&first->access);
    struct location to = location_of(&second->access);
    return dependence_move_together(first, second) ||
           alias_query(dependences->alias, &from, &to) != CAIF_ALIAS_NO;
}

static bool is_free_to_move(struct dependences *dependences, const struct reference *reference)
{
    for (size_t index = 0; index < dependences->references.count; index++) {
        if (may_conflict(dependences, reference, dependences->references.items[index])) {
            return false;
        }
    }
    return true;
}

/* Only a body of one block puts successive iterations in one block. */
static void find_pairable(struct slots *slots, struct dependences *dependences)
{
    if (dependences->has_other_effects || dependences->nest.root->blocks.count > 1) {
        return;
    }
    for (size_t index = 0; index < slots->streams->count; index++) {
        const struct stream *stream = &slots->streams->items[index];
        bool *may_pair = slots->may_pair[index];
        may_pair[false] = may_pair[true] = true;
        for (size_t number = 0; number < stream->members.count; number++) {
            const struct reference *reference = stream->members.items[number].reference;
            bool *verdict = &may_pair[reference_writes(reference)];
            *verdict = *verdict && is_free_to_move(dependences, reference);
        }
    }
}

bool slots_describe(struct slots *slots, const struct job *job, struct dependences *dependences,
                    const struct streams *streams)
{
    *slots = (struct slots){.rules = &job->settings->rule_set, .streams = streams};
    struct tally tally = {job->ir, dependences->nest.root, &dependences->arena, {0}, {0}};
    for (size_t index = 0; index < dependences->references.count; index++) {
        struct reference *reference = dependences->references.items[index];
        if (reference->is_affine &&
            !map_put(tally.arena, &tally.affine, pointer_key(reference->access.instruction),
                     reference)) {
            return false;
        }
    }
    if (!count_instructions(slots, &tally)) {
        return false;
    }

    slots->steps = max_u64(1, slots->steps + streams->count);
    slots->work = slots->instructions;
    for (size_t index = 0; index < streams->count; index++) {
        slots->work -= streams->items[index].members.count;
    }
    find_chain(slots, tally.loop);
    find_pairable(slots, dependences);
    return true;
}

struct place {
    int64_t offset_bytes;
    const struct reference *reference;
};

static int compare_places(const void *left, const void *right)
{
    const struct place *first = left;
    const struct place *second = right;
    if (first->offset_bytes != second->offset_bytes) {
        return first->offset_bytes < second->offset_bytes ? -1 : 1;
    }
    return (int)first->reference->position - (int)second->reference->position;
}

static bool would_pair(const struct slots *slots, const struct place *low, const struct place *high)
{
    const struct access *head = &low->reference->access;
    const struct access *tail = &high->reference->access;
    int64_t gap_bytes = high->offset_bytes - low->offset_bytes;
    return gap_bytes >= (int64_t)head->size_bytes &&
           gap_bytes + (int64_t)tail->size_bytes <= PAIR_SPAN_BYTES &&
           is_fusible_at(slots->rules, head, tail, 0, gap_bytes);
}

/* A place that is accessed twice is accessed once when the copies have been tidied. */
static unsigned count_after_pairing(const struct slots *slots, struct place *places, size_t count)
{
    qsort(places, count, sizeof *places, compare_places);
    unsigned operations = 0;
    const struct place *single = NULL;
    for (size_t index = 0; index < count; index++) {
        if (index > 0 && places[index].offset_bytes == places[index - 1].offset_bytes) {
            continue;
        }
        bool pairs = single && would_pair(slots, single, &places[index]);
        operations += !pairs;
        single = pairs ? NULL : &places[index];
    }
    return operations;
}

unsigned slots_of_stream(const struct slots *slots, size_t stream, bool are_stores, unsigned count)
{
    if (count > 1 && !slots->may_pair[stream][are_stores]) {
        return count * slots_of_stream(slots, stream, are_stores, 1);
    }

    const struct stream *described = &slots->streams->items[stream];
    struct place places[MOST_PLACES];
    size_t place_count = 0;
    for (size_t index = 0; index < described->members.count; index++) {
        const struct member *member = &described->members.items[index];
        for (unsigned number = 0;
             number < count && reference_writes(member->reference) == are_stores; number++) {
            places[place_count++ % MOST_PLACES] = (struct place){
                member->offset_bytes + number * described->stride_bytes, member->reference};
        }
    }
    return place_count > MOST_PLACES ? place_count
                                     : count_after_pairing(slots, places, place_count);
}

unsigned slots_of_round(const struct slots *slots, unsigned count)
{
    unsigned total = count * slots->work + slots->steps + 1;
    for (size_t index = 0; index < slots->streams->count; index++) {
        total += slots_of_stream(slots, index, false, count) +
                 slots_of_stream(slots, index, true, count);
    }
    return max_u64(total, (uint64_t)count * slots->chain);
}

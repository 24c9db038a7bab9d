#include "fuse/prune.h"

#include <string.h>

#include "fuse/hoist.h"
#include "fuse/pairs.h"
#include "ir/walk.h"

struct pruner {
    struct arena arena;
    struct alias_analysis alias;
    struct hoister hoister;
    struct move move;
    struct map repeats; /* Load -> the earlier load that has its value. */
};

static bool has_no_effect(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction)) {
        return !LLVMGetVolatile(instruction) &&
               LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic;
    }
    return LLVMIsABinaryOperator(instruction) || LLVMIsAUnaryOperator(instruction) ||
           LLVMIsACastInst(instruction) || LLVMIsACmpInst(instruction) ||
           LLVMIsAGetElementPtrInst(instruction) || LLVMIsASelectInst(instruction);
}

/* Going backwards meets users before what they use, so whole chains go in one sweep. */
void prune_dead_code(const struct job *job)
{
    for (LLVMBasicBlockRef block = LLVMGetLastBasicBlock(job->function); block;
         block = LLVMGetPreviousBasicBlock(block)) {
        LLVMValueRef previous;
        for (LLVMValueRef instruction = LLVMGetLastInstruction(block); instruction;
             instruction = previous) {
            previous = LLVMGetPreviousInstruction(instruction);
            if (!LLVMGetFirstUse(instruction) && has_no_effect(instruction)) {
                LLVMInstructionEraseFromParent(instruction);
            }
        }
    }
}

struct marker {
    struct arena arena;
    struct map needed; /* Instruction -> itself. */
    VECTOR(LLVMValueRef) pending;
};

static bool is_dispensable(LLVMValueRef instruction)
{
    return has_no_effect(instruction) || LLVMIsAPHINode(instruction) ||
           LLVMIsAFreezeInst(instruction);
}

static bool mark_operands(struct marker *marker, LLVMValueRef user)
{
    bool succeeded = true;
    for (int index = 0; succeeded && index < LLVMGetNumOperands(user); index++) {
        LLVMValueRef operand = LLVMIsAInstruction(LLVMGetOperand(user, index));
        if (operand && is_dispensable(operand) &&
            !map_find(&marker->needed, pointer_key(operand))) {
            succeeded = map_put(&marker->arena, &marker->needed, pointer_key(operand), operand) &&
                        VECTOR_PUSH(&marker->arena, &marker->pending, operand);
        }
    }
    return succeeded;
}

static bool mark_needed(struct marker *marker, LLVMValueRef function)
{
    bool succeeded = true;
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            succeeded =
                succeeded && (is_dispensable(instruction) || mark_operands(marker, instruction));
        }
    }
    while (succeeded && marker->pending.count > 0) {
        succeeded = mark_operands(marker, marker->pending.items[--marker->pending.count]);
    }
    return succeeded;
}

static void sweep(const struct marker *marker, LLVMBasicBlockRef block)
{
    LLVMValueRef next;
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;
         instruction = next) {
        next = LLVMGetNextInstruction(instruction);
        if (is_dispensable(instruction) && !map_find(&marker->needed, pointer_key(instruction))) {
            LLVMReplaceAllUsesWith(instruction, LLVMGetPoison(LLVMTypeOf(instruction)));
            LLVMInstructionEraseFromParent(instruction);
        }
    }
}

bool prune_dead_cycles(const struct job *job)
{
    struct marker marker = {0};
    bool succeeded = mark_needed(&marker, job->function);
    if (succeeded) {
        FOR_EACH_BLOCK (block, job->function) {
            sweep(&marker, block);
        }
    }
    arena_release(&marker.arena);
    return succeeded;
}

bool prune_load_constrains_value(const struct ir_module *ir, LLVMValueRef load)
{
    static const char *const kinds[] = {"range", "nonnull", "align", "nofpclass"};

    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        unsigned length = (unsigned)strlen(kinds[index]);
        if (LLVMGetMetadata(load, LLVMGetMDKindIDInContext(ir->context, kinds[index], length))) {
            return true;
        }
    }
    return false;
}

/* A load that may rise to its twin reads the same value. */
static bool repeats(struct pruner *pruner, const struct candidate *candidate)
{
    const struct access *head = &candidate->head->access;
    const struct access *tail = &candidate->tail->access;
    struct hoist_request request = {
        .head = head->instruction, .tail = tail->instruction, .derives_address = true};
    return head->type == tail->type &&
           !prune_load_constrains_value(&pruner->alias.ir, head->instruction) &&
           hoist_check(&pruner->hoister, request, &pruner->move).reason == CAIF_REASON_NONE;
}

/* Only the next twin is tried: it finds the one after it in its turn. */
static bool find_repeat(struct pruner *pruner, const struct pair_scan *scan,
                        const struct scanned_access *head)
{
    struct candidate candidate = {.head = head};
    while (head->access.effect == CAIF_MOD_REF_READ && pairs_next_tail(scan, &candidate)) {
        if (candidate.distance_bytes == 0) {
            return !repeats(pruner, &candidate) ||
                   map_put(&pruner->arena, &pruner->repeats,
                           pointer_key(candidate.tail->access.instruction),
                           head->access.instruction);
        }
    }
    return true;
}

static bool find_repeats(struct pruner *pruner, LLVMBasicBlockRef block)
{
    struct arena arena = {0};
    struct pair_scan scan;
    struct pair_limits limits = {PAIR_SPAN_BYTES, PAIR_WINDOW_INSTRUCTIONS};
    bool succeeded = pairs_scan(&scan, &arena, &pruner->alias.addresses, block, limits);
    for (size_t index = 0; succeeded && index < scan.accesses.count; index++) {
        succeeded = find_repeat(pruner, &scan, &scan.accesses.items[index]);
    }
    arena_release(&arena);
    return succeeded;
}

/* Going backwards hands uses down a run of twins to the first. */
static void replace_repeats(const struct pruner *pruner, LLVMBasicBlockRef block)
{
    for (LLVMValueRef instruction = LLVMGetLastInstruction(block); instruction;
         instruction = LLVMGetPreviousInstruction(instruction)) {
        LLVMValueRef twin = map_find(&pruner->repeats, pointer_key(instruction));
        if (twin) {
            LLVMReplaceAllUsesWith(instruction, twin);
        }
    }
}

bool prune_repeated_loads(const struct job *job)
{
    struct pruner pruner = {.hoister.alias = &pruner.alias};
    alias_initialize(&pruner.alias, job->module);

    bool succeeded = true;
    FOR_EACH_BLOCK (block, job->function) {
        succeeded = succeeded && find_repeats(&pruner, block);
    }
    FOR_EACH_BLOCK (block, job->function) {
        replace_repeats(&pruner, block);
    }

    succeeded = succeeded && !alias_exhausted(&pruner.alias);
    alias_forget(&pruner.alias);
    arena_release(&pruner.arena);
    return succeeded;
}

/* Each value is followed back from its uses to its definition, which SSA form makes enough. */
#include "fuse/liveness.h"

#include "ir/cfg.h"
#include "ir/effects.h"
#include "ir/walk.h"
#include "riscv/instruction.h"

enum {
    MOST_LIVE_VALUES = 64 /* Of one register file, at either end of a block. */
};

struct live_block {
    const struct cfg_node *node;
    struct live_values at_end;
    unsigned start_counts[REGISTER_FILE_COUNT];
    unsigned end_counts[REGISTER_FILE_COUNT];
    LLVMValueRef latest_at_start; /* Values are followed one by one, so this prevents repeats. */
};

struct distant_use {
    struct live_block *block;
    bool is_at_end; /* A phi reads its operand at the end of the block that it comes from. */
    struct distant_use *next;
};

/* A value that is needed outside its block, or by a phi. */
struct traveller {
    LLVMValueRef value;
    struct distant_use *uses;
};

struct solver {
    struct liveness *liveness;
    struct arena *arena;
    struct map travellers; /* Value -> struct traveller. */
    VECTOR(struct traveller *) order;
    VECTOR(struct live_block *) pending; /* The value being followed is live at their starts. */
};

enum register_file register_file_of(LLVMValueRef value)
{
    return ir_is_float_or_double(LLVMTypeOf(value)) ? REGISTERS_FLOAT : REGISTERS_INTEGER;
}

static bool needs_register(LLVMValueRef value)
{
    if (LLVMIsAConstantInt(value) && LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind) {
        return LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 64 ||
               !riscv_fits_immediate(LLVMConstIntGetSExtValue(value));
    }
    return (LLVMIsAInstruction(value) && !LLVMIsAAllocaInst(value)) || LLVMIsAArgument(value) ||
           LLVMIsAConstantFP(value) || LLVMIsAGlobalVariable(value);
}

LLVMValueRef register_operand(LLVMValueRef instruction, unsigned index)
{
    LLVMValueRef value = LLVMGetOperand(instruction, index);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMLoad || opcode == LLVMGetElementPtr || (opcode == LLVMStore && index == 1)) {
        value = ir_without_offsets(value);
    }
    return needs_register(value) ? value : NULL;
}

/* Most intrinsics become a few instructions, or none. */
bool clobbers_registers(LLVMValueRef instruction)
{
    return effects_is_call(instruction) && !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)) &&
           (!LLVMIsAIntrinsicInst(instruction) ||
            (LLVMIsAMemIntrinsic(instruction) && !LLVMIsAConstant(LLVMGetOperand(instruction, 2))));
}

static struct live_block *find_block(const struct liveness *liveness, LLVMBasicBlockRef block)
{
    return map_find(&liveness->blocks, pointer_key(block));
}

static bool is_defined_in(LLVMValueRef value, const struct live_block *block)
{
    return LLVMIsAInstruction(value) && LLVMGetInstructionParent(value) == block->node->block;
}

static struct traveller *find_traveller(struct solver *solver, LLVMValueRef value)
{
    struct traveller *traveller = map_find(&solver->travellers, pointer_key(value));
    if (traveller) {
        return traveller;
    }
    traveller = ARENA_NEW(solver->arena, struct traveller, 1);
    bool succeeded = traveller &&
                     map_put(solver->arena, &solver->travellers, pointer_key(value), traveller) &&
                     VECTOR_PUSH(solver->arena, &solver->order, traveller);
    if (!succeeded) {
        return NULL;
    }
    traveller->value = value;
    return traveller;
}

static bool note_use(struct solver *solver, struct live_block *block, LLVMValueRef user,
                     unsigned index)
{
    LLVMValueRef value = register_operand(user, index);
    bool is_phi = LLVMIsAPHINode(user);
    if (is_phi) {
        block = find_block(solver->liveness, LLVMGetIncomingBlock(user, index));
    }
    if (!value || !block || LLVMIsAConstant(value) || (!is_phi && is_defined_in(value, block))) {
        return true;
    }

    struct traveller *traveller = find_traveller(solver, value);
    struct distant_use *use = ARENA_NEW(solver->arena, struct distant_use, 1);
    if (!traveller || !use) {
        return false;
    }
    *use = (struct distant_use){block, is_phi, traveller->uses};
    traveller->uses = use;
    return true;
}

static bool note_uses(struct solver *solver, struct live_block *block)
{
    FOR_EACH_INSTRUCTION (instruction, block->node->block) {
        for (int index = 0; index < LLVMGetNumOperands(instruction); index++) {
            if (!note_use(solver, block, instruction, index)) {
                return false;
            }
        }
    }
    return true;
}

static bool reach_start(struct solver *solver, struct live_block *block, LLVMValueRef value)
{
    unsigned *count = &block->start_counts[register_file_of(value)];
    if (block->latest_at_start == value || *count == MOST_LIVE_VALUES ||
        is_defined_in(value, block)) {
        return true;
    }
    block->latest_at_start = value;
    ++*count;
    return VECTOR_PUSH(solver->arena, &solver->pending, block);
}

static bool reach_end(struct solver *solver, struct live_block *block, LLVMValueRef value)
{
    unsigned *count = &block->end_counts[register_file_of(value)];
    size_t known = block->at_end.values.count;
    if (*count == MOST_LIVE_VALUES ||
        (known > 0 && block->at_end.values.items[known - 1] == value)) {
        return true;
    }
    ++*count;
    return VECTOR_PUSH(solver->arena, &block->at_end.values, value) &&
           reach_start(solver, block, value);
}

static bool follow(struct solver *solver, const struct traveller *traveller)
{
    bool succeeded = true;
    for (const struct distant_use *use = traveller->uses; succeeded && use; use = use->next) {
        succeeded =
            (use->is_at_end ? reach_end : reach_start)(solver, use->block, traveller->value);
    }

    while (succeeded && solver->pending.count > 0) {
        const struct cfg_node *node = solver->pending.items[--solver->pending.count]->node;
        for (size_t index = 0; succeeded && index < node->predecessors.count; index++) {
            LLVMBasicBlockRef source = node->predecessors.items[index]->block;
            succeeded = reach_end(solver, find_block(solver->liveness, source), traveller->value);
        }
    }
    return succeeded;
}

bool liveness_build(struct liveness *liveness, struct arena *arena, LLVMValueRef function)
{
    *liveness = (struct liveness){0};
    struct cfg cfg;
    if (!cfg_build(&cfg, arena, function)) {
        return false;
    }

    struct solver solver = {.liveness = liveness, .arena = arena};
    struct live_block *blocks = ARENA_NEW(arena, struct live_block, cfg.count);
    bool succeeded = blocks != NULL;
    for (size_t index = 0; succeeded && index < cfg.count; index++) {
        blocks[index].node = cfg.nodes[index];
        succeeded =
            map_put(arena, &liveness->blocks, pointer_key(cfg.nodes[index]->block), &blocks[index]);
    }
    for (size_t index = 0; succeeded && index < cfg.count; index++) {
        succeeded = note_uses(&solver, &blocks[index]);
    }
    for (size_t index = 0; succeeded && index < solver.order.count; index++) {
        succeeded = follow(&solver, solver.order.items[index]);
    }
    return succeeded;
}

struct live_values liveness_at_end(const struct liveness *liveness, LLVMBasicBlockRef block)
{
    const struct live_block *found = find_block(liveness, block);
    return found ? found->at_end : (struct live_values){0};
}

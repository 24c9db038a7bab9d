#include "speculate/safety/paths.h"

#include "alias/origins.h"
#include "ir/effects.h"

struct walk {
    struct retreat *retreat;
    size_t steps;
    struct node_list list;
};

bool node_list_add(struct node_list *list, const struct cfg_node *node)
{
    for (size_t index = 0; index < list->count; index++) {
        if (list->nodes[index] == node) {
            return true;
        }
    }
    if (list->count == PATHS_MOST_BLOCKS) {
        return false;
    }
    list->nodes[list->count++] = node;
    return true;
}

static caif_reason leave_block(struct walk *walk, const struct cfg_node *node)
{
    for (size_t index = 0; index < node->predecessors.count; index++) {
        const struct cfg_node *predecessor = node->predecessors.items[index];
        walk->retreat->has_looped |= predecessor->order >= node->order;
        if (++walk->steps > PATHS_MOST_INSTRUCTIONS || !node_list_add(&walk->list, predecessor)) {
            return CAIF_REASON_TOO_FAR;
        }
    }
    return node->order == 0 ? walk->retreat->at_entry : CAIF_REASON_NONE;
}

static struct objection climb_block(struct walk *walk, const struct cfg_node *node,
                                    LLVMValueRef last)
{
    for (LLVMValueRef current = last; current; current = LLVMGetPreviousInstruction(current)) {
        if (!LLVMIsADbgInfoIntrinsic(current) && ++walk->steps > PATHS_MOST_INSTRUCTIONS) {
            return (struct objection){.reason = CAIF_REASON_TOO_FAR};
        }
        struct finding finding = walk->retreat->visit(walk->retreat->context, current);
        if (finding.reason != CAIF_REASON_NONE) {
            return (struct objection){finding.reason, current};
        }
        if (finding.ends_path) {
            return (struct objection){0};
        }
    }
    return (struct objection){.reason = leave_block(walk, node)};
}

/* The first block is not on the list, so a loop that leads back to it has it climbed in full. */
struct objection paths_retreat(struct retreat *retreat, LLVMValueRef start)
{
    const struct cfg_node *first = cfg_node_of(retreat->cfg, LLVMGetInstructionParent(start));
    if (!first) {
        return (struct objection){.reason = CAIF_REASON_TOO_FAR};
    }

    struct walk walk = {.retreat = retreat};
    struct objection objection = climb_block(&walk, first, LLVMGetPreviousInstruction(start));
    for (size_t index = 0; index < walk.list.count && objection.reason == CAIF_REASON_NONE;
         index++) {
        const struct cfg_node *node = walk.list.nodes[index];
        objection = climb_block(&walk, node, LLVMGetLastInstruction(node->block));
    }
    return objection;
}

LLVMValueRef paths_marked_object(const struct ir_module *ir, LLVMValueRef instruction)
{
    enum intrinsic intrinsic = ir_intrinsic(ir, instruction);
    bool is_marker = intrinsic == INTRINSIC_LIFETIME_START || intrinsic == INTRINSIC_LIFETIME_END;
    return is_marker ? LLVMGetOperand(instruction, LLVMGetNumArgOperands(instruction) - 1) : NULL;
}

/* Only origins are asked: they rest on no flag and no metadata of a load that may never run. */
static bool may_share_object(struct alias_analysis *alias, LLVMValueRef first, LLVMValueRef second)
{
    struct origins left = origins_of(alias, first);
    struct origins right = origins_of(alias, second);
    return origins_separate(alias, &left, &right) == CAIF_ANALYSIS_NONE;
}

static caif_reason call_hazard(struct alias_analysis *alias, LLVMValueRef call,
                               LLVMValueRef pointer)
{
    const struct ir_module *ir = &alias->ir;
    LLVMValueRef marked = paths_marked_object(ir, call);
    if (marked) {
        return may_share_object(alias, marked, pointer) ? CAIF_REASON_MAY_BE_FREED
                                                        : CAIF_REASON_NONE;
    }
    if (call_is_volatile(ir, call)) {
        return CAIF_REASON_VOLATILE;
    }
    if (call_is_barrier(ir, call) || LLVMIsAInlineAsm(LLVMGetCalledValue(call))) {
        return CAIF_REASON_BARRIER;
    }
    if (alias_call_may_synchronize(alias, call)) {
        return CAIF_REASON_SYNCHRONIZES;
    }
    return call_may_free(ir, call) ? CAIF_REASON_MAY_BE_FREED : CAIF_REASON_NONE;
}

caif_reason paths_hazard(struct alias_analysis *alias, LLVMValueRef instruction,
                         LLVMValueRef pointer)
{
    struct access access;
    if (access_describe(&alias->ir, instruction, &access)) {
        if (access.is_volatile) {
            return CAIF_REASON_VOLATILE;
        }
        return access.is_atomic ? CAIF_REASON_ATOMIC : CAIF_REASON_NONE;
    }
    if (effects_is_call(instruction)) {
        return call_hazard(alias, instruction, pointer);
    }
    if (effects_is_inert(&alias->ir, instruction) || LLVMIsAIndirectBrInst(instruction)) {
        return CAIF_REASON_NONE;
    }
    return LLVMIsAFenceInst(instruction) ? CAIF_REASON_ATOMIC : CAIF_REASON_BARRIER;
}

bool paths_pass_quietly(const struct speculation *speculation, LLVMValueRef instruction)
{
    struct alias_analysis *alias = speculation->alias;
    return paths_hazard(alias, instruction, LLVMGetOperand(speculation->load, 0)) ==
               CAIF_REASON_NONE &&
           !(effects_is_call(instruction) && alias_call_may_not_return(alias, instruction));
}

struct vigil {
    struct alias_analysis *alias;
    LLVMValueRef pointer;
    LLVMValueRef evidence;
};

static struct finding watch_memory(void *context, LLVMValueRef instruction)
{
    const struct vigil *vigil = context;
    if (instruction == vigil->evidence) {
        return (struct finding){.ends_path = true};
    }
    return (struct finding){.reason = paths_hazard(vigil->alias, instruction, vigil->pointer)};
}

struct objection paths_keep_memory(const struct speculation *speculation, LLVMValueRef pointer,
                                   LLVMValueRef evidence)
{
    struct vigil vigil = {speculation->alias, pointer, evidence};
    struct retreat retreat = {
        .cfg = speculation->cfg,
        .visit = watch_memory,
        .context = &vigil,
        .at_entry = evidence ? CAIF_REASON_MAY_FAULT : CAIF_REASON_NONE,
    };

    struct objection objection = paths_retreat(&retreat, speculation->place);
    if (objection.blocker) {
        objection.reason = CAIF_REASON_MAY_BE_FREED;
    }
    return objection;
}

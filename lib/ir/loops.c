#include "ir/loops.h"

#include <llvm-c/Core.h>
#include <string.h>

#include "ir/edit.h"
#include "ir/metadata.h"
#include "ir/walk.h"

struct finder {
    struct arena *arena;
    struct loops *loops;
    struct loop **owners;          /* By order: the innermost loop around the node. */
    const struct cfg_node **stack; /* Nodes whose predecessors are still to be taken. */
    size_t depth;
};

/* Takes a node for `loop`. If an inner loop has it, adopts the outermost of those instead. */
static void take(struct finder *finder, struct loop *loop, const struct cfg_node *node)
{
    struct loop *owner = finder->owners[node->order];
    if (!owner) {
        finder->owners[node->order] = loop;
        finder->stack[finder->depth++] = node;
        return;
    }

    while (owner->parent) {
        owner = owner->parent;
    }
    if (owner != loop) {
        owner->parent = loop;
        loop->has_inner_cycle |= owner->has_inner_cycle;
        finder->stack[finder->depth++] = cfg_node_of(&finder->loops->cfg, owner->header);
    }
}

static size_t count_back_edges(const struct cfg_node *header)
{
    size_t count = 0;
    for (size_t index = 0; index < header->predecessors.count; index++) {
        count += cfg_dominates(header, header->predecessors.items[index]);
    }
    return count;
}

/* Walks backwards from the back edges to the header. */
static void trace(struct finder *finder, const struct cfg_node *header, struct loop *loop)
{
    loop->header = header->block;
    finder->owners[header->order] = loop;

    size_t back_edges = 0;
    for (size_t index = 0; index < header->predecessors.count; index++) {
        const struct cfg_node *source = header->predecessors.items[index];
        if (cfg_dominates(header, source)) {
            loop->latch = back_edges++ == 0 ? source->block : NULL;
            take(finder, loop, source);
        }
    }

    while (finder->depth > 0) {
        const struct cfg_node *member = finder->stack[--finder->depth];
        for (size_t index = 0; index < member->predecessors.count; index++) {
            const struct cfg_node *source = member->predecessors.items[index];
            take(finder, loop, source);
            loop->has_inner_cycle |=
                source->order >= member->order && !cfg_dominates(member, source);
        }
    }
}

/* Gives each loop its depth, and returns the greatest. */
static unsigned measure_depths(const struct finder *finder)
{
    const struct cfg *cfg = &finder->loops->cfg;
    unsigned deepest = 0;
    for (size_t order = 0; order < cfg->count; order++) {
        struct loop *loop = finder->owners[order];
        if (loop && loop->header == cfg->nodes[order]->block) {
            loop->depth = loop->parent ? loop->parent->depth + 1 : 1;
            deepest = max_u64(deepest, loop->depth);
        }
    }
    return deepest;
}

static bool record_loop(const struct finder *finder, struct loop *loop)
{
    return VECTOR_PUSH(finder->arena, &finder->loops->all, loop) &&
           (!loop->parent || VECTOR_PUSH(finder->arena, &loop->parent->children, loop));
}

static bool record_block(const struct finder *finder, LLVMBasicBlockRef block, struct loop *owner)
{
    bool succeeded = (block != owner->header || record_loop(finder, owner)) &&
                     map_put(finder->arena, &finder->loops->by_block, pointer_key(block), owner);
    for (struct loop *loop = owner; succeeded && loop; loop = loop->parent) {
        succeeded = VECTOR_PUSH(finder->arena, &loop->blocks, block) &&
                    map_put(finder->arena, &loop->members, pointer_key(block), block);
    }
    return succeeded;
}

static bool record(const struct finder *finder)
{
    struct loops *loops = finder->loops;
    bool succeeded = true;
    for (size_t order = 0; succeeded && order < loops->cfg.count; order++) {
        struct loop *owner = finder->owners[order];
        succeeded = !owner || record_block(finder, loops->cfg.nodes[order]->block, owner);
    }
    for (size_t index = 0; succeeded && index < loops->all.count; index++) {
        struct loop *loop = loops->all.items[index];
        succeeded = loop->children.count > 0 || VECTOR_PUSH(finder->arena, &loops->innermost, loop);
    }
    return succeeded;
}

bool loops_find(struct loops *loops, struct arena *arena, LLVMValueRef function)
{
    *loops = (struct loops){0};
    const struct cfg *cfg = &loops->cfg;
    if (!cfg_build(&loops->cfg, arena, function)) {
        return false;
    }
    struct finder finder = {
        .arena = arena,
        .loops = loops,
        .owners = ARENA_NEW(arena, struct loop *, cfg->count),
        .stack = ARENA_NEW(arena, const struct cfg_node *, cfg->count),
    };
    if (!finder.owners || !finder.stack) {
        return false;
    }

    /* Going backwards meets inner loops first. */
    for (size_t order = cfg->count; order-- > 0;) {
        if (count_back_edges(cfg->nodes[order]) > 0) {
            struct loop *loop = ARENA_NEW(arena, struct loop, 1);
            if (!loop) {
                return false;
            }
            trace(&finder, cfg->nodes[order], loop);
        }
    }
    return measure_depths(&finder) > LOOPS_DEEPEST || record(&finder);
}

struct loop *loops_around(const struct loops *loops, LLVMBasicBlockRef block)
{
    return map_find(&loops->by_block, pointer_key(block));
}

bool loop_contains(const struct loop *loop, LLVMBasicBlockRef block)
{
    return map_find(&loop->members, pointer_key(block)) != NULL;
}

bool loop_defines(const struct loop *loop, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && loop_contains(loop, LLVMGetInstructionParent(value));
}

LLVMBasicBlockRef loop_entering_block(const struct loop *loop)
{
    LLVMBasicBlockRef entering = NULL;
    FOR_EACH_USE (use, LLVMBasicBlockAsValue(loop->header)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (loop_defines(loop, user)) {
            continue;
        }
        if (entering || !LLVMIsAInstruction(user)) {
            return NULL;
        }
        entering = LLVMGetInstructionParent(user);
    }
    return entering;
}

bool loop_is_entered_by_branch(const struct loop *loop)
{
    LLVMBasicBlockRef entering = loop_entering_block(loop);
    LLVMValueRef terminator = entering ? LLVMGetBasicBlockTerminator(entering) : NULL;
    return LLVMIsABranchInst(terminator) || LLVMIsASwitchInst(terminator);
}

bool loop_leaves_before_latch(const struct loop *loop)
{
    for (size_t index = 0; index < loop->blocks.count; index++) {
        LLVMBasicBlockRef block = loop->blocks.items[index];
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        for (unsigned edge = 0; edge < LLVMGetNumSuccessors(terminator); edge++) {
            if (block != loop->latch && !loop_contains(loop, LLVMGetSuccessor(terminator, edge))) {
                return true;
            }
        }
    }
    return false;
}

LLVMValueRef loop_next_value(const struct loop *loop, LLVMValueRef phi)
{
    return edit_incoming_from(phi, loop->latch);
}

LLVMValueRef loop_first_value(const struct loop *loop, LLVMValueRef phi)
{
    LLVMValueRef first = NULL;
    for (unsigned index = 0; index < LLVMCountIncoming(phi); index++) {
        if (LLVMGetIncomingBlock(phi, index) == loop->latch) {
            continue;
        }
        if (first && first != LLVMGetIncomingValue(phi, index)) {
            return NULL;
        }
        first = LLVMGetIncomingValue(phi, index);
    }
    return first;
}

static LLVMContextRef context_of(const struct loop *loop)
{
    return LLVMGetTypeContext(LLVMTypeOf(LLVMBasicBlockAsValue(loop->header)));
}

static unsigned hints_kind(const struct loop *loop)
{
    static const char name[] = "llvm.loop";
    return LLVMGetMDKindIDInContext(context_of(loop), name, sizeof name - 1);
}

/* A node that lists itself, then the hints and source locations; or NULL. */
static LLVMValueRef hints_of(const struct loop *loop)
{
    return LLVMGetMetadata(LLVMGetBasicBlockTerminator(loop->latch), hints_kind(loop));
}

static bool hint_starts_with(LLVMValueRef hint, const char *prefix)
{
    if (!hint || !LLVMIsAMDNode(hint) || LLVMGetNumOperands(hint) == 0) {
        return false;
    }
    LLVMValueRef first = LLVMGetOperand(hint, 0);
    unsigned length = 0;
    const char *name = first ? LLVMGetMDString(first, &length) : NULL;
    return name && length >= strlen(prefix) && memcmp(name, prefix, strlen(prefix)) == 0;
}

bool loop_has_hint(const struct loop *loop, const char *prefix)
{
    LLVMValueRef hints = hints_of(loop);
    for (int index = 1; hints && index < LLVMGetNumOperands(hints); index++) {
        if (hint_starts_with(LLVMGetOperand(hints, index), prefix)) {
            return true;
        }
    }
    return false;
}

bool loop_add_hint(const struct loop *loop, struct arena *arena, const char *name)
{
    LLVMValueRef old = hints_of(loop);
    size_t kept = max_u64(1, old ? LLVMGetNumOperands(old) : 0);
    LLVMMetadataRef *operands = ARENA_NEW(arena, LLVMMetadataRef, kept + 1);
    if (!operands) {
        return false;
    }

    LLVMContextRef context = context_of(loop);
    for (unsigned index = 1; index < kept; index++) {
        LLVMValueRef operand = LLVMGetOperand(old, index);
        operands[index] = operand ? LLVMValueAsMetadata(operand) : NULL;
    }
    LLVMMetadataRef text = LLVMMDStringInContext2(context, name, strlen(name));
    operands[kept] = LLVMMDNodeInContext2(context, &text, 1);

    LLVMMetadataRef hints = metadata_distinct(context, operands, kept + 1);
    LLVMSetMetadata(LLVMGetBasicBlockTerminator(loop->latch), hints_kind(loop),
                    LLVMMetadataAsValue(context, hints));
    return true;
}

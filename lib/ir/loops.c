#include "ir/loops.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "ir/cfg.h"

struct finder {
    struct arena *arena;
    const struct cfg_node **owners;  /* By order: the header of the loop that took the node. */
    const struct cfg_node **members; /* Of the loop at hand, header first. */
    size_t member_count;
};

/* Takes a node for the loop at hand. False if an inner loop has it. */
static bool take(struct finder *finder, const struct cfg_node *header, const struct cfg_node *node)
{
    if (!finder->owners[node->order]) {
        finder->owners[node->order] = header;
        finder->members[finder->member_count++] = node;
    }
    return finder->owners[node->order] == header;
}

/* Walks backwards from the back edges to `header`. False unless it heads an innermost loop. */
static bool trace(struct finder *finder, const struct cfg_node *header, struct loop *loop)
{
    *loop = (struct loop){.header = header->block};
    finder->member_count = 0;

    size_t back_edges = 0;
    for (size_t index = 0; index < header->predecessors.count; index++) {
        const struct cfg_node *source = header->predecessors.items[index];
        if (cfg_dominates(header, source)) {
            loop->latch = back_edges++ == 0 ? source->block : NULL;
            if (!take(finder, header, header) || !take(finder, header, source)) {
                return false;
            }
        }
    }

    for (size_t next = 1; next < finder->member_count; next++) {
        const struct cfg_node *member = finder->members[next];
        for (size_t index = 0; index < member->predecessors.count; index++) {
            const struct cfg_node *source = member->predecessors.items[index];
            if (!take(finder, header, source)) {
                return false;
            }
            loop->has_inner_cycle |= source->order >= member->order;
        }
    }
    return back_edges > 0;
}

static bool record(const struct finder *finder, struct loop *loop, struct loops *loops)
{
    bool succeeded = true;
    for (size_t index = 0; succeeded && index < finder->member_count; index++) {
        /* After the header, undo the backward walk. */
        LLVMBasicBlockRef block = finder->members[index ? finder->member_count - index : 0]->block;
        succeeded = VECTOR_PUSH(finder->arena, &loop->blocks, block) &&
                    map_put(finder->arena, &loop->members, pointer_key(block), block);
    }
    return succeeded && VECTOR_PUSH(finder->arena, &loops->innermost, *loop);
}

static void reverse(struct loop *loops, size_t count)
{
    for (size_t index = 0; index < count / 2; index++) {
        struct loop swapped = loops[index];
        loops[index] = loops[count - 1 - index];
        loops[count - 1 - index] = swapped;
    }
}

bool loops_find(struct loops *loops, struct arena *arena, LLVMValueRef function)
{
    *loops = (struct loops){0};
    struct cfg cfg;
    if (!cfg_build(&cfg, arena, function)) {
        return false;
    }
    struct finder finder = {
        .arena = arena,
        .owners = ARENA_NEW(arena, const struct cfg_node *, cfg.count),
        .members = ARENA_NEW(arena, const struct cfg_node *, cfg.count),
    };
    if (!finder.owners || !finder.members) {
        return false;
    }

    /* Going backwards meets inner loops first, so no block is taken twice. */
    for (size_t order = cfg.count; order-- > 0;) {
        struct loop loop;
        if (trace(&finder, cfg.nodes[order], &loop) && !record(&finder, &loop, loops)) {
            return false;
        }
    }
    reverse(loops->innermost.items, loops->innermost.count);
    return true;
}

bool loop_contains(const struct loop *loop, LLVMBasicBlockRef block)
{
    return map_find(&loop->members, pointer_key(block)) != NULL;
}

bool loop_defines(const struct loop *loop, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && loop_contains(loop, LLVMGetInstructionParent(value));
}

LLVMValueRef loop_next_value(const struct loop *loop, LLVMValueRef phi)
{
    unsigned index = 0;
    while (LLVMGetIncomingBlock(phi, index) != loop->latch) {
        index++;
    }
    return LLVMGetIncomingValue(phi, index);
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

    /* The C API makes no distinct nodes, but a node that comes to refer to itself turns into one.
     */
    operands[0] = LLVMTemporaryMDNode(context, NULL, 0);
    LLVMMetadataRef hints = LLVMMDNodeInContext2(context, operands, kept + 1);
    LLVMMetadataReplaceAllUsesWith(operands[0], hints);
    LLVMSetMetadata(LLVMGetBasicBlockTerminator(loop->latch), hints_kind(loop),
                    LLVMMetadataAsValue(context, hints));
    return true;
}

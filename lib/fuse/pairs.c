#include "fuse/pairs.h"

#include "ir/walk.h"

/* The loads, or the stores, whose addresses differ from that of `first` by a constant. */
struct group {
    const struct scanned_access *first;
    struct scanned_access *last;
    struct address address;
};

/* Vectors and aggregates do not become single scalar instructions. */
static bool is_scalar(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind:
        return LLVMGetIntTypeWidth(type) <= 64;
    case LLVMPointerTypeKind:
    case LLVMHalfTypeKind:
    case LLVMBFloatTypeKind:
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind:
        return true;
    default:
        return false;
    }
}

bool pairs_admit(const struct access *access)
{
    return access_is_plain(access) && is_scalar(access->type);
}

static bool list_instruction(struct pair_scan *scan, struct arena *arena,
                             const struct ir_module *ir, LLVMValueRef instruction)
{
    struct scanned_access scanned = {.position = scan->instructions.count};
    bool may_pair =
        access_describe(ir, instruction, &scanned.access) && pairs_admit(&scanned.access);
    return VECTOR_PUSH(arena, &scan->instructions, instruction) &&
           (!may_pair || VECTOR_PUSH(arena, &scan->accesses, scanned));
}

static bool list_block(struct pair_scan *scan, struct arena *arena, const struct ir_module *ir,
                       LLVMBasicBlockRef block)
{
    FOR_EACH_INSTRUCTION (instruction, block) {
        if (!LLVMIsADbgInfoIntrinsic(instruction) &&
            !list_instruction(scan, arena, ir, instruction)) {
            return false;
        }
    }
    return true;
}

static bool join_group(struct group *group, struct scanned_access *scanned,
                       const struct address *address)
{
    if (group->first->access.effect != scanned->access.effect ||
        !address_distance(&group->address, address, &scanned->offset_bytes)) {
        return false;
    }
    group->last->next_in_group = scanned;
    group->last = scanned;
    return true;
}

static bool place_in_group(struct arena *arena, struct map *groups, struct scanned_access *scanned,
                           const struct address *address)
{
    /* Groups whose hashes collide take consecutive keys. */
    uint64_t key = polynomial_hash_terms(&address->offset, pointer_key(address->base));
    for (struct group *group; (group = map_find(groups, key)); key++) {
        if (join_group(group, scanned, address)) {
            return true;
        }
    }

    struct group *group = ARENA_NEW(arena, struct group, 1);
    if (!group) {
        return false;
    }
    *group = (struct group){.first = scanned, .last = scanned, .address = *address};
    return map_put(arena, groups, key, group);
}

static bool group_accesses(struct pair_scan *scan, struct arena *arena, struct addresses *addresses)
{
    struct map groups = {0};
    for (size_t index = 0; index < scan->accesses.count; index++) {
        struct scanned_access *scanned = &scan->accesses.items[index];
        struct address address = address_of(addresses, scanned->access.pointer);
        if (!place_in_group(arena, &groups, scanned, &address)) {
            return false;
        }
    }
    return !addresses_exhausted(addresses);
}

bool pairs_scan(struct pair_scan *scan, struct arena *arena, struct addresses *addresses,
                LLVMBasicBlockRef block, struct pair_limits limits)
{
    *scan = (struct pair_scan){.limits = limits};
    if (!list_block(scan, arena, addresses->ir, block) || !group_accesses(scan, arena, addresses)) {
        *scan = (struct pair_scan){.limits = limits};
        return false;
    }
    return true;
}

/* Whether both accesses end within `span_bytes` of the start of `low`. */
static bool fit_from(const struct scanned_access *low, const struct scanned_access *high,
                     uint64_t span_bytes)
{
    uint64_t gap_bytes = (uint64_t)high->offset_bytes - (uint64_t)low->offset_bytes;
    return gap_bytes <= span_bytes &&
           max_u64(low->access.size_bytes, gap_bytes + high->access.size_bytes) <= span_bytes;
}

bool pairs_next_tail(const struct pair_scan *scan, struct candidate *candidate)
{
    const struct scanned_access *head = candidate->head;
    const struct scanned_access *tail = (candidate->tail ? candidate->tail : head)->next_in_group;
    uint64_t span_bytes = scan->limits.span_bytes;

    while (tail && tail->position - head->position - 1 <= scan->limits.window_instructions) {
        if (fit_from(head, tail, span_bytes) || fit_from(tail, head, span_bytes)) {
            candidate->tail = tail;
            candidate->distance_bytes =
                (int64_t)((uint64_t)tail->offset_bytes - (uint64_t)head->offset_bytes);
            return true;
        }
        tail = tail->next_in_group;
    }
    return false;
}

#include "speculate/odds/need.h"

#include "ir/access.h"
#include "ir/address.h"
#include "ir/effects.h"
#include "ir/walk.h"

enum {
    USUAL_MOST_WAYS = 256,
    MOST_ADDRESS_STEPS = 64,
};

/* The plain loads of one address. */
struct group {
    struct address address;
    size_t number;
    size_t last_order;  /* Of the last block that has one. */
    struct group *next; /* With the same hash. */
};

struct grouping {
    struct needs *needs;
    struct addresses addresses;
    struct map by_hash;
    size_t count;
};

struct query {
    const struct needs *needs;
    const struct cfg_node *goal;
    const struct group *group;      /* Its blocks are goals too. Or NULL. */
    const struct cfg_node *renewal; /* Where the address is defined anew. Or NULL. */
    const struct cfg_node *end;     /* Where the horizon lies. Or NULL. */
};

/* A walk from an address back to the values that it is computed from. */
struct descent {
    const struct odds *odds;
    const struct cfg_node *start;
    const struct cfg_node *renewal;
    LLVMValueRef steps[MOST_ADDRESS_STEPS];
    size_t step_count;
};

static const struct cfg_node *node_of(const struct odds *odds, LLVMBasicBlockRef block)
{
    return cfg_node_of(&odds->frequencies.cfg, block);
}

static bool is_plain_load(const struct ir_module *ir, LLVMValueRef value)
{
    struct access access;
    return LLVMIsALoadInst(value) && access_describe(ir, value, &access) &&
           access_is_plain(&access);
}

static uint64_t member_key(const struct group *group, const struct cfg_node *node)
{
    return (uint64_t)group->number << 32 | node->order;
}

static struct group *group_for(struct grouping *grouping, LLVMValueRef pointer)
{
    struct address address = address_of(&grouping->addresses, pointer);
    uint64_t hash =
        polynomial_hash_terms(&address.offset, pointer_key(address.base)) + address.offset.constant;
    struct group *first = map_find(&grouping->by_hash, hash);
    for (struct group *group = first; group; group = group->next) {
        if (group->address.base == address.base &&
            polynomial_equal(&group->address.offset, &address.offset)) {
            return group;
        }
    }

    struct arena *arena = grouping->needs->reach.arena;
    struct group *group = ARENA_NEW(arena, struct group, 1);
    if (!group) {
        return NULL;
    }
    *group = (struct group){.address = address, .number = grouping->count++, .next = first};
    return map_put(arena, &grouping->by_hash, hash, group) ? group : NULL;
}

static bool group_loads(struct grouping *grouping, const struct cfg_node *node)
{
    struct needs *needs = grouping->needs;
    FOR_EACH_INSTRUCTION (load, node->block) {
        if (!is_plain_load(needs->reach.odds->ir, load)) {
            continue;
        }
        struct group *group = group_for(grouping, LLVMGetOperand(load, 0));
        if (!group || !map_put(needs->reach.arena, &needs->groups, pointer_key(load), group) ||
            !map_put(needs->reach.arena, &needs->members, member_key(group, node), group)) {
            return false;
        }
        group->last_order = node->order;
    }
    return !addresses_exhausted(&grouping->addresses);
}

/* Only back edges lead to an earlier block, so a run of overlapping ones bounds what can. */
static void find_last_leading(const struct cfg *cfg, size_t *last_leading)
{
    for (size_t first = 0, last = 0; first < cfg->count; last = first) {
        for (size_t order = first; order <= last; order++) {
            const struct cfg_node *node = cfg->nodes[order];
            for (size_t index = 0; index < node->predecessors.count; index++) {
                last = max_u64(last, node->predecessors.items[index]->order);
            }
        }
        while (first <= last) {
            last_leading[first++] = last;
        }
    }
}

bool needs_find(struct needs *needs, struct arena *arena, const struct odds *odds)
{
    const struct cfg *cfg = &odds->frequencies.cfg;
    *needs = (struct needs){.most_ways = USUAL_MOST_WAYS,
                            .last_leading = ARENA_NEW(arena, size_t, cfg->count)};
    if (!needs->last_leading || !reach_prepare(&needs->reach, arena, odds)) {
        return false;
    }
    find_last_leading(cfg, needs->last_leading);

    struct grouping grouping = {.needs = needs, .addresses = {.ir = odds->ir}};
    bool succeeded = true;
    for (size_t order = 0; succeeded && order < cfg->count; order++) {
        succeeded = group_loads(&grouping, cfg->nodes[order]);
    }
    addresses_forget(&grouping.addresses);
    arena->exhausted |= !succeeded; /* The addresses had an arena of their own. */
    return succeeded;
}

/* Whether an instruction's value follows from its operands. A load that has run may run again. */
static bool is_step(const struct descent *descent, LLVMValueRef instruction,
                    const struct cfg_node *node)
{
    const struct ir_module *ir = descent->odds->ir;
    return effects_is_computation(ir, instruction) ||
           (is_plain_load(ir, instruction) && !cfg_dominates(node, descent->start));
}

/*
 * Finds the last block that defines a source of the address. The sources all dominate the load, so
 * the way from any other to the load passes that one.
 */
static void descend(struct descent *descent, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) || values_contain(descent->steps, descent->step_count, value)) {
        return;
    }
    const struct cfg_node *node = node_of(descent->odds, LLVMGetInstructionParent(value));
    if (!node || (descent->renewal && node->order <= descent->renewal->order)) {
        return;
    }
    if (descent->step_count == MOST_ADDRESS_STEPS || !is_step(descent, value, node)) {
        descent->renewal = node;
        return;
    }

    descent->steps[descent->step_count++] = value;
    for (int index = 0; index < LLVMGetNumOperands(value); index++) {
        descend(descent, LLVMGetOperand(value, index));
    }
}

static enum role role_of(const void *context, const struct cfg_node *node)
{
    const struct query *query = context;
    if (query->renewal && (node == query->renewal || !cfg_dominates(query->renewal, node))) {
        return ROLE_STOP;
    }
    const struct group *group = query->group;
    if (node == query->goal ||
        (group && map_find(&query->needs->members, member_key(group, node)))) {
        return ROLE_GOAL;
    }

    size_t last_goal = max_u64(query->goal->order, group ? group->last_order : 0);
    bool is_past = node->order > query->needs->last_leading[last_goal];
    return is_past || node == query->end ? ROLE_STOP : ROLE_PASSAGE;
}

static double answer(struct needs *needs, struct query *query, const struct cfg_node *start,
                     enum horizon horizon)
{
    query->needs = needs;
    query->end = horizon == HORIZON_VISIT ? start : NULL;

    const struct odds *odds = needs->reach.odds;
    if (odds->forks[start->order].way_count > needs->most_ways) {
        /* Even a look at each case of this switch would be too much for every load. */
        bool counts = role_of(query, query->goal) == ROLE_GOAL;
        return counts ? odds_between(odds, start->block, query->goal->block) : 0;
    }
    struct journey journey = {
        .start = start, .role_of = role_of, .context = query, .most_ways = needs->most_ways};
    return reach_chance(&needs->reach, &journey);
}

double need_of(struct needs *needs, LLVMValueRef load, LLVMBasicBlockRef block,
               enum horizon horizon)
{
    const struct odds *odds = needs->reach.odds;
    struct descent descent = {.odds = odds, .start = node_of(odds, block)};
    struct query query = {.goal = node_of(odds, LLVMGetInstructionParent(load)),
                          .group = map_find(&needs->groups, pointer_key(load))};
    if (!descent.start || !query.goal) {
        return 0;
    }
    descend(&descent, LLVMGetOperand(load, 0));
    query.renewal = descent.renewal;
    return answer(needs, &query, descent.start, horizon);
}

double need_of_block(struct needs *needs, LLVMBasicBlockRef goal, LLVMBasicBlockRef block,
                     enum horizon horizon)
{
    const struct cfg_node *start = node_of(needs->reach.odds, block);
    struct query query = {.goal = node_of(needs->reach.odds, goal)};
    return start && query.goal ? answer(needs, &query, start, horizon) : 0;
}

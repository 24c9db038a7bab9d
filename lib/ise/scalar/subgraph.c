#include "ise/scalar/subgraph.h"

static uint32_t last_use(const struct flow_node *nodes, const struct flow_node *node)
{
    bool is_pinned = node->is_live_out || node->users.count == 0;
    for (uint32_t index = 0; index < node->users.count; index++) {
        is_pinned |= nodes[node->users.items[index]].role != ROLE_OPERATION;
    }
    return is_pinned ? UINT32_MAX : node->users.items[node->users.count - 1];
}

bool subgraph_start(struct subgraph *subgraph, struct arena *arena, const struct window *window)
{
    *subgraph =
        (struct subgraph){.nodes = window->block->nodes,
                          .first = window->first,
                          .marks = ARENA_NEW(arena, struct mark, window->end),
                          .exclusions = ARENA_NEW(arena, uint32_t, window->end - window->first)};
    if (!subgraph->marks || !subgraph->exclusions) {
        return false;
    }
    for (uint32_t node = window->first; node < window->end; node++) {
        subgraph->marks[node].last_use = last_use(subgraph->nodes, &subgraph->nodes[node]);
    }
    return true;
}

static bool is_firm_output(const struct subgraph *subgraph, uint32_t node)
{
    const struct mark *mark = &subgraph->marks[node];
    return mark->last_use > subgraph->root || mark->excluded_uses > 0;
}

static bool is_output(const struct subgraph *subgraph, uint32_t node)
{
    const struct mark *mark = &subgraph->marks[node];
    return mark->last_use == UINT32_MAX || mark->member_users < subgraph->nodes[node].users.count;
}

/* Whether an operand is a register that the node has not read before. */
static bool is_first_read(const struct subgraph *subgraph, struct node_set operands, uint32_t index)
{
    for (uint32_t earlier = 0; earlier < index; earlier++) {
        if (operands.items[earlier] == operands.items[index]) {
            return false;
        }
    }
    return subgraph->nodes[operands.items[index]].role != ROLE_CONSTANT;
}

void subgraph_add(struct subgraph *subgraph, struct tally *tally, uint32_t node)
{
    subgraph->members[tally->size++] = node;
    subgraph->marks[node].is_member = true;
    tally->inputs -= subgraph->marks[node].member_users > 0;
    tally->outputs += is_output(subgraph, node);
    tally->firm_outputs += is_firm_output(subgraph, node);

    struct node_set operands = subgraph->nodes[node].operands;
    for (uint32_t index = 0; index < operands.count; index++) {
        if (!is_first_read(subgraph, operands, index)) {
            continue;
        }
        uint32_t operand = operands.items[index];
        struct mark *mark = &subgraph->marks[operand];
        mark->member_users++;
        if (mark->is_member) {
            tally->outputs -= !is_output(subgraph, operand);
        } else if (mark->member_users == 1) {
            tally->inputs++;
            tally->firm_inputs += !subgraph_allows(subgraph, operand);
        }
    }
}

void subgraph_remove(struct subgraph *subgraph, uint32_t first, uint32_t end)
{
    for (uint32_t member = first; member < end; member++) {
        struct node_set operands = subgraph->nodes[subgraph->members[member]].operands;
        subgraph->marks[subgraph->members[member]].is_member = false;
        for (uint32_t index = 0; index < operands.count; index++) {
            subgraph->marks[operands.items[index]].member_users -=
                is_first_read(subgraph, operands, index);
        }
    }
}

void subgraph_exclude(struct subgraph *subgraph, struct tally *tally, uint32_t node)
{
    subgraph->exclusions[subgraph->exclusion_count++] = node;
    subgraph->marks[node].is_excluded = true;
    tally->firm_inputs += subgraph->marks[node].member_users > 0;

    struct node_set operands = subgraph->nodes[node].operands;
    for (uint32_t index = 0; index < operands.count; index++) {
        uint32_t operand = operands.items[index];
        struct mark *mark = &subgraph->marks[operand];
        tally->firm_outputs += mark->is_member && !is_firm_output(subgraph, operand);
        mark->excluded_uses++;
    }
}

void subgraph_undo_exclusions(struct subgraph *subgraph, uint32_t kept_count)
{
    while (subgraph->exclusion_count > kept_count) {
        uint32_t node = subgraph->exclusions[--subgraph->exclusion_count];
        struct node_set operands = subgraph->nodes[node].operands;
        subgraph->marks[node].is_excluded = false;
        for (uint32_t index = 0; index < operands.count; index++) {
            subgraph->marks[operands.items[index]].excluded_uses--;
        }
    }
}

void subgraph_list(const struct subgraph *subgraph, uint32_t size, struct members *members)
{
    for (members->count = 0; members->count < size; members->count++) {
        uint32_t node = subgraph->members[members->count];
        uint32_t place = members->count;
        for (; place > 0 && members->items[place - 1] > node; place--) {
            members->items[place] = members->items[place - 1];
        }
        members->items[place] = node;
    }
}

static bool reads(const struct subgraph *subgraph, uint32_t user, uint32_t value)
{
    struct node_set operands = subgraph->nodes[user].operands;
    bool is_read = false;
    for (uint32_t index = 0; index < operands.count; index++) {
        is_read |= operands.items[index] == value;
    }
    return is_read;
}

static bool are_neighbours(const struct subgraph *subgraph, uint32_t left, uint32_t right)
{
    struct node_set operands = subgraph->nodes[left].operands;
    for (uint32_t index = 0; index < operands.count; index++) {
        uint32_t operand = operands.items[index];
        if (operand == right ||
            (subgraph->nodes[operand].role != ROLE_CONSTANT && reads(subgraph, right, operand))) {
            return true;
        }
    }
    return reads(subgraph, right, left);
}

bool subgraph_is_connected(const struct subgraph *subgraph, const struct members *members)
{
    /* The members that have been reached move to the front. */
    struct members queue = *members;
    uint32_t reached = 1;
    for (uint32_t next = 0; next < reached; next++) {
        for (uint32_t index = reached; index < queue.count; index++) {
            uint32_t node = queue.items[index];
            if (are_neighbours(subgraph, queue.items[next], node)) {
                queue.items[index] = queue.items[reached];
                queue.items[reached++] = node;
            }
        }
    }
    return reached == queue.count;
}

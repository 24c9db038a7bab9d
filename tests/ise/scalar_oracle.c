#include "ise/scalar_oracle.h"

static uint64_t operands_of(const struct flow_block *block, uint32_t node)
{
    return set_of(block->nodes[node].operands.items, block->nodes[node].operands.count);
}

static uint64_t nodes_in_role(const struct flow_block *block, enum role role)
{
    uint64_t set = 0;
    for (uint32_t node = 0; node < block->node_count; node++) {
        set |= (uint64_t)(block->nodes[node].role == role) << node;
    }
    return set;
}

static uint64_t outputs_of(const struct flow_block *block, uint64_t set)
{
    uint64_t needed = 0;
    uint64_t used = 0;
    for (uint32_t node = 0; node < block->node_count; node++) {
        used |= operands_of(block, node);
        needed |= set_has(set, node) ? 0 : operands_of(block, node);
        needed |= (uint64_t)block->nodes[node].is_live_out << node;
    }
    return set & (needed | ~used);
}

static uint64_t inputs_of(const struct flow_block *block, uint64_t set)
{
    uint64_t read = 0;
    for (uint32_t node = 0; node < block->node_count; node++) {
        read |= set_has(set, node) ? operands_of(block, node) : 0;
    }
    return read & ~set & ~nodes_in_role(block, ROLE_CONSTANT);
}

static bool is_convex(const struct flow_block *block, uint64_t set)
{
    uint64_t escaped = 0; /* Outside, and after a member. */
    for (uint32_t node = 0; node < block->node_count; node++) {
        struct node_set follows = block->nodes[node].follows;
        uint64_t before = operands_of(block, node) | set_of(follows.items, follows.count);
        if (set_has(set, node) && (before & escaped)) {
            return false;
        }
        escaped |= (uint64_t)(!set_has(set, node) && (before & (set | escaped))) << node;
    }
    return true;
}

static bool is_connected(const struct flow_block *block, uint64_t set)
{
    uint64_t registers = ~nodes_in_role(block, ROLE_CONSTANT);
    uint64_t reached = set & -set;
    for (uint64_t before = 0; before != reached;) {
        before = reached;
        for (uint32_t node = 0; node < block->node_count; node++) {
            uint64_t touched = (operands_of(block, node) & registers) | UINT64_C(1) << node;
            reached |= set_has(set, node) && (touched & reached) ? touched : 0;
        }
    }
    return (set & ~reached) == 0;
}

bool oracle_is_legal(const struct flow_block *block, uint64_t set,
                     const struct scalar_limits *limits)
{
    return __builtin_popcountll(set) >= 2 && is_convex(block, set) &&
           (set & ~nodes_in_role(block, ROLE_OPERATION)) == 0 &&
           (uint32_t)__builtin_popcountll(inputs_of(block, set)) <= limits->read_ports &&
           (uint32_t)__builtin_popcountll(outputs_of(block, set)) <= limits->write_ports &&
           is_connected(block, set);
}

/* A one-to-one relation between nodes. An entry is the partner's position plus one. */
struct pairing {
    uint8_t of_left[64];
    uint8_t of_right[64];
};

static bool pair(struct pairing *pairing, uint32_t left, uint32_t right)
{
    if (pairing->of_left[left] == 0 && pairing->of_right[right] == 0) {
        pairing->of_left[left] = right + 1;
        pairing->of_right[right] = left + 1;
    }
    return pairing->of_left[left] == right + 1;
}

static bool pair_operands(struct pairing *pairing, const struct oracle_subgraph *left,
                          const struct oracle_subgraph *right, uint32_t one, uint32_t other)
{
    const struct flow_node *first = &left->block->nodes[one];
    const struct flow_node *second = &right->block->nodes[other];
    bool is_wired = first->role == ROLE_CONSTANT && !left->reads_constants;
    if (is_wired != (second->role == ROLE_CONSTANT && !right->reads_constants)) {
        return false;
    }
    return is_wired ? first->label == second->label
                    : first->label->type == second->label->type &&
                          set_has(set_of(left->nodes, left->count), one) ==
                              set_has(set_of(right->nodes, right->count), other) &&
                          pair(pairing, one, other);
}

static bool pair_from(const struct pairing *pairing, const struct oracle_subgraph *left,
                      const struct oracle_subgraph *right, uint32_t step)
{
    if (step == left->count) {
        return true;
    }

    uint64_t left_outputs = outputs_of(left->block, set_of(left->nodes, left->count));
    uint64_t right_outputs = outputs_of(right->block, set_of(right->nodes, right->count));
    uint32_t one = left->nodes[step];
    const struct flow_node *first = &left->block->nodes[one];
    for (uint32_t choice = 0; choice < 2 * right->count; choice++) {
        uint32_t other = right->nodes[choice / 2];
        uint32_t swap = choice % 2;
        const struct flow_node *second = &right->block->nodes[other];
        struct pairing longer = *pairing;
        bool agrees = first->label == second->label && (!swap || first->label->is_commutative) &&
                      set_has(left_outputs, one) == set_has(right_outputs, other) &&
                      pair(&longer, one, other);
        for (uint32_t index = 0; agrees && index < first->operands.count; index++) {
            agrees = pair_operands(&longer, left, right, first->operands.items[index],
                                   second->operands.items[index < 2 ? index ^ swap : index]);
        }
        if (agrees && pair_from(&longer, left, right, step + 1)) {
            return true;
        }
    }
    return false;
}

bool oracle_are_isomorphic(const struct oracle_subgraph *left, const struct oracle_subgraph *right)
{
    return left->count == right->count && pair_from(&(struct pairing){0}, left, right, 0);
}

/*
 * IR spells each address out in full, but a back end does not compute it so. An address near an
 * earlier one is an offset in its access, and one that moves steadily with a loop is a pointer that
 * is advanced. In both cases the arithmetic on its indices goes too.
 */
#include "ir/evolution.h"
#include "ise/lift/lifter.h"

struct discounter {
    struct lifter *lifter;
    const struct flow_block *block;
    const struct loop *loop; /* The innermost around the block, or NULL. */
    struct nest nest;
    struct map anchors; /* The hash of an address's variable part -> a pointer in a register. */
    bool *is_replaced;  /* For each node: the code that runs does not read its operands. */
};

static bool is_near_anchor(struct discounter *self, LLVMValueRef pointer)
{
    struct addresses *addresses = &self->lifter->alias.addresses;
    struct address address = address_of(addresses, pointer);
    uint64_t hash = polynomial_hash_terms(&address.offset, pointer_key(address.base));
    LLVMValueRef anchor = map_find(&self->anchors, hash);

    int64_t distance_bytes;
    if (anchor && addresses_distance(addresses, anchor, pointer, &distance_bytes) &&
        lift_folds_offset(pointer, distance_bytes)) {
        return true;
    }
    map_put(&self->lifter->scratch, &self->anchors, hash, pointer);
    return false;
}

static bool moves_steadily(struct discounter *self, LLVMValueRef pointer)
{
    struct evolution evolution;
    return self->loop && evolution_of_pointer(&self->nest, pointer, self->block->block, &evolution);
}

static void discount_address(struct discounter *self, uint32_t position)
{
    struct flow_node *node = &self->block->nodes[position];
    if (is_near_anchor(self, node->value)) {
        node->software_cycles = 0;
        self->is_replaced[position] = true;
    } else if (moves_steadily(self, node->value)) {
        uint32_t add_cycles = self->lifter->components->of[COMPONENT_ADD].software_cycles;
        node->software_cycles = min_u64(node->software_cycles, add_cycles);
        self->is_replaced[position] = true;
    }
}

static bool only_feeds_replaced(const struct discounter *self, const struct flow_node *node)
{
    bool is_so = node->role == ROLE_OPERATION && !node->is_live_out && node->users.count > 0;
    for (uint32_t index = 0; is_so && index < node->users.count; index++) {
        is_so = self->is_replaced[node->users.items[index]];
    }
    return is_so;
}

static void discount(struct discounter *self)
{
    struct flow_node *nodes = self->block->nodes;
    for (uint32_t position = 0; position < self->block->node_count; position++) {
        const struct flow_node *node = &nodes[position];
        bool has_variable_index = node->operands.count > 1;
        if (node->role == ROLE_OPERATION && LLVMIsAGetElementPtrInst(node->value) &&
            has_variable_index) {
            discount_address(self, position);
        }
    }

    for (uint32_t position = self->block->node_count; position-- > 0;) {
        if (only_feeds_replaced(self, &nodes[position])) {
            nodes[position].software_cycles = 0;
            self->is_replaced[position] = true;
        }
    }
}

bool lift_discount_addressing(struct lifter *lifter, struct flow_block *block)
{
    struct discounter self = {
        .lifter = lifter,
        .block = block,
        .loop = loops_around(&lifter->loops, block->block),
        .is_replaced = ARENA_NEW(&lifter->scratch, bool, block->node_count),
    };
    if (!self.is_replaced) {
        return false;
    }

    self.nest = nest_open(lifter->ir, &lifter->loops, self.loop);
    discount(&self);
    bool succeeded = !nest_exhausted(&self.nest) && !lifter->scratch.exhausted;
    nest_close(&self.nest);
    return succeeded;
}

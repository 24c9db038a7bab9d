#include "machine/text/slots.h"

enum {
    SLOT_BYTES = 8,
    SLOT_COUNT = 1 << 14, /* Those further down a frame are never private. */
};

/* What a slot is used for: one of these, or the number of the register that it saves. */
enum {
    USE_SPILL = RISCV_DISCARD,
    USE_OTHER,
};

struct slot {
    const struct function *owner; /* Any other function has not used it yet. */
    uint8_t use;
};

struct slot_table {
    struct slot slots[SLOT_COUNT];
    register_mask reserved;

    int32_t save_offsets[RISCV_REGISTER_COUNT];
    register_mask saved; /* Their entry values go to one place, and come back from it. */
};

struct slot_table *slot_table_create(struct arena *arena, register_mask reserved)
{
    struct slot_table *table = ARENA_NEW(arena, struct slot_table, 1);
    if (table) {
        table->reserved = reserved;
    }
    return table;
}

/* Whether an access moves the whole of one of `registers` to or from that register's place. */
static bool is_at_save_offset(const struct slot_table *table, const struct statement *access,
                              register_mask registers)
{
    unsigned number = data_register(&access->decoded);
    return access->flags & AT_FRAME_OFFSET && registers & register_bit(number) &&
           access->decoded.access_bytes == SLOT_BYTES &&
           access->frame_offset == table->save_offsets[number];
}

/* An entry value that goes to two places, or never comes back, is data such as a return address. */
static void find_saved_registers(struct slot_table *table, const struct function *function)
{
    register_mask stored = 0;
    register_mask doubted = table->reserved;
    FOR_EACH_NODE_OF (node, function) {
        FOR_EACH_STATEMENT (at, node) {
            if (at->flags & STORES_ENTRY_VALUE) {
                register_mask bit = register_bit(at->decoded.source2);
                doubted |= is_at_save_offset(table, at, stored) ? 0 : stored & bit;
                stored |= bit;
                table->save_offsets[at->decoded.source2] = at->frame_offset;
            }
        }
    }

    table->saved = 0;
    FOR_EACH_NODE_OF (node, function) {
        FOR_EACH_STATEMENT (at, node) {
            if (is_at_save_offset(table, at, stored & ~doubted)) {
                table->saved |= instruction_writes(at);
            }
        }
    }
}

static struct slot *slot_at(struct slot_table *table, int32_t offset)
{
    uint32_t index = (uint32_t)(-(offset + 1)) / SLOT_BYTES;
    return index < SLOT_COUNT ? &table->slots[index] : NULL;
}

static unsigned use_of(const struct slot_table *table, const struct statement *access,
                       bool trusts_saves)
{
    bool is_marked = access->flags & IS_MARKED_SPILL;
    bool moves_entry_value =
        access->decoded.unit == RISCV_UNIT_LOAD || access->flags & STORES_ENTRY_VALUE;
    if ((trusts_saves || is_marked) && moves_entry_value &&
        is_at_save_offset(table, access, table->saved)) {
        return data_register(&access->decoded);
    }
    return is_marked ? USE_SPILL : USE_OTHER;
}

static void claim(struct slot *slot, const struct function *function, unsigned use)
{
    if (slot) {
        slot->use = slot->owner != function || slot->use == use ? use : USE_OTHER;
        slot->owner = function;
    }
}

static void claim_slots(struct slot_table *table, const struct function *function,
                        const struct statement *access, bool trusts_saves)
{
    struct slot *first = slot_at(table, access->frame_offset);
    struct slot *last = slot_at(table, access->frame_offset + access->decoded.access_bytes - 1);
    unsigned use = first == last ? use_of(table, access, trusts_saves) : USE_OTHER;
    claim(first, function, use);
    claim(last, function, use);
}

/*
 * A copy of a global register variable looks just like a save. It gives itself away by a comment,
 * or when its address is taken.
 */
static void disown_variable(struct slot_table *table, const struct function *function,
                            const struct statement *statement)
{
    bool is_named = statement->flags & AT_FRAME_OFFSET && statement->flags & NAMES_VARIABLE;
    bool is_variable = is_named || statement->flags & MAKES_FRAME_ADDRESS;
    struct slot *slot = is_variable ? slot_at(table, statement->frame_offset) : NULL;
    if (slot && slot->use != USE_SPILL && !function->has_private_frame) {
        slot->use = USE_OTHER;
    }
}

void find_slots(struct slot_table *table, const struct function *function, bool trusts_saves)
{
    find_saved_registers(table, function);
    FOR_EACH_NODE_OF (node, function) {
        FOR_EACH_STATEMENT (at, node) {
            if (at->flags & AT_FRAME_OFFSET) {
                claim_slots(table, function, at, trusts_saves);
            }
        }
    }

    FOR_EACH_NODE_OF (node, function) {
        FOR_EACH_STATEMENT (at, node) {
            disown_variable(table, function, at);
        }
    }

    FOR_EACH_NODE_OF (node, function) {
        FOR_EACH_STATEMENT (at, node) {
            const struct slot *slot =
                at->flags & AT_FRAME_OFFSET ? slot_at(table, at->frame_offset) : NULL;
            if (slot && slot->use != USE_OTHER) {
                at->flags |= slot->use == USE_SPILL ? IN_SPILL_SLOT : IN_SAVE_SLOT;
            }
        }
    }
}

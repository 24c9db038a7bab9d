/*
 * A region's dependence graph: who produces each operand, and which nodes keep their order whatever
 * their registers. Reuse of a register is no edge here, since renaming changes it.
 */
#include "machine/schedule/region.h"

#include "machine/routine.h"

#include <string.h>

static bool is_opaque(const struct machine_instruction *instruction)
{
    return instruction->flags & MACHINE_OPAQUE;
}

register_mask registers_written(const struct machine_instruction *instruction)
{
    return is_opaque(instruction) ? instruction->writes & ~UINT64_C(1)
                                  : register_bit(instruction->decoded.destination);
}

static register_mask registers_read(const struct machine_block *block,
                                    const struct machine_instruction *instruction)
{
    bool is_barrier = instruction->flags & MACHINE_PINNED && instruction->origin + 1 < block->count;
    return is_barrier ? EVERY_REGISTER : instruction_sources(instruction);
}

register_mask live_before(const struct machine_block *block,
                          const struct machine_instruction *instruction, register_mask live)
{
    return (live & ~registers_written(instruction)) | registers_read(block, instruction);
}

/* Values. */

/* What the registers hold at one point of the region. */
struct register_file {
    uint8_t producers[RISCV_REGISTER_COUNT];
    struct address values[RISCV_REGISTER_COUNT]; /* Only of those that have a producer. */
};

/* A root of its own for each register that each node writes. The registers' numbers come first. */
static struct address new_root(unsigned node, unsigned number)
{
    return (struct address){.root = (node + 1) * RISCV_REGISTER_COUNT + number};
}

static struct address register_plus(const struct register_file *file, unsigned base, int32_t offset)
{
    struct address sum =
        file->producers[base] == NO_NODE ? (struct address){.root = base} : file->values[base];
    sum.offset += offset;
    return sum;
}

static bool has_known_immediate(const struct machine_instruction *instruction)
{
    return !is_opaque(instruction) && !instruction->relocation;
}

static bool adds_constant(const struct machine_instruction *instruction)
{
    return has_known_immediate(instruction) && instruction->decoded.opcode == RISCV_OP_ADDI;
}

static void bind_result(struct region *region, unsigned index)
{
    region->is_renamable[index] = false;
    region->nodes[index].bound_writes = registers_written(&region->nodes[index].original);
}

/* Keeps the values that these registers now hold from being renamed. */
static void bind_values(struct region *region, const struct register_file *file,
                        register_mask registers)
{
    for (; registers; registers &= registers - 1) {
        unsigned producer = file->producers[__builtin_ctzll(registers)];
        if (producer != NO_NODE) {
            bind_result(region, producer);
        }
    }
}

static void make_node(struct region *region, unsigned index,
                      const struct machine_instruction *instruction, bool follows_glue,
                      const struct register_file *file)
{
    enum {
        UNCHANGING =
            MACHINE_VERBATIM | MACHINE_PINNED | MACHINE_OPAQUE | MACHINE_GLUED | MACHINE_ORDERED
    };
    struct node *node = &region->nodes[index];

    *node = (struct node){.original = *instruction, .forwarder = NO_NODE};
    node->is_verbatim = follows_glue || instruction->flags & UNCHANGING;
    region->is_renamable[index] = true;
    if (node->is_verbatim || !(registers_written(instruction) & region->writable)) {
        bind_result(region, index);
    }
    if (node->is_verbatim) {
        node->verbatim_reads = registers_read(region->block, instruction);
        bind_values(region, file, node->verbatim_reads);
    }

    const struct riscv_instruction *decoded = &instruction->decoded;
    if (is_access(decoded)) {
        *(is_load(decoded) ? &region->loads : &region->stores) |= node_bit(index);
        node->address = has_known_immediate(instruction)
                            ? register_plus(file, decoded->source1, decoded->immediate)
                            : new_root(index, RISCV_DISCARD);
    }
}

static struct operation make_operation(unsigned index,
                                       const struct machine_instruction *instruction,
                                       const struct register_file *file)
{
    struct operation operation = {
        .decoded = instruction->decoded,
        .position = (uint8_t)index,
        .partner = NO_NODE,
    };
    if (is_opaque(instruction)) {
        operation.decoded = (struct riscv_instruction){
            .unit = instruction->decoded.unit,
            .destination = RISCV_DISCARD,
        };
    }

    for (unsigned source = 0; source < SOURCE_COUNT; source++) {
        operation.producers[source] = file->producers[source_register(&operation.decoded, source)];
    }
    return operation;
}

static struct address result_of(const struct register_file *file, unsigned index,
                                const struct machine_instruction *instruction, unsigned number)
{
    const struct riscv_instruction *decoded = &instruction->decoded;
    if (adds_constant(instruction)) {
        return register_plus(file, decoded->source1, decoded->immediate);
    }

    /* This is how c.mv decodes. */
    bool is_copy = has_known_immediate(instruction) && decoded->opcode == RISCV_OP_ADD &&
                   decoded->source1 == RISCV_ZERO;
    return is_copy ? register_plus(file, decoded->source2, 0) : new_root(index, number);
}

static void record_results(struct register_file *file, unsigned index,
                           const struct machine_instruction *instruction)
{
    for (register_mask left = registers_written(instruction); left; left &= left - 1) {
        unsigned number = (unsigned)__builtin_ctzll(left);
        file->values[number] = result_of(file, index, instruction, number);
        file->producers[number] = (uint8_t)index;
    }
}

void trace_values(struct region *region, const struct machine_instruction *instructions,
                  bool follows_glue, struct layout *layout)
{
    struct register_file file;
    memset(file.producers, NO_NODE, sizeof file.producers);
    region->loads = region->stores = 0;

    for (unsigned index = 0; index < region->count; index++) {
        make_node(region, index, &instructions[index], follows_glue, &file);
        layout->order[index] = (uint8_t)index;
        layout->operations[index] = make_operation(index, &instructions[index], &file);
        record_results(&file, index, &instructions[index]);
        follows_glue = instructions[index].flags & MACHINE_GLUED;
    }
    bind_values(region, &file, region->live_out & region->writable);
}

/* Order. */

static bool bytes_overlap(const struct node *one, int64_t one_offset, const struct node *other,
                          int64_t other_offset)
{
    return one_offset < other_offset + other->original.decoded.access_bytes &&
           other_offset < one_offset + one->original.decoded.access_bytes;
}

enum overlap find_overlap(const struct node *one, const struct node *other)
{
    if (one->address.root == other->address.root) {
        return bytes_overlap(one, one->address.offset, other, other->address.offset)
                   ? OVERLAP_ALWAYS
                   : OVERLAP_NEVER;
    }

    uint32_t one_flags = one->original.flags;
    uint32_t other_flags = other->original.flags;
    if ((one_flags ^ other_flags) & MACHINE_PRIVATE) {
        return OVERLAP_NEVER;
    }
    if (!(one_flags & MACHINE_PRIVATE) || (one_flags | other_flags) & MACHINE_OPAQUE) {
        return OVERLAP_PERHAPS;
    }
    return bytes_overlap(one, one->original.frame_offset, other, other->original.frame_offset)
               ? OVERLAP_ALWAYS
               : OVERLAP_NEVER;
}

static void order_after_aliases(struct region *region, unsigned index)
{
    struct node *node = &region->nodes[index];
    bool loads = is_load(&node->original.decoded);
    node_set rivals = (region->stores | (loads ? 0 : region->loads)) & nodes_before(index);

    while (rivals) {
        unsigned rival = take_node(&rivals);
        enum overlap overlap = find_overlap(&region->nodes[rival], node);
        if (overlap != OVERLAP_NEVER) {
            node->predecessors |= node_bit(rival);
        }
        if (overlap == OVERLAP_ALWAYS && loads) {
            node->forwarder = (uint8_t)rival;
        }
    }
}

/* The earlier nodes that later ones of some kind must follow. */
struct fences {
    node_set pinned;
    node_set ordered;
    node_set maybe_volatile;
    node_set may_grow_stack;
};

/* A node that keeps its order with the others of a group. */
static void order_within(node_set *group, struct region *region, unsigned index)
{
    region->nodes[index].predecessors |= *group;
    *group |= node_bit(index);
}

static void order_access(struct region *region, unsigned index, struct fences *fences)
{
    region->nodes[index].predecessors |= fences->may_grow_stack;
    order_after_aliases(region, index);
    if (!region->block->no_volatile && !has_flag(region, index, MACHINE_SPILL)) {
        order_within(&fences->maybe_volatile, region, index);
    }
}

static void order_stack_update(struct region *region, unsigned index, struct fences *fences)
{
    struct node *node = &region->nodes[index];
    const struct riscv_instruction *decoded = &node->original.decoded;
    bool is_step = adds_constant(&node->original) && decoded->source1 == RISCV_SP;

    if (!is_step || decoded->immediate >= 0) {
        node->predecessors |= (region->loads | region->stores) & nodes_before(index);
    }
    if (!is_step || decoded->immediate <= 0) {
        fences->may_grow_stack |= node_bit(index);
    }
}

void trace_order(struct region *region)
{
    struct fences fences = {0};
    for (unsigned index = 0; index < region->count; index++) {
        struct node *node = &region->nodes[index];
        node->predecessors = fences.pinned;

        if (has_flag(region, index, MACHINE_PINNED)) {
            node->predecessors = nodes_before(index);
            fences.pinned |= node_bit(index);
        }
        if (has_flag(region, index, MACHINE_ORDERED)) {
            order_within(&fences.ordered, region, index);
        }
        if (is_access(&node->original.decoded)) {
            order_access(region, index, &fences);
        }
        if (registers_written(&node->original) & register_bit(RISCV_SP)) {
            order_stack_update(region, index, &fences);
        }
    }
}

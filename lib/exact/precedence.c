#include "exact/precedence.h"

#include "machine/schedule/region.h"
#include "support/vector.h"

#include <string.h>

struct tracer {
    struct arena *arena;
    const struct routine *routine;
    const struct routine_block *block;
    const uint32_t *entry_classes;
    local_value *values; /* By location, at the instruction in hand. */
    struct node *nodes;  /* By instruction: the address that it accesses, or computes. */
    uint64_t *ancestors; /* A row of bits for each instruction. */
    struct edge *edges;  /* Those of the instruction in hand. */
    uint32_t edge_count;
    VECTOR(struct fixed_read) fixed_reads;
};

static size_t row_words(const struct routine_block *block)
{
    return (block->count + 63) / 64;
}

static bool has_ancestor(const struct routine_block *block, const uint64_t *ancestors,
                         uint32_t index, uint32_t ancestor)
{
    return ancestors[index * row_words(block) + ancestor / 64] >> ancestor % 64 & 1;
}

/* Values. */

/* Also for c.mv, which decodes as an addition to x0. */
static unsigned moved_register(const struct riscv_instruction *move)
{
    return move->source1 == RISCV_ZERO ? move->source2 : move->source1;
}

static bool has_known_operands(const struct machine_instruction *instruction)
{
    return !(instruction->flags & MACHINE_OPAQUE) && !instruction->relocation;
}

static bool adds_constant(const struct machine_instruction *instruction)
{
    const struct riscv_instruction *decoded = &instruction->decoded;
    return has_known_operands(instruction) &&
           (decoded->opcode == RISCV_OP_ADDI ||
            (decoded->opcode == RISCV_OP_ADD && decoded->source1 == RISCV_ZERO));
}

/* Pointers that enter the block as copies of each other have one root. */
static local_value root_of(const struct tracer *tracer, local_value value)
{
    if (!tracer->entry_classes || value >= FIRST_RESULT) {
        return value;
    }

    local_value root = 0;
    while (tracer->entry_classes[root] != tracer->entry_classes[value]) {
        root++;
    }
    return root;
}

static struct address value_plus(const struct tracer *tracer, local_value value, int32_t offset)
{
    uint32_t producer = producer_of(value);
    bool is_sum = producer != NO_ORIGIN && adds_constant(&tracer->nodes[producer].original);
    struct address sum =
        is_sum ? tracer->nodes[producer].address : (struct address){.root = root_of(tracer, value)};
    sum.offset += offset;
    return sum;
}

static local_value result_of(uint32_t index, unsigned number)
{
    return FIRST_RESULT + index * RISCV_DISCARD + number;
}

static struct address address_of(const struct tracer *tracer, uint32_t index)
{
    const struct machine_instruction *instruction = &tracer->block->instructions[index];
    const struct riscv_instruction *decoded = &instruction->decoded;
    if (!has_known_operands(instruction)) {
        return (struct address){.root = result_of(index, RISCV_ZERO)};
    }

    unsigned base = is_access(decoded) ? decoded->source1 : moved_register(decoded);
    bool has_offset = is_access(decoded) || decoded->opcode == RISCV_OP_ADDI;
    return value_plus(tracer, tracer->values[base], has_offset ? decoded->immediate : 0);
}

/* Edges. */

static void add_edge(struct tracer *tracer, uint32_t index, struct edge edge)
{
    size_t words = row_words(tracer->block);
    uint64_t *row = &tracer->ancestors[index * words];

    for (size_t word = 0; word < words; word++) {
        row[word] |= tracer->ancestors[edge.from * words + word];
    }
    row[edge.from / 64] |= UINT64_C(1) << edge.from % 64;
    tracer->edges[tracer->edge_count++] = edge;
}

static void read_value(struct tracer *tracer, uint32_t index, local_value value)
{
    uint32_t producer = producer_of(value);
    bool is_new = producer != NO_ORIGIN;
    for (uint32_t edge = 0; is_new && edge < tracer->edge_count; edge++) {
        is_new = tracer->edges[edge].from != producer;
    }
    if (is_new) {
        add_edge(tracer, index, (struct edge){.from = producer, .is_data = true});
    }
}

static bool accesses_keep_order(const struct routine *routine, const struct node *one,
                                const struct node *other)
{
    if (!routine->no_volatile && !((one->original.flags | other->original.flags) & MACHINE_SPILL)) {
        return true;
    }
    return (is_store(&one->original.decoded) || is_store(&other->original.decoded)) &&
           find_overlap(one, other) != OVERLAP_NEVER;
}

static bool is_fence(const struct machine_instruction *instruction)
{
    return instruction->flags & MACHINE_PINNED ||
           instruction_results(instruction) & register_bit(RISCV_SP);
}

static bool keep_order(const struct tracer *tracer, uint32_t earlier, uint32_t later)
{
    const struct machine_instruction *one = &tracer->block->instructions[earlier];
    const struct machine_instruction *other = &tracer->block->instructions[later];

    if (is_fence(one) || is_fence(other) || one->flags & other->flags & MACHINE_ORDERED ||
        (one->flags & MACHINE_GLUED && earlier + 1 == later)) {
        return true;
    }
    return is_access(&one->decoded) && is_access(&other->decoded) &&
           accesses_keep_order(tracer->routine, &tracer->nodes[earlier], &tracer->nodes[later]);
}

static void find_edges(struct tracer *tracer, uint32_t index)
{
    const struct machine_instruction *instructions = tracer->block->instructions;
    tracer->edge_count = 0;

    for (register_mask left = instruction_sources(&instructions[index]); left; left &= left - 1) {
        read_value(tracer, index, tracer->values[__builtin_ctzll(left)]);
    }

    /* From the nearest, whose ancestors then need no edge. */
    for (uint32_t earlier = index; earlier-- > 0;) {
        if (!(instructions[earlier].flags & MACHINE_COPY) &&
            !has_ancestor(tracer->block, tracer->ancestors, index, earlier) &&
            keep_order(tracer, earlier, index)) {
            add_edge(tracer, index, (struct edge){.from = earlier});
        }
    }
}

bool keeps_registers(const struct routine_block *block, uint32_t index)
{
    enum {
        UNCHANGING = MACHINE_VERBATIM | MACHINE_OPAQUE | MACHINE_GLUED | MACHINE_ORDERED
    };
    return block->instructions[index].flags & UNCHANGING ||
           (index > 0 && block->instructions[index - 1].flags & MACHINE_GLUED);
}

static void note_fixed_reads(struct tracer *tracer, register_mask registers)
{
    for (; registers; registers &= registers - 1) {
        uint8_t number = (uint8_t)__builtin_ctzll(registers);
        (void)VECTOR_PUSH(tracer->arena, &tracer->fixed_reads,
                          (struct fixed_read){tracer->values[number], number});
    }
}

static void trace_operation(struct tracer *tracer, uint32_t index, struct dependent *dependent)
{
    const struct machine_instruction *instruction = &tracer->block->instructions[index];
    tracer->nodes[index] =
        (struct node){.original = *instruction, .address = address_of(tracer, index)};

    find_edges(tracer, index);
    struct edge *edges = ARENA_NEW(tracer->arena, struct edge, tracer->edge_count);
    if (edges) {
        dependent->edges = memcpy(edges, tracer->edges, tracer->edge_count * sizeof *edges);
        dependent->edge_count = tracer->edge_count;
    }

    if (!(instruction->flags & MACHINE_OPAQUE)) {
        for (unsigned source = 0; source < SOURCE_COUNT; source++) {
            unsigned number = source_register(&instruction->decoded, source);
            dependent->sources[source] = tracer->values[number];
        }
    }
    if (keeps_registers(tracer->block, index)) {
        note_fixed_reads(tracer, instruction_sources(instruction));
    }
    for (register_mask left = instruction_results(instruction); left; left &= left - 1) {
        unsigned number = (unsigned)__builtin_ctzll(left);
        tracer->values[number] = result_of(index, number);
    }
}

bool find_precedence(struct arena *arena, const struct routine *routine,
                     const struct routine_block *block, const uint32_t *entry_classes,
                     struct precedence *precedence)
{
    size_t ancestor_words = block->count * row_words(block);
    struct dependent *dependents = ARENA_NEW(arena, struct dependent, block->count);
    struct tracer tracer = {
        .arena = arena,
        .routine = routine,
        .block = block,
        .entry_classes = entry_classes,
        .values = ARENA_NEW(arena, local_value, LOCATION_LIMIT),
        .nodes = ARENA_NEW(arena, struct node, block->count),
        .ancestors = ARENA_NEW(arena, uint64_t, ancestor_words),
        .edges = ARENA_NEW(arena, struct edge, block->count),
    };
    if (arena->exhausted) {
        return false;
    }

    for (local_value location = 0; location < LOCATION_LIMIT; location++) {
        tracer.values[location] = location;
    }
    for (uint32_t index = 0; index < block->count; index++) {
        const struct machine_instruction *instruction = &block->instructions[index];
        if (instruction->flags & MACHINE_COPY) {
            tracer.values[copy_destination(routine, instruction)] =
                tracer.values[copy_source(routine, instruction)];
        } else {
            trace_operation(&tracer, index, &dependents[index]);
        }
    }

    *precedence = (struct precedence){
        .routine = routine,
        .block = block,
        .dependents = dependents,
        .final_values = tracer.values,
        .ancestors = tracer.ancestors,
        .fixed_reads = tracer.fixed_reads.items,
        .fixed_read_count = tracer.fixed_reads.count,
    };
    return !arena->exhausted;
}

bool must_precede(const struct precedence *precedence, uint32_t one, uint32_t other)
{
    return has_ancestor(precedence->block, precedence->ancestors, other, one);
}

bool may_be_neighbours(const struct precedence *precedence, uint32_t first, uint32_t second)
{
    const struct machine_instruction *instructions = precedence->block->instructions;
    if (instructions[first].flags & MACHINE_GLUED ||
        (second > 0 && instructions[second - 1].flags & MACHINE_GLUED)) {
        return second == first + 1;
    }

    const struct dependent *dependent = &precedence->dependents[second];
    for (uint32_t edge = 0; edge < dependent->edge_count; edge++) {
        if (must_precede(precedence, first, dependent->edges[edge].from)) {
            return false;
        }
    }
    return first != second && !must_precede(precedence, second, first);
}

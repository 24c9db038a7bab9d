/*
 * A *cell* is an allocatable register or a slot, and a *layout* says which value each cell holds.
 * Within a block, a value is numbered by the first cell that has it on entry in the input, or is
 * MOST_CELLS plus the index of the operation that makes it.
 *
 * Working from the last block back, it finds the cheapest way from each layout to the routine's
 * end. It makes no idle copy: of a dead value, to a cell that has it, or that is overwritten
 * unread. Otherwise a partial block is given up only if it has lost a value or cannot beat the best
 * so far.
 */
#include "exact/enumerate.h"

#include <stdlib.h>
#include <string.h>

#include "support/arena.h"

enum {
    MOST_CELLS = 6,
    MOST_LAYOUTS = 1024,
    MOST_LENGTH = 16,
    CLOBBER = MOST_LENGTH, /* Stands for the operation that makes a call's second result. */
    NOTHING = 31, /* A value that is never needed, or the cell of a register that is none. */
};

typedef uint32_t set; /* Of values, cells or operations. */

struct layout {
    uint8_t values[MOST_CELLS];
};

struct operation {
    const struct machine_instruction *instruction;
    uint8_t sources[2]; /* Values. */
    set predecessors;
    set partners; /* With which a rule might fuse it, going by the opcodes. */
    bool suits_copies;
};

/* The cheapest way on from the entry of a block. */
struct way {
    struct layout entry;
    uint64_t cost;
    struct machine_instruction instructions[MOST_LENGTH];
    size_t count;
    const struct way *next;
};

struct stage {
    const struct routine_block *block;
    bool loops;
    struct layout entry; /* Both are the input's. */
    struct layout exit;
    set entry_needs;
    set exit_needs;

    struct operation operations[MOST_LENGTH];
    unsigned operation_count;

    struct way *ways;
    size_t way_count;
    uint64_t least_cost;
};

struct enumeration {
    const struct routine *routine;
    const struct cost_model *model;
    uint64_t ceiling; /* More than the input costs. No way that reaches it matters. */
    unsigned locations[MOST_CELLS];
    unsigned cell_count;
    unsigned register_count;              /* These cells come first. */
    struct machine_instruction copies[6]; /* One of each kind. */
    bool copies_may_pair;
    struct stage stages[TINY_BLOCKS];

    /* The block that is being written. */
    const struct stage *stage;
    const struct stage *next; /* Or NULL. */
    struct way *way;
    struct machine_instruction written[MOST_LENGTH];
};

struct partial {
    struct layout layout;
    set done;
    set unread_copies;
    unsigned copies_left; /* All of them are to be made. */
    size_t count;
    uint32_t cycles; /* Of what is written, but for the instruction that is being appended. */
};

static set only(unsigned member)
{
    return member == NOTHING ? 0 : (set)1 << member;
}

static unsigned cell_of(const struct enumeration *search, unsigned location)
{
    for (unsigned cell = 0; cell < search->cell_count; cell++) {
        if (search->locations[cell] == location) {
            return cell;
        }
    }
    return NOTHING;
}

static uint8_t value_at(const struct enumeration *search, struct layout layout, unsigned location)
{
    unsigned cell = cell_of(search, location);
    return cell == NOTHING ? NOTHING : layout.values[cell];
}

static void put(const struct enumeration *search, struct layout *layout, unsigned location,
                unsigned value)
{
    unsigned cell = cell_of(search, location);
    if (cell != NOTHING) {
        layout->values[cell] = (uint8_t)value;
    }
}

static set values_in(const struct enumeration *search, struct layout layout)
{
    set values = 0;
    for (unsigned cell = 0; cell < search->cell_count; cell++) {
        values |= only(layout.values[cell]);
    }
    return values;
}

/* ---- What the input does ---- */

/* The value to which the block's `addi` instructions add `*offset` to make `value`. */
static unsigned root_of(const struct stage *stage, unsigned value, int32_t *offset)
{
    while (value >= MOST_CELLS && value != NOTHING) {
        const struct operation *maker = &stage->operations[value - MOST_CELLS];
        if (maker->instruction->decoded.opcode != RISCV_OP_ADDI) {
            break;
        }
        *offset += maker->instruction->decoded.immediate;
        value = maker->sources[0];
    }
    return value;
}

static bool may_conflict(const struct stage *stage, const struct operation *earlier,
                         const struct operation *later)
{
    const struct riscv_instruction *first = &earlier->instruction->decoded;
    const struct riscv_instruction *second = &later->instruction->decoded;
    if (!first->access_bytes || !second->access_bytes ||
        (first->unit == RISCV_UNIT_LOAD && second->unit == RISCV_UNIT_LOAD)) {
        return false;
    }

    int32_t from = first->immediate;
    int32_t to = second->immediate;
    return root_of(stage, earlier->sources[0], &from) != root_of(stage, later->sources[0], &to) ||
           (to - from < first->access_bytes && from - to < second->access_bytes);
}

static bool might_fuse(const struct enumeration *search, const struct machine_instruction *first,
                       const struct machine_instruction *second)
{
    return !((first->flags | second->flags) & MACHINE_OPAQUE) &&
           rules_candidates(search->model->rules, first->decoded.opcode, second->decoded.opcode);
}

static bool suits_copies(const struct enumeration *search,
                         const struct machine_instruction *instruction)
{
    bool suits = false;
    for (size_t kind = 0; kind < COUNT_OF(search->copies); kind++) {
        suits |= might_fuse(search, instruction, &search->copies[kind]) ||
                 might_fuse(search, &search->copies[kind], instruction);
    }
    return suits;
}

/* Tells whether the instruction writes a register beside its destination. */
static bool clobber(const struct enumeration *search, struct layout *layout,
                    const struct machine_instruction *instruction)
{
    register_mask others =
        instruction_results(instruction) & ~register_bit(instruction->decoded.destination);
    if (others) {
        put(search, layout, (unsigned)__builtin_ctzll(others), MOST_CELLS + CLOBBER);
    }
    return others != 0;
}

static void add_operation(const struct enumeration *search, struct stage *stage,
                          const struct machine_instruction *instruction)
{
    unsigned index = stage->operation_count++;
    struct operation *operation = &stage->operations[index];
    *operation =
        (struct operation){instruction,
                           .sources = {value_at(search, stage->exit, instruction->decoded.source1),
                                       value_at(search, stage->exit, instruction->decoded.source2)},
                           .suits_copies = suits_copies(search, instruction)};

    for (unsigned other = 0; other < index; other++) {
        struct operation *earlier = &stage->operations[other];
        if (instruction->flags & MACHINE_PINNED || may_conflict(stage, earlier, operation) ||
            (only(operation->sources[0]) | only(operation->sources[1])) &
                only(MOST_CELLS + other)) {
            operation->predecessors |= only(other);
        }
        if (might_fuse(search, earlier->instruction, instruction) ||
            might_fuse(search, instruction, earlier->instruction)) {
            earlier->partners |= only(index);
            operation->partners |= only(other);
        }
    }

    put(search, &stage->exit, instruction->decoded.destination, MOST_CELLS + index);
    clobber(search, &stage->exit, instruction);
}

static void trace_block(const struct enumeration *search, struct stage *stage)
{
    stage->exit = stage->entry;
    stage->operation_count = 0;
    for (size_t index = 0; index < stage->block->count; index++) {
        const struct machine_instruction *instruction = &stage->block->instructions[index];
        if (instruction->flags & MACHINE_COPY) {
            unsigned from = copy_source(search->routine, instruction);
            put(search, &stage->exit, copy_destination(search->routine, instruction),
                value_at(search, stage->exit, from));
        } else {
            add_operation(search, stage, instruction);
        }
    }
}

/* Cells hold one value where two paths join if they do on both. */
static struct layout join(const struct enumeration *search, struct layout one, struct layout other)
{
    struct layout joined = {0};
    for (unsigned cell = 0; cell < search->cell_count; cell++) {
        uint8_t first = 0;
        while (one.values[first] != one.values[cell] || other.values[first] != other.values[cell]) {
            first++;
        }
        joined.values[cell] = first;
    }
    return joined;
}

static void trace_routine(struct enumeration *search)
{
    struct layout incoming = {{0, 1, 2, 3, 4, 5}};
    for (size_t number = 0; number < search->routine->block_count; number++) {
        struct stage *stage = &search->stages[number];
        stage->block = &search->routine->blocks[number];
        stage->loops = stage->block->successor_count > 0 && stage->block->successors[0] == number;
        stage->entry = join(search, incoming, incoming);
        trace_block(search, stage);

        for (unsigned round = 0; stage->loops && round < MOST_CELLS; round++) {
            stage->entry = join(search, stage->entry, stage->exit);
            trace_block(search, stage);
        }
        incoming = stage->exit;
    }
}

static set values_needed(const struct stage *stage, set done)
{
    set needed = stage->exit_needs;
    for (unsigned index = 0; index < stage->operation_count; index++) {
        const struct operation *operation = &stage->operations[index];
        needed |=
            done & only(index) ? 0 : only(operation->sources[0]) | only(operation->sources[1]);
    }
    return needed & (done << MOST_CELLS | (only(MOST_CELLS) - 1));
}

static void find_needs(struct stage *stage, const struct stage *next)
{
    for (unsigned round = 0; round <= MOST_CELLS; round++) {
        set wanted = (next ? next->entry_needs : 0) | (stage->loops ? stage->entry_needs : 0);
        for (unsigned cell = 0; cell < MOST_CELLS; cell++) {
            stage->exit_needs |= wanted & only(cell) ? only(stage->exit.values[cell]) : 0;
        }
        stage->entry_needs = values_needed(stage, 0);
    }
}

/* ---- Every rewriting of one block ---- */

/* Whether a block that ends with `layout` has what a successor's `entry` expects. */
static bool supplies(const struct enumeration *search, struct layout layout, struct layout entry)
{
    for (unsigned cell = 0; cell < search->cell_count; cell++) {
        uint8_t value = entry.values[cell];
        if (value != NOTHING && layout.values[cell] != search->stage->exit.values[value]) {
            return false;
        }
    }
    return true;
}

static void offer(struct enumeration *search, const struct partial *partial, uint64_t cost,
                  const struct way *next)
{
    struct way *way = search->way;
    if (cost < way->cost) {
        way->cost = cost;
        way->count = partial->count;
        way->next = next;
        memcpy(way->instructions, search->written, sizeof search->written);
    }
}

static void finish(struct enumeration *search, const struct partial *partial, uint64_t cost)
{
    if (!search->next) {
        offer(search, partial, cost, NULL);
    } else if (!search->stage->loops || supplies(search, partial->layout, search->way->entry)) {
        for (size_t index = 0; index < search->next->way_count; index++) {
            const struct way *next = &search->next->ways[index];
            if (supplies(search, partial->layout, next->entry)) {
                offer(search, partial, cost + next->cost, next);
            }
        }
    }
}

/* The instructions to come each need a slot, unless they pair up or one joins `open`. */
static unsigned least_slots_left(const struct enumeration *search, set left, unsigned copies,
                                 const struct machine_instruction *open)
{
    unsigned pairable = 0;
    unsigned hosts = 0;
    bool may_join = open && copies > 0 && suits_copies(search, open);
    for (set rest = left; rest; rest &= rest - 1) {
        const struct operation *operation = &search->stage->operations[__builtin_ctz(rest)];
        pairable += operation->partners & left || (operation->suits_copies && copies > 0);
        hosts += operation->suits_copies;
        may_join |= open && might_fuse(search, open, operation->instruction);
    }

    unsigned guests = search->copies_may_pair || copies < hosts ? copies : hosts;
    return (unsigned)__builtin_popcount(left) + copies - (pairable + guests) / 2 - may_join;
}

static set operations_left(const struct stage *stage, const struct partial *partial)
{
    return (only(stage->operation_count) - 1) & ~partial->done;
}

/* The longest latency of the operations to come that nothing can fuse with. */
static uint32_t least_cycles_left(const struct stage *stage, set left)
{
    uint64_t cycles = 0;
    for (; left; left &= left - 1) {
        const struct operation *operation = &stage->operations[__builtin_ctz(left)];
        if (!operation->partners && !operation->suits_copies) {
            cycles = max_u64(cycles, single_execution(operation->instruction).latency_cycles);
        }
    }
    return (uint32_t)cycles;
}

static uint64_t least_total(const struct enumeration *search, const struct partial *partial,
                            struct block_cost so_far, const struct issue *issues)
{
    set left = operations_left(search->stage, partial);
    if (search->model->objective == OBJECTIVE_SIZE) {
        return so_far.bytes + 2 * ((uint64_t)__builtin_popcount(left) + partial->copies_left);
    }

    /* An open instruction may yet get a partner, which would change its timing. */
    bool is_open = !issues[partial->count - 1].is_second;
    const struct machine_instruction *open = is_open ? &search->written[partial->count - 1] : NULL;
    uint64_t slots = so_far.slots + least_slots_left(search, left, partial->copies_left, open);

    uint32_t settled_issue = partial->count > 1 ? issues[partial->count - 2].cycle : 0;
    uint64_t cycles = max_u64(is_open ? partial->cycles : so_far.cycles,
                              settled_issue + least_cycles_left(search->stage, left));
    return search->model->slot_weight * slots + cycles;
}

static void extend(struct enumeration *search, const struct partial *partial);

/* The search is as deep as a block is long. */
/* NOLINTBEGIN(misc-no-recursion) */

/* `cell` gets `value`, unless it is NOTHING. */
static void append(struct enumeration *search, struct partial partial,
                   const struct machine_instruction *instruction, unsigned cell, unsigned value)
{
    const struct stage *stage = search->stage;
    if (cell != NOTHING) {
        partial.layout.values[cell] = (uint8_t)value;
    }
    if (partial.unread_copies & only(cell) ||
        values_needed(stage, partial.done) & ~values_in(search, partial.layout)) {
        return;
    }
    partial.unread_copies |= instruction->flags & MACHINE_COPY ? only(cell) : 0;

    struct machine_instruction *last = &search->written[partial.count++];
    *last = *instruction;
    if (!(last->flags & MACHINE_OPAQUE)) {
        last->decoded.length_bytes = (uint8_t)assembled_length(search->routine, last);
    }
    struct issue issues[MOST_LENGTH];
    struct block_cost cost = cost_of_block(search->model, search->written, partial.count, issues);
    uint64_t factor = block_factor(search->model, stage->block);
    if (!operations_left(stage, &partial)) {
        finish(search, &partial, factor * cost.total);
    }
    if (last->flags & MACHINE_PINNED ||
        (!operations_left(stage, &partial) && !partial.copies_left)) {
        return;
    }

    uint64_t least = least_total(search, &partial, cost, issues);
    partial.cycles = cost.cycles;
    if (factor * least + (search->next ? search->next->least_cost : 0) < search->way->cost) {
        extend(search, &partial);
    }
}

static bool keeps_operands(const struct operation *operation)
{
    return operation->instruction->flags & (MACHINE_VERBATIM | MACHINE_OPAQUE);
}

static bool share_file(unsigned one, unsigned other)
{
    return (one < RISCV_FIRST_FLOAT) == (other < RISCV_FIRST_FLOAT);
}

/* The cells that an operand may name, or bit NOTHING if it names none. Any suits a result. */
static set choices(const struct enumeration *search, const struct partial *partial,
                   const struct operation *operation, unsigned original, unsigned value)
{
    if (cell_of(search, original) == NOTHING) {
        return (set)1 << NOTHING;
    }

    set cells = 0;
    for (unsigned cell = 0; cell < search->register_count; cell++) {
        bool suits = value == NOTHING || partial->layout.values[cell] == value;
        cells |= suits && share_file(search->locations[cell], original) ? only(cell) : 0;
    }
    return keeps_operands(operation) ? cells & only(cell_of(search, original)) : cells;
}

static void assign(const struct enumeration *search, uint8_t *operand, unsigned cell)
{
    *operand = cell == NOTHING ? *operand : (uint8_t)search->locations[cell];
}

static void try_results(struct enumeration *search, const struct partial *partial, unsigned index,
                        struct machine_instruction now)
{
    const struct operation *operation = &search->stage->operations[index];
    set results = choices(search, partial, operation, now.decoded.destination, NOTHING);
    for (; results; results &= results - 1) {
        unsigned cell = (unsigned)__builtin_ctz(results);
        assign(search, &now.decoded.destination, cell);
        append(search, *partial, &now, cell, MOST_CELLS + index);

        if (tiny_commutes(now.decoded.opcode) && !keeps_operands(operation)) {
            struct machine_instruction swapped = now;
            swapped.decoded.source1 = now.decoded.source2;
            swapped.decoded.source2 = now.decoded.source1;
            append(search, *partial, &swapped, cell, MOST_CELLS + index);
        }
    }
}

static void try_operation(struct enumeration *search, const struct partial *partial, unsigned index)
{
    const struct operation *operation = &search->stage->operations[index];
    struct machine_instruction now = *operation->instruction;
    set firsts = choices(search, partial, operation, now.decoded.source1, operation->sources[0]);
    set seconds = choices(search, partial, operation, now.decoded.source2, operation->sources[1]);

    for (; firsts; firsts &= firsts - 1) {
        for (set rest = seconds; rest; rest &= rest - 1) {
            unsigned first = (unsigned)__builtin_ctz(firsts);
            unsigned second = (unsigned)__builtin_ctz(rest);
            assign(search, &now.decoded.source1, first);
            assign(search, &now.decoded.source2, second);

            struct partial after = *partial;
            after.done |= only(index);
            after.done |= clobber(search, &after.layout, &now) ? only(CLOBBER) : 0;
            after.unread_copies &= ~(only(first) | only(second));
            try_results(search, &after, index, now);
        }
    }
}

static void try_copies(struct enumeration *search, const struct partial *partial, unsigned from)
{
    struct partial after = *partial;
    after.copies_left--;
    after.unread_copies &= ~only(from);

    unsigned limit = from < search->register_count ? search->cell_count : search->register_count;
    for (unsigned to = 0; to < limit; to++) {
        bool is_move = from < search->register_count && to < search->register_count;
        if (partial->layout.values[to] != partial->layout.values[from] &&
            (!is_move || share_file(search->locations[from], search->locations[to]))) {
            struct machine_instruction copy =
                make_copy(search->routine, search->stage->block, search->locations[from],
                          search->locations[to]);
            append(search, after, &copy, to, partial->layout.values[from]);
        }
    }
}

static void extend(struct enumeration *search, const struct partial *partial)
{
    const struct stage *stage = search->stage;
    for (unsigned index = 0; index < stage->operation_count; index++) {
        if (!(partial->done & only(index)) &&
            !(stage->operations[index].predecessors & ~partial->done)) {
            try_operation(search, partial, index);
        }
    }

    set needed = values_needed(stage, partial->done);
    for (unsigned cell = 0; cell < search->cell_count && partial->copies_left > 0; cell++) {
        if (needed & only(partial->layout.values[cell])) {
            try_copies(search, partial, cell);
        }
    }
}

/* NOLINTEND(misc-no-recursion) */

/* ---- Every layout of every block ---- */

/* Counts through the layouts of `values`, from all NOTHING. False once it is back there. */
static bool next_layout(const struct enumeration *search, struct layout *layout, set values)
{
    for (unsigned cell = 0; cell < search->cell_count; cell++) {
        uint8_t *value = &layout->values[cell];
        set later = *value == NOTHING ? values : values & ~(2 * only(*value) - 1);
        *value = later ? (uint8_t)__builtin_ctz(later) : NOTHING;
        if (later) {
            return true;
        }
    }
    return false;
}

static void solve_layout(struct enumeration *search, struct stage *stage, struct layout entry,
                         unsigned spare_copies)
{
    if (stage->way_count == MOST_LAYOUTS) {
        abort();
    }
    search->way = &stage->ways[stage->way_count++];
    *search->way = (struct way){.entry = entry, .cost = search->ceiling};

    /* Copies are allowed one by one, so that the bound is tight before there are many. */
    unsigned most = (unsigned)stage->block->count - stage->operation_count + spare_copies;
    for (unsigned copies = 0; copies <= most; copies++) {
        extend(search, &(struct partial){.layout = entry, .copies_left = copies});
    }
    stage->least_cost = min_u64(stage->least_cost, search->way->cost);
}

static void solve_stage(struct enumeration *search, struct stage *stage, unsigned spare_copies)
{
    search->stage = stage;
    stage->least_cost = search->ceiling;
    if (stage == search->stages) {
        solve_layout(search, stage, stage->entry, spare_copies);
        return;
    }

    struct layout entry;
    memset(entry.values, NOTHING, sizeof entry.values);
    do {
        if (values_in(search, entry) == stage->entry_needs) {
            solve_layout(search, stage, entry, spare_copies);
        }
    } while (next_layout(search, &entry, stage->entry_needs));
}

static void list_cells(struct enumeration *search)
{
    for (register_mask rest = search->routine->allocatable; rest; rest &= rest - 1) {
        search->locations[search->cell_count++] = (unsigned)__builtin_ctzll(rest);
    }
    search->register_count = search->cell_count;
    for (unsigned slot = 0; slot < search->routine->slot_count; slot++) {
        search->locations[search->cell_count++] = FIRST_SLOT + slot;
    }
}

static void list_copies(struct enumeration *search)
{
    const struct routine *routine = search->routine;
    const unsigned samples[] = {(unsigned)__builtin_ctzll(routine->allocatable),
                                63 - (unsigned)__builtin_clzll(routine->allocatable)};
    struct machine_instruction *copy = search->copies;
    for (size_t file = 0; file < COUNT_OF(samples); file++) {
        unsigned other = routine->slot_count > 0 ? FIRST_SLOT : samples[file];
        *copy++ = make_copy(routine, routine->blocks, samples[file], samples[file]);
        *copy++ = make_copy(routine, routine->blocks, samples[file], other);
        *copy++ = make_copy(routine, routine->blocks, other, samples[file]);
    }
    for (size_t kind = 0; kind < COUNT_OF(search->copies); kind++) {
        search->copies_may_pair |= suits_copies(search, &search->copies[kind]);
    }
}

uint64_t enumerate(const struct tiny *tiny, const struct cost_model *model, unsigned spare_copies,
                   struct tiny *best)
{
    struct arena arena = {0};
    struct enumeration search = {.routine = &tiny->routine, .model = model};
    search.ceiling = cost_of_routine(model, &tiny->routine) + 1;
    list_cells(&search);
    list_copies(&search);
    trace_routine(&search);

    for (size_t number = tiny->routine.block_count; number-- > 0;) {
        struct stage *stage = &search.stages[number];
        stage->ways = ARENA_NEW(&arena, struct way, MOST_LAYOUTS);
        find_needs(stage, search.next);
        solve_stage(&search, stage, spare_copies);
        search.next = stage;
    }

    tiny_copy(best, tiny);
    size_t number = 0;
    for (const struct way *way = search.stages[0].ways; way; way = way->next, number++) {
        memcpy(best->instructions[number], way->instructions, sizeof way->instructions);
        best->blocks[number].count = way->count;
    }
    uint64_t cost = search.stages[0].least_cost;
    arena_release(&arena);
    return cost;
}

/*
 * A move only reorders a stretch of the block, so what is live at the stretch's end stays the same.
 * One backward sweep from there gives the registers for any order.
 */
#include "fuse/draft.h"

#include "ir/effects.h"

#define OUTLIVES_BLOCK SIZE_MAX

/* A value that needs a register. */
struct life {
    enum register_file file;
    size_t end;     /* One past the position of its last use; zero if it has none. */
    uint64_t sweep; /* The latest one that met a use. */
};

struct slot {
    LLVMValueRef instruction;
    size_t position;
    struct life *result;
    struct life **operands; /* NULL for one that needs no register. */
    int operand_count;
    bool is_call;
    bool is_arithmetic; /* So it goes when its result is unused. */
    int live_after[REGISTER_FILE_COUNT];
};

/* Some slots, in the order that they have or might get. */
struct stretch {
    struct slot **slots;
    size_t start;
    size_t count;
    int live[REGISTER_FILE_COUNT]; /* At its end. */
};

struct census {
    struct arena *arena;
    const struct ir_module *ir;
    struct map lives; /* Value -> struct life. */
    bool keeps_constants;
    int live_at_end[REGISTER_FILE_COUNT];
};

static bool is_live(const struct draft *draft, const struct stretch *stretch,
                    const struct life *life)
{
    return life->end > stretch->start + stretch->count || life->sweep == draft->sweeps;
}

static void raise_peaks(int *peak, const int *live)
{
    for (int file = 0; file < REGISTER_FILE_COUNT; file++) {
        peak[file] = live[file] > peak[file] ? live[file] : peak[file];
    }
}

static void use_operands(const struct draft *draft, struct stretch *stretch,
                         const struct slot *slot, bool records)
{
    for (int index = 0; index < slot->operand_count; index++) {
        struct life *life = slot->operands[index];
        if (life && !is_live(draft, stretch, life)) {
            life->sweep = draft->sweeps;
            life->end = records ? slot->position + 1 : life->end;
            stretch->live[life->file]++;
        }
    }
}

static void place(struct draft *draft, struct slot *slot, size_t position, const int *live)
{
    slot->position = position;
    slot->live_after[REGISTERS_INTEGER] = live[REGISTERS_INTEGER];
    slot->live_after[REGISTERS_FLOAT] = live[REGISTERS_FLOAT];
    draft->slots[position] = slot;
    draft->instructions[position] = slot->instruction;
}

/* If it `records`, the stretch's order becomes the draft's. */
static struct strain sweep(struct draft *draft, struct stretch stretch, bool records)
{
    struct strain strain = {0};
    draft->sweeps++;
    for (size_t index = stretch.count; index-- > 0;) {
        struct slot *slot = stretch.slots[index];
        raise_peaks(strain.peak, stretch.live);
        if (records) {
            place(draft, slot, stretch.start + index, stretch.live);
        }

        bool is_used = is_live(draft, &stretch, slot->result);
        stretch.live[slot->result->file] -= is_used;
        if (slot->is_call) {
            strain.across_calls += stretch.live[REGISTERS_INTEGER] + stretch.live[REGISTERS_FLOAT];
        }
        if (is_used || !slot->is_arithmetic) {
            use_operands(draft, &stretch, slot, records);
        }
    }
    return strain;
}

static struct stretch stretch_between(const struct draft *draft, size_t first, size_t last)
{
    const int *live = draft->slots[last]->live_after;
    return (struct stretch){draft->slots + first,
                            first,
                            last - first + 1,
                            {live[REGISTERS_INTEGER], live[REGISTERS_FLOAT]}};
}

static struct stretch stretch_of(const struct draft *draft, const struct move *move)
{
    size_t head = draft_position(draft, move->request.head);
    return stretch_between(draft, head, head + move->catalyst_count + 1);
}

static struct stretch reorder(struct draft *draft, struct stretch stretch, const struct move *move)
{
    struct slot **next = draft->scratch;
    for (size_t index = 0; index < move->catalyst_count; index++) {
        if (move->in_chain[index] != move->request.sinks) {
            *next++ = stretch.slots[index + 1];
        }
    }
    *next++ = stretch.slots[0];
    *next++ = stretch.slots[stretch.count - 1];
    for (size_t index = 0; index < move->catalyst_count; index++) {
        if (move->in_chain[index] == move->request.sinks) {
            *next++ = stretch.slots[index + 1];
        }
    }
    stretch.slots = draft->scratch;
    return stretch;
}

/* The pointer is the last operand of a load and of a store. */
static struct life **pointer_of(const struct slot *access)
{
    return &access->operands[access->operand_count - 1];
}

/* Once it has moved, the tail is addressed from the head's register. */
static struct strain sweep_moved(struct draft *draft, const struct move *move, bool records)
{
    struct stretch stretch = stretch_of(draft, move);
    struct life **pointer = pointer_of(stretch.slots[stretch.count - 1]);
    struct life *own = *pointer;
    *pointer = *pointer_of(stretch.slots[0]);

    struct strain strain = sweep(draft, reorder(draft, stretch, move), records);
    *pointer = records ? *pointer : own;
    return strain;
}

void draft_foresee(struct draft *draft, const struct move *move, struct strain *before,
                   struct strain *after)
{
    *before = sweep(draft, stretch_of(draft, move), false);
    *after = sweep_moved(draft, move, false);
}

void draft_make(struct draft *draft, const struct move *move)
{
    sweep_moved(draft, move, true);
}

struct tally draft_tally(const struct draft *draft)
{
    struct tally tally = {0};
    for (size_t position = 0; position < draft->count; position++) {
        const struct slot *slot = draft->slots[position];
        raise_peaks(tally.peak, slot->live_after);
        tally.results[slot->result->file] += slot->result->end > 0;
    }
    return tally;
}

size_t draft_position(const struct draft *draft, LLVMValueRef instruction)
{
    const struct slot *slot = map_find(&draft->slot_of, pointer_key(instruction));
    return slot->position;
}

static void keep_to_the_end(struct census *census, struct life *life)
{
    census->live_at_end[life->file] += life->end != OUTLIVES_BLOCK;
    life->end = OUTLIVES_BLOCK;
}

static struct life *life_of(struct census *census, LLVMValueRef value)
{
    struct life *life = map_find(&census->lives, pointer_key(value));
    if (life) {
        return life;
    }
    life = ARENA_NEW(census->arena, struct life, 1);
    if (!life || !map_put(census->arena, &census->lives, pointer_key(value), life)) {
        return NULL;
    }
    life->file = register_file_of(value);
    if (LLVMIsAConstant(value)) {
        keep_to_the_end(census, life);
    }
    return life;
}

static bool describe(struct census *census, struct slot *slot, LLVMValueRef instruction)
{
    slot->instruction = instruction;
    slot->is_call = clobbers_registers(instruction);
    slot->is_arithmetic = effects_is_computation(census->ir, instruction);
    slot->result = life_of(census, instruction);
    slot->operand_count = LLVMIsAPHINode(instruction) ? 0 : LLVMGetNumOperands(instruction);
    slot->operands = ARENA_NEW(census->arena, struct life *, slot->operand_count + 1);

    for (int index = 0; slot->operands && index < slot->operand_count; index++) {
        LLVMValueRef value = register_operand(instruction, index);
        if (value && (census->keeps_constants || !LLVMIsAConstant(value))) {
            slot->operands[index] = life_of(census, value);
        }
    }
    return !census->arena->exhausted;
}

/* The scheduler starts such loads early, so all their pieces may be live together. */
static int count_pieces(const struct target *target, const struct pair_scan *scan)
{
    int pieces = 0;
    for (size_t index = 0; index < scan->accesses.count; index++) {
        const struct access *access = &scan->accesses.items[index].access;
        if (access->effect == CAIF_MOD_REF_READ && target_splits(target, access)) {
            pieces += (int)access->size_bytes;
        }
    }
    return pieces;
}

static void count_at_end(struct census *census, const struct surroundings *surroundings)
{
    int passing[REGISTER_FILE_COUNT] = {0};
    for (size_t index = 0; index < surroundings->at_end.values.count; index++) {
        LLVMValueRef value = surroundings->at_end.values.items[index];
        struct life *life = map_find(&census->lives, pointer_key(value));
        if (life) {
            keep_to_the_end(census, life);
        } else {
            passing[register_file_of(value)]++;
        }
    }
    for (int file = 0; file < REGISTER_FILE_COUNT; file++) {
        census->live_at_end[file] += surroundings_resident(surroundings, file, passing[file]);
    }
}

bool draft_begin(struct draft *draft, struct arena *arena, const struct job *job,
                 const struct pair_scan *scan, const struct surroundings *surroundings)
{
    size_t count = scan->instructions.count;
    struct slot *slots = ARENA_NEW(arena, struct slot, count);
    *draft = (struct draft){
        .count = count,
        .instructions = ARENA_NEW(arena, LLVMValueRef, count),
        .slots = ARENA_NEW(arena, struct slot *, count),
        .scratch = ARENA_NEW(arena, struct slot *, count),
    };
    struct census census = {
        .arena = arena, .ir = job->ir, .keeps_constants = surroundings->loop != NULL};

    bool succeeded = slots && draft->instructions && draft->slots && draft->scratch;
    for (size_t position = 0; succeeded && position < count; position++) {
        LLVMValueRef instruction = scan->instructions.items[position];
        draft->scratch[position] = &slots[position];
        succeeded = describe(&census, &slots[position], instruction) &&
                    map_put(arena, &draft->slot_of, pointer_key(instruction), &slots[position]);
    }
    if (!succeeded) {
        return false;
    }

    count_at_end(&census, surroundings);
    struct stretch whole = {.slots = draft->scratch, .count = count};
    whole.live[REGISTERS_INTEGER] =
        census.live_at_end[REGISTERS_INTEGER] + count_pieces(&job->target, scan);
    whole.live[REGISTERS_FLOAT] = census.live_at_end[REGISTERS_FLOAT];
    sweep(draft, whole, true);
    return true;
}

#include "fuse/pressure.h"

#include "fuse/pack.h"
#include "ir/walk.h"

/* Fewer than the allocator has, to allow for values that only pass through the block. */
static const unsigned available[REGISTER_FILE_COUNT] = {
    [REGISTERS_INTEGER] = 22,
    [REGISTERS_FLOAT] = 30,
};

/* A backward sweep over one block. */
struct sweep {
    struct pressure *pressure;
    struct arena *arena;
    LLVMBasicBlockRef block;
    struct map seen; /* Each value with a later use -> itself. */
    unsigned live[REGISTER_FILE_COUNT];
};

static enum register_file file_of(LLVMTypeRef type)
{
    return ir_is_float_or_double(type) ? REGISTERS_FLOAT : REGISTERS_INTEGER;
}

static bool needs_register(LLVMValueRef value)
{
    if (LLVMIsAConstantInt(value) && LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind) {
        return LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 64 ||
               !pack_fits_immediate(LLVMConstIntGetSExtValue(value));
    }
    return (LLVMIsAInstruction(value) && !LLVMIsAAllocaInst(value)) || LLVMIsAArgument(value) ||
           LLVMIsAConstantFP(value) || LLVMIsAGlobalVariable(value);
}

static bool is_local(const struct sweep *sweep, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && LLVMGetInstructionParent(value) == sweep->block;
}

/* Constant offsets fold into the accesses that use them, and take no register. */
static bool see_use(struct sweep *sweep, LLVMValueRef value)
{
    value = ir_without_offsets(value);
    if (!needs_register(value) || map_find(&sweep->seen, pointer_key(value))) {
        return true;
    }
    unsigned *counts = is_local(sweep, value) ? sweep->live : sweep->pressure->throughout;
    counts[file_of(LLVMTypeOf(value))]++;
    return map_put(sweep->arena, &sweep->seen, pointer_key(value), value);
}

static bool outlives_block(const struct sweep *sweep, LLVMValueRef instruction)
{
    FOR_EACH_USE (use, instruction) {
        if (LLVMIsAPHINode(LLVMGetUser(use)) || !is_local(sweep, LLVMGetUser(use))) {
            return true;
        }
    }
    return false;
}

static bool step_back(struct sweep *sweep, LLVMValueRef instruction)
{
    if (map_find(&sweep->seen, pointer_key(instruction))) {
        sweep->live[file_of(LLVMTypeOf(instruction))]--;
    }
    for (int index = 0; index < LLVMGetNumOperands(instruction); index++) {
        if (!see_use(sweep, LLVMGetOperand(instruction, index))) {
            return false;
        }
    }
    return true;
}

static void add_live(struct pressure *pressure, size_t position, enum register_file file,
                     unsigned amount)
{
    pressure->live[position][file] += amount;
    pressure->peak[file] = (unsigned)max_u64(pressure->peak[file], pressure->live[position][file]);
}

/* The scheduler starts such loads early, so all their pieces may be live together. */
static unsigned count_pieces(const struct target *target, const struct pair_scan *scan)
{
    unsigned pieces = 0;
    for (size_t index = 0; index < scan->accesses.count; index++) {
        const struct access *access = &scan->accesses.items[index].access;
        if (access->effect == CAIF_MOD_REF_READ && target_splits(target, access)) {
            pieces += access->size_bytes;
        }
    }
    return pieces;
}

bool pressure_measure(struct pressure *pressure, struct arena *arena, const struct target *target,
                      const struct pair_scan *scan)
{
    const LLVMValueRef *instructions = scan->instructions.items;
    size_t count = scan->instructions.count;
    *pressure = (struct pressure){.live = arena_allocate(arena, count, sizeof *pressure->live)};
    pressure->throughout[REGISTERS_INTEGER] = count_pieces(target, scan);
    struct sweep sweep = {
        .pressure = pressure, .arena = arena, .block = LLVMGetInstructionParent(instructions[0])};

    bool succeeded = pressure->live != NULL;
    for (size_t position = 0; succeeded && position < count; position++) {
        succeeded = !outlives_block(&sweep, instructions[position]) ||
                    see_use(&sweep, instructions[position]);
    }
    for (size_t position = count; succeeded && position-- > 0;) {
        if (LLVMIsAPHINode(instructions[position])) {
            break;
        }
        succeeded = step_back(&sweep, instructions[position]);
        add_live(pressure, position, REGISTERS_INTEGER, sweep.live[REGISTERS_INTEGER]);
        add_live(pressure, position, REGISTERS_FLOAT, sweep.live[REGISTERS_FLOAT]);
    }
    return succeeded;
}

/* A store that rises ends its value's life sooner, which is not worth counting. */
void pressure_add_hoist(struct pressure *pressure, const struct candidate *candidate)
{
    const struct scanned_access *tail = candidate->tail;
    if (tail->access.effect != CAIF_MOD_REF_READ) {
        return;
    }
    for (size_t position = candidate->head->position + 1; position <= tail->position; position++) {
        add_live(pressure, position, file_of(tail->access.type), 1);
    }
}

bool pressure_is_high(const struct pressure *pressure)
{
    for (int file = 0; file < REGISTER_FILE_COUNT; file++) {
        if (pressure->peak[file] + pressure->throughout[file] > available[file]) {
            return true;
        }
    }
    return false;
}

#include "fuse/demand.h"

struct survey {
    struct demand *demand;
    struct arena arena;
    struct map members;    /* Each of the loop's blocks -> itself. */
    struct map invariants; /* Each value from outside that the loop uses -> itself. */
    struct map live;       /* Each of the loop's own values -> the block in which it is now live. */
    int live_counts[REGISTER_FILE_COUNT];
};

static bool is_inside(const struct survey *survey, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) &&
           map_find(&survey->members, pointer_key(LLVMGetInstructionParent(value)));
}

static bool see_use(struct survey *survey, LLVMBasicBlockRef block, LLVMValueRef value)
{
    bool is_own = is_inside(survey, value);
    struct map *seen = is_own ? &survey->live : &survey->invariants;
    void *mark = is_own ? (void *)block : (void *)value;
    if (map_find(seen, pointer_key(value)) == mark) {
        return true;
    }
    (is_own ? survey->live_counts : survey->demand->invariant)[register_file_of(value)]++;
    return map_put(&survey->arena, seen, pointer_key(value), mark);
}

static void note_peak(struct survey *survey)
{
    for (int file = 0; file < REGISTER_FILE_COUNT; file++) {
        if (survey->live_counts[file] > survey->demand->peak[file]) {
            survey->demand->peak[file] = survey->live_counts[file];
        }
    }
}

static bool step_back(struct survey *survey, LLVMBasicBlockRef block, LLVMValueRef instruction)
{
    survey->demand->size += !LLVMIsADbgInfoIntrinsic(instruction);
    if (map_find(&survey->live, pointer_key(instruction)) == block) {
        survey->live_counts[register_file_of(instruction)]--;
    }
    for (int index = 0; index < LLVMGetNumOperands(instruction); index++) {
        LLVMValueRef value = register_operand(instruction, index);
        if (value && !see_use(survey, block, value)) {
            return false;
        }
    }
    note_peak(survey);
    return true;
}

static bool sweep(struct survey *survey, const struct liveness *liveness, LLVMBasicBlockRef block)
{
    survey->live_counts[REGISTERS_INTEGER] = 0;
    survey->live_counts[REGISTERS_FLOAT] = 0;

    bool succeeded = true;
    struct live_values at_end = liveness_at_end(liveness, block);
    for (size_t index = 0; succeeded && index < at_end.values.count; index++) {
        LLVMValueRef value = at_end.values.items[index];
        succeeded = !is_inside(survey, value) || see_use(survey, block, value);
    }
    note_peak(survey);

    for (LLVMValueRef instruction = LLVMGetLastInstruction(block);
         succeeded && !LLVMIsAPHINode(instruction) && instruction;
         instruction = LLVMGetPreviousInstruction(instruction)) {
        succeeded = step_back(survey, block, instruction);
    }
    return succeeded;
}

static void count_at_header(struct survey *survey, const struct liveness *liveness,
                            LLVMBasicBlockRef header)
{
    for (LLVMValueRef phi = LLVMGetFirstInstruction(header); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        survey->demand->carried[register_file_of(phi)]++;
    }

    struct live_values at_end = liveness_at_end(liveness, header);
    for (size_t index = 0; index < at_end.values.count; index++) {
        LLVMValueRef value = at_end.values.items[index];
        if (!is_inside(survey, value) && !map_find(&survey->invariants, pointer_key(value))) {
            survey->demand->passing[register_file_of(value)]++;
        }
    }
}

bool demand_measure(struct demand *demand, const struct liveness *liveness,
                    const LLVMBasicBlockRef *blocks, size_t count)
{
    *demand = (struct demand){0};
    struct survey survey = {.demand = demand};
    bool succeeded = true;
    for (size_t index = 0; succeeded && index < count; index++) {
        succeeded =
            map_put(&survey.arena, &survey.members, pointer_key(blocks[index]), blocks[index]);
    }
    for (size_t index = 0; succeeded && index < count; index++) {
        succeeded = sweep(&survey, liveness, blocks[index]);
    }

    count_at_header(&survey, liveness, blocks[0]);
    for (int file = 0; file < REGISTER_FILE_COUNT; file++) {
        demand->peak[file] += demand->invariant[file];
    }
    arena_release(&survey.arena);
    return succeeded;
}

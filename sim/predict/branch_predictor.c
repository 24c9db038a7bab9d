#include "predict/branch_predictor.h"

void branch_predictor_init(struct branch_predictor *predictor, struct arena *arena,
                           const struct settings *settings)
{
    history_init(&predictor->history);
    tage_init(&predictor->tage);
    corrector_init(&predictor->corrector);
    indirect_init(&predictor->indirect, arena, settings->indirect_entries);
    lru_table_init(&predictor->targets, arena, settings->btb_entries, settings->btb_ways);
    predictor->returns = (struct return_stack){
        .addresses = ARENA_NEW(arena, uint64_t, settings->return_stack_entries),
        .capacity = settings->return_stack_entries,
    };
}

static void push_return(struct return_stack *stack, uint64_t address)
{
    stack->top = stack->top + 1 == stack->capacity ? 0 : stack->top + 1;
    stack->addresses[stack->top] = address;
}

static uint64_t pop_return(struct return_stack *stack)
{
    uint64_t address = stack->addresses[stack->top];
    stack->top = (stack->top == 0 ? stack->capacity : stack->top) - 1;
    return address;
}

/* Whether the target buffer knew the target. Afterwards it does. */
static bool recall_target(struct branch_predictor *predictor, uint64_t pc, uint64_t target)
{
    uint64_t *known = lru_use(&predictor->targets, pc >> 1);
    if (!known) {
        lru_insert(&predictor->targets, pc >> 1, target);
        return false;
    }

    bool correct = *known == target;
    *known = target;
    return correct;
}

/* The corrector may overrule TAGE, and a loop predictor that is sure overrules them both. */
static bool follow_direction(struct branch_predictor *predictor, uint64_t pc, bool taken,
                             bool is_backward)
{
    struct tage_lookup tage;
    tage_predict(&predictor->tage, &predictor->history, pc, &tage);
    struct loop_lookup loop = loop_predict(&predictor->loops, pc);
    struct corrector_lookup corrector;
    corrector_predict(&predictor->corrector, pc, predictor->history.path, &tage, &corrector);

    bool correct = (loop.is_trusted ? loop.taken : corrector.taken) == taken;
    corrector_update(&predictor->corrector, pc, &corrector, taken, is_backward);
    loop_update(&predictor->loops, pc, loop, taken, tage.taken == taken);
    tage_update(&predictor->tage, &tage, taken, correct);
    return correct;
}

static enum prediction follow_conditional(struct branch_predictor *predictor,
                                          const struct record *branch, uint64_t next_pc)
{
    uint64_t pc = branch->pc;
    bool taken = next_pc != pc + branch->instruction.length_bytes;
    bool correct = follow_direction(predictor, pc, taken, branch->instruction.immediate < 0);
    history_push(&predictor->history, pc, (pc >> 1 ^ pc >> 3) ^ taken);

    bool has_target = !taken || recall_target(predictor, pc, next_pc);
    if (!correct) {
        return PREDICTION_WRONG;
    }
    return has_target ? PREDICTION_CORRECT : PREDICTION_LATE_TARGET;
}

static enum prediction predict_jump(struct branch_predictor *predictor, const struct record *jump,
                                    uint64_t next_pc)
{
    const struct riscv_instruction *instruction = &jump->instruction;
    if (instruction->unit == RISCV_UNIT_JUMP) {
        return recall_target(predictor, jump->pc, next_pc) ? PREDICTION_CORRECT
                                                           : PREDICTION_LATE_TARGET;
    }

    bool is_return = riscv_is_link_register(instruction->source1) &&
                     instruction->source1 != instruction->destination;
    bool correct = is_return
                       ? pop_return(&predictor->returns) == next_pc
                       : indirect_follow(&predictor->indirect, &predictor->history, jump->pc,
                                         next_pc, recall_target(predictor, jump->pc, next_pc));
    return correct ? PREDICTION_CORRECT : PREDICTION_WRONG;
}

enum prediction branch_predictor_follow(struct branch_predictor *predictor,
                                        const struct record *branch, uint64_t next_pc)
{
    if (branch->instruction.unit == RISCV_UNIT_BRANCH) {
        return follow_conditional(predictor, branch, next_pc);
    }

    enum prediction prediction = predict_jump(predictor, branch, next_pc);
    if (riscv_is_link_register(branch->instruction.destination)) {
        push_return(&predictor->returns, branch->pc + branch->instruction.length_bytes);
    }

    /* The two bits that a jump leaves in the history depend on every bit of its target. */
    history_push(&predictor->history, branch->pc, next_pc * UINT64_C(0x9e3779b97f4a7c15) >> 62);
    return prediction;
}

unsigned branch_predictor_direction_bits(const struct branch_predictor *predictor)
{
    return tage_storage_bits() + corrector_storage_bits(&predictor->corrector) +
           loop_storage_bits();
}

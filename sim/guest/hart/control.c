/* Branches and jumps: the only handlers that go from one block to another. */
#include "guest/hart/step.h"

/* `record` is the next free one. The extra step at a block's end has an immediate of 0. */
static inline HANDLER(follow_link)
{
    struct step *target = step->target;
    if (LIKELY(target && record < hart->chain_limit)) {
        return target->handler(hart, target, record);
    }

    hart->pc = step->record.pc + immediate(step);
    hart->unlinked = step;
    return record;
}

HANDLER(continue_in_next_block)
{
    return follow_link(hart, step, record);
}

static HANDLER(execute_JAL)
{
    set_destination(hart, step, following_pc(step));
    *record = step->record;
    return follow_link(hart, step, record + 1);
}

static HANDLER(execute_JALR)
{
    uint64_t pc = (source1(hart, step) + immediate(step)) & ~UINT64_C(1);
    set_destination(hart, step, following_pc(step));
    *record++ = step->record;

    struct step *target = hart->code.blocks[code_bucket(pc)];
    if (LIKELY(target && target->record.pc == pc && record < hart->chain_limit)) {
        return target->handler(hart, target, record);
    }
    hart->pc = pc;
    return record;
}

/* clang-format off */
#define BRANCHES(X)                   \
    X(BEQ,  a == b)                   \
    X(BNE,  a != b)                   \
    X(BLT,  (int64_t)a < (int64_t)b)  \
    X(BGE,  (int64_t)a >= (int64_t)b) \
    X(BLTU, a < b)                    \
    X(BGEU, a >= b)
/* clang-format on */

#define DEFINE_BRANCH(name, is_taken)                                                          \
    static HANDLER(execute_##name)                                                             \
    {                                                                                          \
        *record = step->record;                                                                \
        uint64_t a = source1(hart, step);                                                      \
        uint64_t b = source2(hart, step);                                                      \
        return (is_taken) ? follow_link(hart, step, record + 1) : advance(hart, step, record); \
    }

BRANCHES(DEFINE_BRANCH)

handler_table control_handlers = {BRANCHES(HANDLER_ROW) HANDLER_ROW(JAL, ) HANDLER_ROW(JALR, )};

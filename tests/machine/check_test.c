/* Broken schedules of every kind, each beside the legal one that is most like it. */
#include <stdlib.h>

#include "harness/allocation.h"
#include "harness/suite.h"
#include "machine/check/check.h"
#include "machine/shorthand.h"

struct example {
    const char *block;
    const char *schedule;
    enum check_fault verdict;
    const char *dead; /* Every other register is live. */
    const char *scratch;
    const char *fixed;
    bool is_volatile;
    bool keep_lengths;
};

/* clang-format off */
#define REUSE "ld t0, 0(a0); sd t0, 0(a1); ld t0, 8(a0); sd t0, 8(a1)"
#define RENAMED "1: ld t1, 0(a0); 2: sd t1, 0(a1); 3; 4"

static const struct example examples[] = {
    /* Dropped, doubled, invented and replaced. */
    {"add a0, a1, a2; add a3, a1, a2", "2; 1", .verdict = CHECK_PASSED},
    {"add a0, a1, a2; add a3, a1, a2", "1; 1", .verdict = CHECK_NOT_A_PERMUTATION},
    {"sd a0, 0(a1); sd a0, 0(a1)", "2; 2", .verdict = CHECK_NOT_A_PERMUTATION},
    {"add a0, a1, a2", "9: add a0, a1, a2", .verdict = CHECK_NOT_A_PERMUTATION},
    {"lw a0, 0(a1)", "1: lwu a0, 0(a1)", .verdict = CHECK_OTHER_OPERATION},
    {"lw a0, 0(a1) @low", "1: lw a0, 0(a1) @high", .verdict = CHECK_OTHER_OPERATION},

    /* Register dependences. */
    {"add a0, a1, a2; sub a3, a0, a2", "2; 1", .verdict = CHECK_OTHER_OPERANDS},
    {"sub a3, a0, a2; add a0, a1, a2", "2; 1", .verdict = CHECK_OTHER_OPERANDS},
    {"add a0, a1, a2; sub a0, a1, a2", "2; 1", .verdict = CHECK_LIVE_REGISTER},
    {"add a0, a1, a2; sub a0, a1, a2", "2; 1", CHECK_PASSED, .dead = "a0"},
    {"ld a0, 0(a0); ld a1, 8(a0)", "2; 1", .verdict = CHECK_OTHER_ADDRESS},
    {"addi a1, a1, 1; sd a1, 0(a0)", "2; 1", .verdict = CHECK_OTHER_OPERANDS},
    {"sub a0, a1, a2", "1: sub a0, a2, a1", .verdict = CHECK_OTHER_OPERANDS},
    {"slli a0, a1, 2", "1: slli a0, a1, 3", .verdict = CHECK_OTHER_OPERANDS},
    {"ld a1, 0(a0); ld a2, 0(a0); sub a3, a1, a2", "1; 2; 3: sub a3, a2, a1",
     .verdict = CHECK_OTHER_OPERANDS},

    /* Renaming. */
    {REUSE, RENAMED, CHECK_PASSED, .dead = "t1", .scratch = "t1"},
    {REUSE, RENAMED, CHECK_LIVE_REGISTER, .scratch = "t1"},
    {REUSE, RENAMED, CHECK_FORBIDDEN_REGISTER, .dead = "t1"},
    {REUSE, RENAMED, CHECK_FORBIDDEN_REGISTER, .dead = "t1", .scratch = "t1", .fixed = "t0"},
    {REUSE, RENAMED, CHECK_FORBIDDEN_REGISTER, .dead = "t1", .scratch = "t1", .fixed = "t1"},
    {REUSE "; addi t1, zero, 1", RENAMED "; 5", .verdict = CHECK_PASSED},
    {REUSE "; addi t1, t1, 1", RENAMED "; 5", .verdict = CHECK_OTHER_OPERANDS},
    {REUSE, "1: ld t1, 0(a0); 2; 3; 4", CHECK_OTHER_OPERANDS, .dead = "t1", .scratch = "t1"},
    {"ld t0, 0(a0)", "1: ld ft0, 0(a0)", CHECK_DOES_NOT_ENCODE, .dead = "t0 ft0", .scratch = "ft0"},
    {"ld t0, 0(a0)", "1: ld zero, 0(a0)", CHECK_FORBIDDEN_REGISTER, .dead = "t0"},
    {"lui a0, 1; lui a0, 2", "2; 1", CHECK_LIVE_REGISTER, .dead = "a0", .fixed = "a0"},
    {"lui t0, 1; addi a0, t0, 5", "1: lui a0, 1; 2: addi a0, a0, 5", CHECK_PASSED, .dead = "t0"},
    {"lui t0, 1; addi a0, t0, 5", "1: lui a0, 1; 2: addi a0, a0, 5",
     .verdict = CHECK_LIVE_REGISTER},

    /* Offsets. */
    {"addi a0, a0, 8; ld a1, 0(a0)", "2: ld a1, 8(a0); 1", .verdict = CHECK_PASSED},
    {"addi a0, a0, 8; ld a1, 0(a0)", "2: ld a1, -8(a0); 1", .verdict = CHECK_OTHER_ADDRESS},
    {"addi a0, a0, 8; ld a1, 0(a0)", "2; 1", .verdict = CHECK_OTHER_ADDRESS},
    {"addiw a0, a0, 8; ld a1, 0(a0)", "2: ld a1, 8(a0); 1", .verdict = CHECK_OTHER_ADDRESS},
    {"addi a0, a0, 0 @low; ld a1, 0(a0)", "2; 1", .verdict = CHECK_OTHER_ADDRESS},
    {"addi a0, a0, 8; ld a1, 0(a0) @low", "2: ld a1, 8(a0) @low; 1",
     .verdict = CHECK_OTHER_ADDRESS},
    {"addi a2, a0, 8; sd a1, 0(a2)", "1; 2: sd a1, 8(a0)", .verdict = CHECK_PASSED},
    {"addi a0, a0, 8; sd a0, 0(a0)", "2: sd a0, 8(a0); 1", .verdict = CHECK_OTHER_OPERANDS},
    {"addi a0, a0, 8; lb a1, 2039(a0)", "2: lb a1, 2047(a0); 1", .verdict = CHECK_PASSED},
    {"addi a0, a0, 8; lb a1, 2040(a0)", "2: lb a1, 2048(a0); 1", .verdict = CHECK_DOES_NOT_ENCODE},
    {"c.ld a1, 0(a0); addi a0, a0, 8", "2; 1: c.ld a1, -8(a0)", .verdict = CHECK_PASSED},
    {"c.ld a1, 0(a0); addi a0, a0, 8", "2; 1: c.ld a1, -8(a0)", CHECK_DOES_NOT_ENCODE,
     .keep_lengths = true},
    {"c.ld a1, 0(a0); addi a0, a0, 8", "2; 1: ld a1, -8(a0)", CHECK_DOES_NOT_ENCODE,
     .keep_lengths = true},
    {"c.ld a1, 8(a0); addi a0, a0, 8", "2; 1: c.ld a1, 0(a0)", CHECK_PASSED, .keep_lengths = true},

    /* Prefetches. */
    {"sd a2, 0(a0); prefetch.r 0(a0)", "2; 1", .verdict = CHECK_PASSED},
    {"ld a0, 0(a0); prefetch.r 0(a0)", "2; 1", .verdict = CHECK_OTHER_OPERANDS},
    {"prefetch.r 0(a0)", "1: prefetch.r 32(a0)", .verdict = CHECK_OTHER_OPERANDS},
    {"prefetch.r 0(a0)", "1: prefetch.w 0(a0)", .verdict = CHECK_OTHER_OPERATION},

    /* Memory dependences. */
    {"ld a2, 0(a0); ld a3, 0(a1)", "2; 1", .verdict = CHECK_PASSED},
    {"sd a2, 0(a0); ld a3, 0(a1)", "2; 1", .verdict = CHECK_MEMORY_ORDER},
    {"ld a2, 0(a0); sd a3, 8(a1)", "2; 1", .verdict = CHECK_MEMORY_ORDER},
    {"sd a2, 0(a0); sd a3, 8(a1)", "2; 1", .verdict = CHECK_MEMORY_ORDER},
    {"sd a2, 0(a0); lb a3, 8(a0)", "2; 1", .verdict = CHECK_PASSED},
    {"sd a2, 0(a0); lb a3, 7(a0)", "2; 1", .verdict = CHECK_MEMORY_ORDER},
    {"sb a2, 0(a0); lw a3, -4(a0)", "2; 1", .verdict = CHECK_PASSED},
    {"sb a2, 0(a0); lw a3, -3(a0)", "2; 1", .verdict = CHECK_MEMORY_ORDER},
    {"addi a1, a0, 8; sd a2, 0(a0); ld a3, 0(a1)", "1; 3; 2", .verdict = CHECK_PASSED},
    {"addi a1, a0, 8; sd a2, 8(a0); ld a3, 0(a1)", "1; 3; 2", .verdict = CHECK_MEMORY_ORDER},
    {"sd a2, 0(a0); sd a2, 8(a0); ld a3, 0(a0)", "3; 1; 2", .verdict = CHECK_MEMORY_ORDER},
    {"sd a2, 0(a0) @low; ld a3, 8(a0) @high", "2; 1", .verdict = CHECK_MEMORY_ORDER},

    /* Private slots and volatile accesses. */
    {"sd a2, 0(sp); ld a3, 0(a1)", "2; 1", .verdict = CHECK_MEMORY_ORDER},
    {"sd a2, 0(sp) @private; ld a3, 0(a1)", "2; 1", .verdict = CHECK_PASSED},
    {"sd a2, 0(sp) @private; ld a3, 8(s0) @private", "2; 1", .verdict = CHECK_PASSED},
    {"sd a2, 0(sp) @private; ld a3, 4(s0) @private", "2; 1", .verdict = CHECK_MEMORY_ORDER},
    {"ld a2, 0(a0); ld a3, 8(a0)", "2; 1", CHECK_VOLATILE_ORDER, .is_volatile = true},
    {"sd a2, 0(sp) @private; ld a3, 0(a1)", "2; 1", CHECK_VOLATILE_ORDER, .is_volatile = true},
    {"sd a2, 0(sp) @private @spill; ld a3, 0(a1)", "2; 1", CHECK_PASSED, .is_volatile = true},
    {"sd a2, 0(sp) @spill; ld a3, 0(a1)", "2; 1", CHECK_MEMORY_ORDER, .is_volatile = true},

    /* The stack has no red zone. */
    {"addi sp, sp, -16; sd ra, 8(sp)", "2: sd ra, -8(sp); 1", .verdict = CHECK_STACK_ORDER},
    {"ld ra, 8(sp); addi sp, sp, 16", "2; 1: ld ra, -8(sp)", .verdict = CHECK_STACK_ORDER},
    {"ld a1, 0(a0); addi sp, sp, 16", "2; 1", .verdict = CHECK_STACK_ORDER},
    {"ld a1, 0(sp); addi sp, sp, -16", "2; 1: ld a1, 16(sp)", .verdict = CHECK_PASSED},
    {"addi sp, sp, 16; ld a1, 0(a0)", "2; 1", .verdict = CHECK_PASSED},
    {"ld a1, 0(a0); addi sp, s0, -16", "2; 1", .verdict = CHECK_STACK_ORDER},
    {"addi sp, s0, 0; addi sp, s0, 0", "2; 1", .verdict = CHECK_STACK_ORDER},
    {"addi t0, sp, -8; addi t0, zero, 0; addi sp, a0, 0", "1: addi sp, sp, -8; 2; 3",
     .verdict = CHECK_FORBIDDEN_REGISTER},

    /* Barriers, pins, glue and unwinding. */
    {"add a0, a1, a2; fence", "2; 1", .verdict = CHECK_PIN_CROSSED},
    {"fence; ld a0, 0(a1)", "2; 1", .verdict = CHECK_PIN_CROSSED},
    {"lui a0, 1; lui a1, 1 @pinned; lui a2, 1", "3; 2; 1", .verdict = CHECK_PIN_CROSSED},
    {"lui a0, 1; lui a1, 1 @pinned; lui a2, 1", "1; 2; 1", .verdict = CHECK_NOT_A_PERMUTATION},
    {"lui a0, 1; auipc a1, 0", "2; 1", .verdict = CHECK_PIN_CROSSED},
    {"lui a0, 1; auipc a1, 0 @high", "2; 1", .verdict = CHECK_PASSED},
    {"lui a0, 1; beq a1, a2, 8", "2; 1", .verdict = CHECK_PIN_CROSSED},
    {"lui a0, 1; lui a0, 2; beq a0, a2, 8", "2; 1; 3", CHECK_OTHER_OPERANDS, .dead = "a0"},
    {"lui a0, 1; lui a0, 2; ecall; lui a0, 3", "2; 1; 3; 4", .verdict = CHECK_LIVE_REGISTER},
    {"addi a2, a0, 0; ld a1, 0(a0) @pinned", "1; 2: ld a1, 0(a2)",
     .verdict = CHECK_VERBATIM_CHANGED},
    {"addi a0, a0, 8; ld a1, 0(a0) @verbatim", "2: ld a1, 8(a0); 1",
     .verdict = CHECK_VERBATIM_CHANGED},
    {"lui a0, 1 @glued; lui a1, 1; lui a2, 1", "3; 1; 2", .verdict = CHECK_PASSED},
    {"lui a0, 1 @glued; lui a1, 1; lui a2, 1", "1; 3; 2", .verdict = CHECK_GLUE_BROKEN},
    {"lui a0, 1 @glued; lui a1, 1", "2; 1", .verdict = CHECK_GLUE_BROKEN},
    {"lui a0, 1 @glued; lui a1, 1", "1; 2: lui a2, 1", CHECK_VERBATIM_CHANGED, .dead = "a1 a2",
     .scratch = "a2"},
    {"addi s0, sp, 16 @ordered; ld a0, 0(a1)", "2; 1", .verdict = CHECK_PASSED},
    {"addi s0, sp, 16 @ordered; ld a0, 0(a1) @ordered", "2; 1", .verdict = CHECK_UNWIND_ORDER},

    /* Macros. */
    {"lui a0, 1 @opaque; lui a1, 1", "2; 1", .verdict = CHECK_PASSED},
    {"lui a0, 1 @opaque; addi a1, a0, 1", "2; 1", .verdict = CHECK_OTHER_OPERANDS},
    {"add a0, a1, a2 @opaque; addi a2, a2, 1", "2; 1", .verdict = CHECK_OTHER_OPERANDS},
    {"ld a2, 0(a0) @opaque; sd a3, 8(a0)", "2; 1", .verdict = CHECK_MEMORY_ORDER},
    {"ld a2, 0(a0) @opaque; ld a3, 8(a0)", "2; 1", .verdict = CHECK_PASSED},

    /* Floating point. */
    {"fadd.d fa0, fa1, fa2; fmul.d fa3, fa1, fa2", "2; 1", .verdict = CHECK_PASSED},
    {"fcvt.l.d a0, fa0 @rtz", "1: fcvt.l.d a0, fa0", .verdict = CHECK_OTHER_OPERANDS},
    {"fadd.d fa0, fa1, fa2; csrrs a0, 1, zero", "2; 1", .verdict = CHECK_PIN_CROSSED},
    {"csrrw zero, 2, a0; fadd.d fa0, fa1, fa2", "2; 1", .verdict = CHECK_PIN_CROSSED},
    {"fadd.d fa0, fa1, fa2; csrrw zero, 2, a0; fadd.d fa3, fa1, fa2; fmv.x.d a1, fa3",
     "1; 2; 3; 4: fmv.x.d a1, fa0", .verdict = CHECK_OTHER_OPERANDS},
    {"fmadd.d fa0, fa1, fa2, fa3; fld fa3, 0(a0)", "2; 1", .verdict = CHECK_OTHER_OPERANDS},
};
/* clang-format on */

static enum check_fault judge(const struct example *example, struct diagnostic *why)
{
    struct machine_instruction instructions[SHORTHAND_MOST];
    struct machine_instruction schedule[SHORTHAND_MOST];
    struct surroundings surroundings = {example->dead, example->scratch, example->fixed,
                                        example->is_volatile, example->keep_lengths};
    struct machine_block block = shorthand_block_in(surroundings, example->block, instructions);
    ck_assert_uint_eq(shorthand_schedule(example->schedule, instructions, schedule), block.count);

    struct checker checker = {0};
    enum check_fault verdict = check_schedule(&checker, &block, schedule, why);
    checker_release(&checker);
    return verdict;
}

START_TEST(each_schedule_gets_its_verdict)
{
    struct diagnostic why = {"passed"};
    ck_assert_msg(judge(&examples[_i], &why) == examples[_i].verdict, "%s => %s: %s",
                  examples[_i].block, examples[_i].schedule, why.message);
}
END_TEST

START_TEST(a_rejection_names_its_culprits)
{
    struct diagnostic why;
    judge(&(struct example){"lui t0, 1; sd a2, 0(a0); ld a3, 0(a1)", .schedule = "3; 1; 2"}, &why);
    ck_assert_str_eq(why.message,
                     "instructions 2 and 3 have changed places, but may access the same bytes");

    judge(&(struct example){REUSE, RENAMED, .scratch = "t1"}, &why);
    ck_assert_str_eq(why.message, "t1 holds another value after 4 instructions");

    judge(&(struct example){"addi a0, a0, 8; ld a1, 0(a0)", .schedule = "2; 1"}, &why);
    ck_assert_str_eq(why.message, "instruction 2 accesses another address");
}
END_TEST

START_TEST(running_out_of_memory_is_no_verdict)
{
    struct diagnostic why;
    for (size_t number = 1;; number++) {
        allocation_fail_at(number);
        enum check_fault verdict = judge(&examples[0], &why);
        bool has_failed = allocation_stop_failing();
        ck_assert_int_eq(verdict, has_failed ? CHECK_OUT_OF_MEMORY : CHECK_PASSED);
        if (!has_failed) {
            ck_assert_uint_gt(number, 1);
            break;
        }
    }
}
END_TEST

/* Loads into x0, which all commute, with each group of `group` reversed. */
static enum check_fault judge_long_block(size_t group)
{
    enum {
        COUNT = 100000
    };
    struct machine_instruction *instructions = malloc(sizeof *instructions * 2 * COUNT);
    struct machine_instruction *schedule = instructions + COUNT;
    shorthand_block("ld zero, 0(a0)", instructions);
    for (size_t index = 0; index < COUNT; index++) {
        instructions[index] = schedule[index] = instructions[0];
        schedule[index].origin = (uint32_t)(index / group * group + group - 1 - index % group);
    }

    struct machine_block block = {instructions, COUNT, .no_volatile = true};
    struct checker checker = {0};
    struct diagnostic why;
    enum check_fault verdict = check_schedule(&checker, &block, schedule, &why);
    checker_release(&checker);
    free(instructions);
    return verdict;
}

START_TEST(a_long_block_is_checked_unless_that_would_take_quadratic_time)
{
    ck_assert_int_eq(judge_long_block(50), CHECK_PASSED);
    ck_assert_int_eq(judge_long_block(100000), CHECK_TOO_DISORDERED);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, each_schedule_gets_its_verdict, examples);
    tcase_add_test(tests, a_rejection_names_its_culprits);
    tcase_add_test(tests, running_out_of_memory_is_no_verdict);
    tcase_add_test(tests, a_long_block_is_checked_unless_that_would_take_quadratic_time);
}

/* The checker of routines: a case for each verdict. */
#include <stdlib.h>
#include <string.h>

#include "exact/tiny.h"
#include "harness/allocation.h"
#include "harness/suite.h"
#include "machine/check/allocation.h"

#define RETURN "jalr zero, 0(a0) @opaque @pinned"
#define CALL "jalr a1, 0(ra) @opaque @pinned"
#define SPILLED "sd a0, 0(sp) @spill >2|" CALL ">3| ld a0, 0(sp) @spill;" RETURN
#define LOOP(before, body) before ">2|" body "; bne a1, zero, 8 >23|" RETURN
#define DIAMOND(left, right, join) "beq a2, zero, 8 >23|" left ">4|" right ">4|" join ";" RETURN
#define DOUBLE_IT "slli a0, a0, 1"

static const char allocatable[] = "a0 a1 a2 a3 fa0 fa1";

/* The operations of a rewriting are the original's in order, or else as `order` lists from 1. */
static const struct verdict {
    const char *original;
    const char *rewriting;
    enum check_fault fault;
    const char *order;
} verdicts[] = {
    /* Values. */
    {"add a1, a0, a2; sub a0, a1, a2;" RETURN, "add a3, a2, a0; sub a0, a3, a2;" RETURN,
     .fault = CHECK_PASSED},
    {"sub a0, a1, a2", "sub a0, a2, a1", .fault = CHECK_OTHER_OPERANDS},
    {"sub a0, a1, a2", "add a0, a1, a2", .fault = CHECK_OTHER_OPERATION},
    {"ld a0, 0(a1)", "ld a0, 0(a2)", .fault = CHECK_OTHER_ADDRESS},
    {DOUBLE_IT ";" RETURN, "slli a1, a0, 1;" RETURN, .fault = CHECK_OTHER_OPERANDS},
    {DOUBLE_IT ";" RETURN, "slli a1, a0, 1; addi a0, a1, 0;" RETURN, .fault = CHECK_PASSED},
    {DOUBLE_IT "; sd a0, 0(a2)", "addi a1, a0, 0;" DOUBLE_IT "; sd a1, 0(a2)",
     .fault = CHECK_OTHER_OPERANDS},

    /* Loops: a copy that is made outside goes stale on the second trip. */
    {LOOP("ld a1, 0(a0)", "addi a3, a0, 0; sub a1, a1, a3"),
     LOOP("ld a1, 0(a0); addi a3, a0, 0", "sub a1, a1, a3"), .fault = CHECK_PASSED},
    {LOOP("ld a1, 0(a0)", "addi a3, a0, 0; sub a1, a1, a3;" DOUBLE_IT),
     LOOP("ld a1, 0(a0); addi a3, a0, 0", "sub a1, a1, a3;" DOUBLE_IT),
     .fault = CHECK_OTHER_OPERANDS},
    {"sub a1, a1, a2; xor a3, a1, a1; bne a3, zero, 8 >12|" RETURN,
     "sub a1, a1, a2; xor a2, a1, a1; bne a2, zero, 8 >12|" RETURN, .fault = CHECK_OTHER_OPERANDS},

    /* Joins. */
    {DIAMOND("ld a1, 0(a0)", "ld a1, 8(a0)", "slli a0, a1, 1"),
     DIAMOND("ld a3, 0(a0)", "ld a3, 8(a0)", "slli a0, a3, 1"), .fault = CHECK_PASSED},
    {DIAMOND("ld a1, 0(a0)", "ld a1, 8(a0)", "slli a0, a1, 1"),
     DIAMOND("ld a3, 0(a0)", "ld a1, 8(a0)", "slli a0, a3, 1"), .fault = CHECK_OTHER_OPERANDS},
    {DIAMOND("addi a1, a0, 8", "addi a1, a0, 16", "ld a0, 0(a1)"),
     DIAMOND("addi a1, a0, 8", "addi a1, a0, 16", "ld a0, 8(a0)"), .fault = CHECK_OTHER_ADDRESS},
    {RETURN "| sub a0, a1, a2", RETURN "| sub a0, a1, a3", .fault = CHECK_OTHER_OPERANDS},
    {DOUBLE_IT ">2|" RETURN, DOUBLE_IT ">1|" RETURN, .fault = CHECK_OTHER_EDGES},

    /* Calls. This one clobbers a1. */
    {SPILLED, "addi a2, a0, 0 >2|" CALL ">3| addi a0, a2, 0;" RETURN, .fault = CHECK_PASSED},
    {SPILLED, "addi a1, a0, 0 >2|" CALL ">3| addi a0, a1, 0;" RETURN,
     .fault = CHECK_OTHER_OPERANDS},
    {CALL, CALL "; addi a2, a1, 0", .fault = CHECK_PIN_CROSSED},

    /* Slots. */
    {SPILLED, "sd a0, 8(sp) @spill >2|" CALL ">3| ld a0, 0(sp) @spill;" RETURN,
     .fault = CHECK_OTHER_OPERANDS},
    {RETURN, "sd a0, 24(sp) @spill;" RETURN, .fault = CHECK_NO_SUCH_SLOT},
    {RETURN, "sd a0, 16(sp) @spill;" RETURN, .fault = CHECK_NO_SUCH_SLOT},
    {RETURN, "sd a0, 0(a1) @spill;" RETURN, .fault = CHECK_NO_SUCH_SLOT},
    {RETURN, "sw a0, 16(sp) @spill;" RETURN, .fault = CHECK_NOT_A_COPY},
    {"ld a0, 0(sp) @spill;" RETURN, "ld a0, 0(sp) @spill;" RETURN, .fault = CHECK_PASSED},
    {"flw fa0, 0(a0) >2| fsw fa0, 0(a1)",
     "flw fa0, 0(a0) >2| fsw fa0, 16(sp) @spill; flw fa1, 16(sp) @spill; fsw fa1, 0(a1)",
     .fault = CHECK_PASSED},
    {"fld fa0, 0(a0)", "fld fa0, 0(a0); fsw fa0, 16(sp) @spill", .fault = CHECK_NARROW_COPY},
    {DIAMOND("flw fa0, 0(a0)", "fcvt.d.s fa0, fa1", DOUBLE_IT),
     DIAMOND("flw fa0, 0(a0)", "fcvt.d.s fa0, fa1", DOUBLE_IT "; fsgnj.s fa1, fa0, fa0"),
     .fault = CHECK_NARROW_COPY},

    /* Registers. */
    {"ld a1, 0(a0)", "ld t0, 0(a0)", .fault = CHECK_FORBIDDEN_REGISTER},
    {RETURN, "addi t0, a0, 0;" RETURN, .fault = CHECK_FORBIDDEN_REGISTER},
    {"addi t0, a0, 0", "addi t0, a1, 0; addi t0, a0, 0", .fault = CHECK_FORBIDDEN_REGISTER},
    {"ld t0, 0(a0)", "ld a1, 0(a0)", .fault = CHECK_LIVE_REGISTER},
    {"ld a1, 0(a0) @verbatim", "ld a2, 0(a0)", .fault = CHECK_VERBATIM_CHANGED},
    {"ld a1, 0(a0)", "ld fa1, 0(a0)", .fault = CHECK_DOES_NOT_ENCODE},

    /* Order. */
    {"sd a1, 0(a0); ld a2, 8(a0)", "ld a2, 8(a0); sd a1, 0(a0)", CHECK_PASSED, "21"},
    {"sd a1, 0(a0); ld a2, 8(a3)", "ld a2, 8(a3); sd a1, 0(a0)", CHECK_MEMORY_ORDER, "21"},
    {LOOP("addi a3, a0, 0", "sd a1, 0(a0); ld a1, 8(a3);" DOUBLE_IT),
     LOOP("addi a3, a0, 0", "ld a2, 8(a3); sd a1, 0(a0); addi a1, a2, 0;" DOUBLE_IT),
     CHECK_MEMORY_ORDER, "21341"},
    {"sd a1, 0(a0); ld a2, 8(a0)", "sd a1, 0(a0)", .fault = CHECK_NOT_A_PERMUTATION},
    {"sd a1, 0(a0)", "sd a1, 0(a0); sd a1, 0(a0)", CHECK_NOT_A_PERMUTATION, "11"},
    {"ld a1, 0(a0) @glued; ld a2, 8(a0)", "ld a1, 0(a0); addi a3, a0, 0; ld a2, 8(a0)",
     .fault = CHECK_GLUE_BROKEN},
};

static void claim_origins(struct tiny *rewriting, const struct tiny *original, const char *order)
{
    for (size_t number = 0; number < rewriting->routine.block_count; number++) {
        uint32_t origins[SHORTHAND_MOST] = {0};
        size_t count = 0;
        for (uint32_t index = 0; index < original->blocks[number].count; index++) {
            origins[count] = index;
            count += original->instructions[number][index].origin != NO_ORIGIN;
        }

        size_t next = 0;
        for (size_t index = 0; index < rewriting->blocks[number].count; index++) {
            uint32_t *origin = &rewriting->instructions[number][index].origin;
            if (*origin != NO_ORIGIN) {
                *origin = origins[order ? (size_t)(*order++ - '1') : next++];
            }
        }
    }
}

static void require_verdict(const struct routine *original, const struct routine *rewriting,
                            enum check_fault expected)
{
    struct diagnostic why = {"it passed"};
    enum check_fault fault = check_routine(original, rewriting, &why);
    ck_assert_msg(fault == expected, "%s", why.message);
}

START_TEST(each_rewriting_gets_its_verdict)
{
    struct tiny original;
    struct tiny rewriting;
    tiny_parse(&original, verdicts[_i].original, allocatable);
    tiny_parse(&rewriting, verdicts[_i].rewriting, allocatable);
    claim_origins(&rewriting, &original, verdicts[_i].order);

    require_verdict(&original.routine, &original.routine, CHECK_PASSED);
    require_verdict(&original.routine, &rewriting.routine, verdicts[_i].fault);
}
END_TEST

START_TEST(a_slot_below_sp_is_lost)
{
    struct tiny original;
    struct tiny rewriting;
    tiny_parse(&original, "addi a2, a0, 0 >2|" CALL ">3| addi a0, a2, 0;" RETURN, allocatable);
    tiny_parse(&rewriting, SPILLED, allocatable);
    claim_origins(&rewriting, &original, NULL);
    require_verdict(&original.routine, &rewriting.routine, CHECK_PASSED);

    original.blocks[1].stack_offset += 8;
    require_verdict(&original.routine, &rewriting.routine, CHECK_OTHER_OPERANDS);
    original.blocks[1].reaches_slots = false;
    require_verdict(&original.routine, &rewriting.routine, CHECK_OTHER_OPERANDS);

    original.blocks[0].stack_offset += 8;
    rewriting.instructions[0][0].decoded.immediate = -8;
    require_verdict(&original.routine, &rewriting.routine, CHECK_SLOT_UNCOVERED);
}
END_TEST

START_TEST(running_out_of_memory_is_no_verdict)
{
    struct tiny tiny;
    struct diagnostic why;
    tiny_parse(&tiny, SPILLED, allocatable);
    for (size_t number = 1;; number++) {
        allocation_fail_at(number);
        enum check_fault fault = check_routine(&tiny.routine, &tiny.routine, &why);
        if (!allocation_stop_failing()) {
            ck_assert(number > 1 && fault == CHECK_PASSED);
            break;
        }
        ck_assert_int_eq(fault, CHECK_OUT_OF_MEMORY);
    }
}
END_TEST

/* Loops of ten blocks, all within one more, where only the last block spoils what the first reads.
 */
START_TEST(a_fault_is_carried_round_ten_thousand_instructions)
{
    enum {
        BLOCKS = 2500
    };
    static struct routine_block blocks[2][BLOCKS];
    static uint32_t edges[BLOCKS][2];
    struct tiny tiny;
    tiny_parse(&tiny,
               "ld a1, 0(a2); add a0, a0, a1; sd a0, 0(sp) @spill; bne a1, zero, 8|"
               "ld a2, 0(a2); add a0, a0, a2; sd a0, 0(sp) @spill; bne a2, zero, 8",
               allocatable);
    for (uint32_t number = 0; number < BLOCKS; number++) {
        edges[number][0] = (number + 1) % BLOCKS;
        edges[number][1] = number - number % 10;
        blocks[0][number] = tiny.blocks[0];
        blocks[0][number].successors = edges[number];
        blocks[0][number].successor_count = 2;
        blocks[1][number] = blocks[0][number];
    }

    struct routine original = tiny.routine;
    original.blocks = blocks[0];
    original.block_count = BLOCKS;
    struct routine rewriting = original;
    rewriting.blocks = blocks[1];
    require_verdict(&original, &rewriting, CHECK_PASSED);
    blocks[1][BLOCKS - 1].instructions = tiny.instructions[1];
    require_verdict(&original, &rewriting, CHECK_OTHER_ADDRESS);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, each_rewriting_gets_its_verdict, verdicts);
    tcase_add_test(tests, a_slot_below_sp_is_lost);
    tcase_add_test(tests, running_out_of_memory_is_no_verdict);
    tcase_add_test(tests, a_fault_is_carried_round_ten_thousand_instructions);
}

/* The handle that schedules assembly text. */
#include <caif/assembly.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/allocation.h"
#include "harness/suite.h"
#include "machine/schedule/schedule.h"

/* The loads of a0 pair only if one of them may pass the other load. */
#define BODY "\tld a1, 0(a0)\n\tld a2, 0(s0)\n\tld a3, 8(a0)\n\ttail next\n"

/* They pair only if the first value gets a register that the function does not write. */
#define CROWDED "f:\n\tld a1, 0(a0)\n\tadd s1, s1, a1\n\tld a1, 8(a0)\n\tret\n"

static caif_assembly *assembly;
static bool breaks_schedules;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap dictates these names. */
bool __real_schedule_block(struct scheduler *scheduler, const struct machine_block *block,
                           struct machine_instruction *schedule);
bool __wrap_schedule_block(struct scheduler *scheduler, const struct machine_block *block,
                           struct machine_instruction *schedule);

bool __wrap_schedule_block(struct scheduler *scheduler, const struct machine_block *block,
                           struct machine_instruction *schedule)
{
    bool has_gained = __real_schedule_block(scheduler, block, schedule);
    if (has_gained && breaks_schedules) {
        schedule[0].decoded.immediate += 8;
        breaks_schedules = false;
    }
    return has_gained;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void create_assembly(void)
{
    ck_assert_int_eq(caif_assembly_create(NULL, &assembly), CAIF_OK);
}

static void destroy_assembly(void)
{
    caif_assembly_destroy(assembly);
}

static caif_assembly_counts schedule(const char *text)
{
    caif_assembly_counts counts = {.size = sizeof counts};
    ck_assert_int_eq(caif_assembly_schedule(assembly, "in.s", text, strlen(text)), CAIF_OK);
    ck_assert_int_eq(caif_assembly_get_counts(assembly, &counts), CAIF_OK);
    return counts;
}

START_TEST(a_fact_holds_only_for_its_function)
{
    static const char text[] = ".globl \"a b\", g\n\"a b\":\n" BODY "g:\n" BODY;
    ck_assert_uint_eq(schedule(text).pairs_after, 0);
    ck_assert_str_eq(caif_assembly_text(assembly, NULL), text);

    ck_assert_int_eq(caif_assembly_vouch(assembly, "a b", CAIF_FACT_NO_VOLATILE), CAIF_OK);
    ck_assert_uint_eq(schedule(text).pairs_after, 1);
    ck_assert_ptr_nonnull(strstr(caif_assembly_text(assembly, NULL), "g:\n" BODY));

    ck_assert_int_eq(caif_assembly_vouch(assembly, NULL, CAIF_FACT_NO_VOLATILE), CAIF_OK);
    caif_assembly_counts counts = schedule(text);
    ck_assert_uint_eq(counts.lines, 11);
    ck_assert_uint_eq(counts.instructions, 8);
    ck_assert_uint_eq(counts.blocks_changed, 2);

    caif_rule_counts rule = {.size = sizeof rule};
    ck_assert_int_eq(caif_assembly_get_rule_counts(assembly, 0, &rule), CAIF_OK);
    ck_assert_str_eq(rule.name, "load-pair");
    ck_assert_uint_eq(rule.pairs_before, 0);
    ck_assert_uint_eq(rule.pairs_after, 2);
    ck_assert_int_eq(caif_assembly_get_rule_counts(assembly, 2, &rule), CAIF_ERROR_ARGUMENT);
}
END_TEST

START_TEST(a_reserved_register_is_never_borrowed)
{
    ck_assert_uint_eq(schedule(".globl f\n" CROWDED).pairs_after, 0);
    ck_assert_int_eq(caif_assembly_vouch(assembly, "f", CAIF_FACT_STANDARD_CONVENTION), CAIF_OK);
    ck_assert_uint_eq(schedule(".globl f\n" CROWDED).pairs_after, 1);

    for (int number = 5; number < 32; number++) {
        char name[sizeof "x31"];
        (void)snprintf(name, sizeof name, "x%d", number);
        if (number != 11 && number != 30) {
            ck_assert_int_eq(caif_assembly_reserve(assembly, name), CAIF_OK);
        }
    }
    schedule(".globl f\n" CROWDED);
    ck_assert_ptr_nonnull(strstr(caif_assembly_text(assembly, NULL), "ld t5, 0(a0)"));
}
END_TEST

START_TEST(a_block_that_fails_the_check_stays_as_it_was_with_a_warning)
{
    ck_assert_int_eq(caif_assembly_vouch(assembly, NULL, CAIF_FACT_NO_VOLATILE), CAIF_OK);
    breaks_schedules = true;
    caif_assembly_counts counts = schedule("f:\n" BODY "g:\n" BODY);

    ck_assert_uint_eq(counts.blocks_rejected, 1);
    ck_assert_uint_eq(counts.pairs_after, 1);
    ck_assert_mem_eq(caif_assembly_text(assembly, NULL), "f:\n" BODY "g:\n", sizeof BODY + 5);
    ck_assert_ptr_nonnull(strstr(caif_assembly_warning(assembly, 0), "in.s:2: block left"));
    ck_assert_ptr_null(caif_assembly_warning(assembly, 1));
}
END_TEST

START_TEST(a_failure_names_its_cause_and_leaves_no_text)
{
    schedule(BODY);
    ck_assert_int_eq(caif_assembly_schedule(assembly, "in.s", "\nmovl %edi, %eax", 16),
                     CAIF_ERROR_INVALID_ASSEMBLY);
    ck_assert_str_eq(caif_assembly_error(assembly),
                     "in.s:2: not RISC-V assembly: 'movl %edi, %eax'");
    ck_assert_str_eq(caif_assembly_text(assembly, NULL), "");

    ck_assert_int_eq(caif_assembly_schedule(assembly, "in.s", NULL, 1), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_assembly_schedule(assembly, "in.s", NULL, 0), CAIF_OK);
    ck_assert_int_eq(caif_assembly_reserve(assembly, "x32"), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_assembly_vouch(assembly, "f", 8), CAIF_ERROR_ARGUMENT);
}
END_TEST

START_TEST(any_allocation_may_fail)
{
    static const char text[] = ".macro m\n.endm\n.pushsection .text.f\n.globl f\nf:\n" BODY;
    ck_assert_int_eq(caif_assembly_vouch(assembly, "f", CAIF_FACT_NO_VOLATILE), CAIF_OK);
    for (size_t number = 1;; number++) {
        allocation_fail_at(number);
        caif_status status = caif_assembly_schedule(assembly, "in.s", text, sizeof text - 1);
        if (!allocation_stop_failing()) {
            ck_assert_uint_gt(number, 1);
            break;
        }
        ck_assert_int_eq(status, CAIF_ERROR_MEMORY);
        ck_assert_str_eq(caif_assembly_text(assembly, NULL), "");
    }
    ck_assert_uint_eq(schedule(text).pairs_after, 1);
}
END_TEST

/* Each prefix is in a buffer of its exact size, so that AddressSanitizer sees an overrun. */
START_TEST(text_may_end_anywhere)
{
    static const char text[] =
        "\xef\xbb\xbf.attribute 5, \"rv64\"; .set n, (1+2)*3\r\n\"a\\\"b\": /* c */ .byte 'x, "
        "'\\n'\n"
        ".loc 1 2 3 discriminator 4\n.Lh: auipc a5, %pcrel_hi(x+4) // d\n#APP\n"
        "ld a1, 0+0(a0) # caif.pair\nld a2, %pcrel_lo(.Lh)(a5)\n#NO_APP\n" BODY
        ".cfi_offset 8, -8\n.section a-b,1\n.macro m\n.L\\x\\():\n.endm\nm; j 1f+4; call f@plt";
    ck_assert_int_eq(caif_assembly_vouch(assembly, NULL, CAIF_FACT_NO_VOLATILE), CAIF_OK);
    for (size_t length = 1; length < sizeof text; length++) {
        char *prefix = memcpy(malloc(length), text, length);
        caif_status status = caif_assembly_schedule(assembly, "in.s", prefix, length);
        ck_assert(status == CAIF_OK || (length < 3 && status == CAIF_ERROR_INVALID_ASSEMBLY));
        free(prefix);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, create_assembly, destroy_assembly);
    tcase_add_test(tests, a_fact_holds_only_for_its_function);
    tcase_add_test(tests, a_reserved_register_is_never_borrowed);
    tcase_add_test(tests, a_block_that_fails_the_check_stays_as_it_was_with_a_warning);
    tcase_add_test(tests, a_failure_names_its_cause_and_leaves_no_text);
    tcase_add_test(tests, any_allocation_may_fail);
    tcase_add_test(tests, text_may_end_anywhere);
}

/* The push API: what it takes, what it refuses, and what a refusal leaves behind. */
#include <string.h>

#include "harness/allocation.h"
#include "riscv/instruction.h"
#include "trace/rig.h"

enum {
    CODE = 0x1000,
    DATA = 0x8000,
    NOP = 0x00000013,
    FENCE = 0x0ff0000f,
    LD_A0_0_SP = 0x00013503,
    LD_A1_8_SP = 0x00813583,
    C_NOP = 0x0001,
};

START_TEST(each_core_fuses_by_its_own_mode)
{
    struct rig rig = rig_create("gracemont", false);
    assert_accepted(&rig, fusesim_trace_push(rig.trace, CODE, LD_A0_0_SP, DATA));
    assert_accepted(&rig, fusesim_trace_push(rig.trace, CODE + 4, LD_A1_8_SP, DATA + 8));
    assert_accepted(&rig, fusesim_trace_finish(rig.trace));
    for (size_t mode = 0; mode < MODE_COUNT; mode++) {
        ck_assert(rig_statistic(&rig, mode, "instructions") == 2);
        ck_assert(rig_statistic(&rig, mode, "pairs.sbr_contiguous") == (mode > 0));
    }
    rig_destroy(&rig);
}
END_TEST

static struct rig repeat(uint32_t encoding, uint64_t length_bytes)
{
    struct rig rig = rig_create("gracemont", false);
    for (uint64_t index = 0; index < 20; index++) {
        assert_accepted(&rig,
                        fusesim_trace_push(rig.trace, CODE + index * length_bytes, encoding, 0));
    }
    assert_accepted(&rig, fusesim_trace_finish(rig.trace));
    return rig;
}

/* The encodings are those of the privileged specification. */
static const struct {
    uint32_t encoding;
    const char *text;
} privileged[] = {
    {0x30200073, "mret"},
    {0x10200073, "sret"},
    {0x10500073, "wfi"},
    {0x12b50073, "sfence.vma"},
};

START_TEST(a_privileged_instruction_is_timed_as_a_fence)
{
    struct rig fences = repeat(FENCE, 4);
    struct rig others = repeat(privileged[_i].encoding, 4);
    assert_same_statistics(&fences, &others);
    rig_destroy(&fences);
    rig_destroy(&others);

    char text[32];
    riscv_disassemble(&(struct riscv_instruction){.encoding = privileged[_i].encoding}, CODE, text,
                      sizeof text);
    ck_assert_str_eq(text, privileged[_i].text);
}
END_TEST

START_TEST(bits_past_a_compressed_instruction_are_ignored)
{
    struct rig clean = repeat(C_NOP, 2);
    struct rig fetched_as_a_word = repeat(UINT32_C(0xffff0000) | C_NOP, 2);
    assert_same_statistics(&clean, &fetched_as_a_word);
    rig_destroy(&clean);
    rig_destroy(&fetched_as_a_word);
}
END_TEST

static const struct {
    uint64_t pc;
    uint32_t encoding;
    fusesim_status status;
    const char *message;
} refusals[] = {
    {CODE, 0, FUSESIM_ERROR_UNSUPPORTED, "0x00000000 is not an instruction of RV64GC"},
    {CODE, 0xffffffff, FUSESIM_ERROR_UNSUPPORTED, "Zicbop (at PC 0x1000)"},
    {CODE, 0x00005053, FUSESIM_ERROR_UNSUPPORTED, "is not an instruction"}, /* Rounding mode 5. */
    {CODE, 0x0d0572d7, FUSESIM_ERROR_UNSUPPORTED, "is a vector instruction"},
    {CODE + 1, NOP, FUSESIM_ERROR_ARGUMENT, "the PC 0x1001 is odd"},
};

START_TEST(a_batch_stops_at_what_it_refuses)
{
    struct rig rig = rig_create("gracemont", false);
    const uint64_t pcs[] = {CODE - 4, refusals[_i].pc, CODE + 4};
    const uint32_t encodings[] = {NOP, refusals[_i].encoding, NOP};
    const uint64_t addresses[3] = {0};

    ck_assert_int_eq(fusesim_trace_push_batch(rig.trace, pcs, encodings, addresses, 3),
                     refusals[_i].status);
    ck_assert_ptr_nonnull(strstr(fusesim_trace_error(rig.trace), refusals[_i].message));
    ck_assert_int_eq(fusesim_trace_push(rig.trace, pcs[1], encodings[1], 0), refusals[_i].status);
    ck_assert_uint_eq(fusesim_trace_instructions(rig.trace), 1);

    assert_accepted(&rig, fusesim_trace_push(rig.trace, CODE, NOP, 0));
    assert_accepted(&rig, fusesim_trace_finish(rig.trace));
    ck_assert(rig_statistic(&rig, 0, "instructions") == 2);
    rig_destroy(&rig);
}
END_TEST

START_TEST(bad_arguments_and_a_lack_of_memory_are_statuses)
{
    struct rig rig = rig_create("gracemont", true);
    fusesim_core *twice[] = {rig.cores[0], rig.cores[0]};
    fusesim_core *none[] = {NULL};
    fusesim_trace *trace;
    ck_assert_int_eq(fusesim_trace_create(twice, 2, &trace), FUSESIM_ERROR_ARGUMENT);
    ck_assert_int_eq(fusesim_trace_create(none, 1, &trace), FUSESIM_ERROR_ARGUMENT);
    ck_assert_int_eq(fusesim_trace_create(twice, 0, &trace), FUSESIM_ERROR_ARGUMENT);
    ck_assert_int_eq(fusesim_trace_push(NULL, CODE, NOP, 0), FUSESIM_ERROR_ARGUMENT);
    ck_assert_int_eq(fusesim_trace_push_batch(rig.trace, NULL, NULL, NULL, 1),
                     FUSESIM_ERROR_ARGUMENT);
    ck_assert_int_eq(fusesim_trace_read_spike(rig.trace, -1), FUSESIM_ERROR_IO);

    allocation_fail_at(1);
    ck_assert_int_eq(fusesim_trace_create(twice, 1, &trace), FUSESIM_ERROR_MEMORY);
    ck_assert_ptr_null(trace);
    rig_destroy(&rig);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_core_fuses_by_its_own_mode);
    add_table_test(tests, a_privileged_instruction_is_timed_as_a_fence, privileged);
    tcase_add_test(tests, bits_past_a_compressed_instruction_are_ignored);
    add_table_test(tests, a_batch_stops_at_what_it_refuses, refusals);
    tcase_add_test(tests, bad_arguments_and_a_lack_of_memory_are_statuses);
}

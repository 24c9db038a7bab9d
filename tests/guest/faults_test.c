/* How a run ends when the program goes wrong, or asks for what is not simulated. */
#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

#include "guest/run.h"

static const struct {
    const char *scenario;
    int signal_number; /* 0 for a refusal. */
    const char *cause;
} faults[] = {
    {"null_load", SIGSEGV, "segmentation fault: load from unmapped address 0x8"},
    {"wild_store", SIGSEGV, "segmentation fault: store to unmapped address 0xffffffffffffffff"},
    {"store_across_pages", SIGSEGV, "segmentation fault: store to read-only address 0x30001000"},
    {"read_only_atomic", SIGSEGV, "segmentation fault: store to read-only address 0x30001000"},
    {"recursion", SIGSEGV, "stack overflow: store to inaccessible address 0x4000000ff8"},
    {"misaligned_atomic", SIGBUS, "bus error: atomic access to misaligned address 0x30000fff"},
    {"breakpoint", SIGTRAP, "breakpoint (ebreak)"},
    {"zeros", SIGILL, "illegal instruction 0x0000"},
    {"reserved_compressed", SIGILL, "illegal instruction 0x4002"},
    {"reserved_rounding", SIGILL, "illegal instruction 0x02a57553"},
    {"counter_write", SIGILL, "illegal instruction 0xc0051073"},
    {"machine_csr", SIGILL, "illegal instruction 0x30002573"},
    {"vector", 0, "the vector extension is not simulated: instruction 0x0d0572d7"},
};

START_TEST(a_fault_names_its_cause_pc_and_symbol)
{
    struct run run = {.program = "faults", .argument = faults[_i].scenario};
    const struct guest_outcome *outcome = run_to_end(&run);

    struct guest_symbol symbol;
    struct diagnostic expected;
    ck_assert(guest_symbol_named(run.guest, faults[_i].scenario, &symbol));
    diagnostic_set(&expected, "%s at pc 0x%" PRIx64 " (%s+0x4)", faults[_i].cause,
                   symbol.address + 4, faults[_i].scenario);
    ck_assert_str_eq(outcome->cause.message, expected.message);
    ck_assert_int_eq(outcome->state, faults[_i].signal_number ? GUEST_KILLED : GUEST_REFUSED);
    ck_assert_int_eq(outcome->signal_number, faults[_i].signal_number);
    run_release(&run);
}
END_TEST

START_TEST(data_cannot_be_executed)
{
    struct run run = {.program = "faults", .argument = "jump_to_data"};
    ck_assert_str_eq(run_to_end(&run)->cause.message,
                     "segmentation fault: instruction fetch from non-executable address "
                     "0x30000ffe at pc 0x30000ffe");
    run_release(&run);
}
END_TEST

START_TEST(the_faulting_instruction_leaves_no_record)
{
    struct run run = {.program = "faults", .argument = "null_load"};
    run_start(&run);
    struct record records[2];
    size_t count = 0;
    while (guest_execute(run.guest, &records[count % 2], 1) == 1) {
        count++;
    }

    struct guest_symbol symbol;
    ck_assert(guest_symbol_named(run.guest, "null_load", &symbol));
    ck_assert_uint_eq(records[(count - 1) % 2].pc, symbol.address);
    run_release(&run);
}
END_TEST

static const struct {
    const char *scenario;
    enum guest_state state;
    const char *cause;
    const char *warnings;
} refusals[] = {
    {"thread", GUEST_REFUSED, "threads are not simulated: the program starts one at pc 0x", ""},
    {"deadlock", GUEST_REFUSED, "deadlock: the only thread waits on a futex at pc 0x", ""},
    {"greedy", GUEST_LIMITED, "the program passed its memory limit of 16777216 bytes at pc 0x",
     "the program asked for more than its memory limit of 16777216 bytes; "
     "the request fails with ENOMEM\n"},
};

START_TEST(a_refusal_says_why)
{
    struct run run = {
        .program = "machine", .argument = refusals[_i].scenario, .memory_limit_bytes = 1 << 24};
    const struct guest_outcome *outcome = run_to_end(&run);
    ck_assert_int_eq(outcome->state, refusals[_i].state);
    ck_assert_msg(strstr(outcome->cause.message, refusals[_i].cause), "%s", outcome->cause.message);
    ck_assert_str_eq(run.warnings.message, refusals[_i].warnings);
    run_release(&run);
}
END_TEST

/* The loop takes 410 instructions, and its last one exits. */
START_TEST(the_instruction_limit_is_exact)
{
    struct run run = {.program = "loop", .instruction_limit = 409 + _i};
    const struct guest_outcome *outcome = run_to_end(&run);
    const char *cause = "the program reached its limit of 409 instructions at pc 0x";
    ck_assert_uint_eq(run.instructions, run.instruction_limit);
    ck_assert_int_eq(outcome->state, _i == 0 ? GUEST_LIMITED : GUEST_EXITED);
    ck_assert_int_eq(strstr(outcome->cause.message, cause) != NULL, _i == 0);
    run_release(&run);
}
END_TEST

START_TEST(an_unknown_call_fails_and_warns_once)
{
    struct run run = {.program = "machine", .argument = "unknown"};
    const struct guest_outcome *outcome = run_to_end(&run);
    ck_assert(outcome->state == GUEST_EXITED && outcome->exit_code == 0);
    ck_assert_str_eq(run.warnings.message,
                     "system call 9999 is not simulated; it fails with ENOSYS\n");
    run_release(&run);
}
END_TEST

START_TEST(a_closed_pipe_kills_the_guest_and_spares_the_host)
{
    int ends[2];
    ck_assert(signal(SIGPIPE, SIG_DFL) != SIG_ERR);
    ck_assert_int_eq(pipe(ends), 0);
    close(ends[0]);

    struct run run = {.program = "hello", .output = fdopen(ends[1], "w")};
    const struct guest_outcome *outcome = run_to_end(&run);
    ck_assert_int_eq(outcome->state, GUEST_KILLED);
    ck_assert_int_eq(outcome->signal_number, SIGPIPE);
    run_release(&run);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_fault_names_its_cause_pc_and_symbol, faults);
    tcase_add_test(tests, data_cannot_be_executed);
    tcase_add_test(tests, the_faulting_instruction_leaves_no_record);
    add_table_test(tests, a_refusal_says_why, refusals);
    tcase_add_loop_test(tests, the_instruction_limit_is_exact, 0, 2);
    tcase_add_test(tests, an_unknown_call_fails_and_warns_once);
    tcase_add_test(tests, a_closed_pipe_kills_the_guest_and_spares_the_host);
}

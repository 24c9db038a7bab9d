/* Dynamically linked programs: their interpreter, and the names of their code. */
#include <inttypes.h>
#include <stdlib.h>

#include "guest/run.h"

static void expect_symbol(const struct guest *guest, const char *name, uint64_t address)
{
    struct guest_symbol symbol;
    ck_assert(guest_symbol_named(guest, name, &symbol));
    ck_assert_uint_eq(symbol.address, address);
    ck_assert(guest_symbol_at(guest, address + symbol.size_bytes - 1, &symbol));
    ck_assert_str_eq(symbol.name, name);
}

/* The program prints the addresses that the dynamic linker gave it. */
START_TEST(symbols_lie_where_their_files_were_mapped)
{
    struct run run = {.program = "linking", .argument = "fault"};
    const struct guest_outcome *outcome = run_to_end(&run);
    ck_assert_int_eq(outcome->state, GUEST_KILLED);
    ck_assert_msg(strstr(outcome->cause.message, "(plugin_read+0x0)"), "%s",
                  outcome->cause.message);

    char *rest;
    expect_symbol(run.guest, "main", strtoull(run_output(&run), &rest, 0));
    expect_symbol(run.guest, "puts", strtoull(rest, &rest, 0));
    expect_symbol(run.guest, "plugin_read", strtoull(rest, &rest, 0));
    ck_assert(guest_symbol_named(run.guest, "__tls_get_addr", &(struct guest_symbol){0}));
    run_release(&run);
}
END_TEST

static const struct {
    const char *sysroot;
    const char *where;
} wrong_sysroots[] = {
    {NULL, "but there is no sysroot"},
    {PROGRAMS ".", "which is not in the sysroot " PROGRAMS "."},
};

START_TEST(a_missing_interpreter_is_named)
{
    const struct guest_setup setup = {.path = PROGRAMS "dynamic",
                                      .sysroot = wrong_sysroots[_i].sysroot,
                                      .memory_limit_bytes = 1 << 20};
    struct guest *guest;
    struct diagnostic error;
    struct diagnostic expected;
    diagnostic_set(&expected,
                   "%s: needs the interpreter /lib/ld-linux-riscv64-lp64d.so.1, %s; "
                   "choose a sysroot that has it, or link with -static",
                   setup.path, wrong_sysroots[_i].where);
    ck_assert_int_eq(guest_create(&setup, &guest, &error), FUSESIM_ERROR_IO);
    ck_assert_str_eq(error.message, expected.message);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, symbols_lie_where_their_files_were_mapped);
    add_table_test(tests, a_missing_interpreter_is_named, wrong_sysroots);
}

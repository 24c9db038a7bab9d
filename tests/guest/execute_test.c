/* The contract of guest_execute: its records, its capacity, and its effect on the caller. */
#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>

#include "guest/run.h"
#include "riscv/opcodes.h"

START_TEST(records_describe_each_instruction)
{
    static const enum riscv_opcode body[] = {RISCV_OP_SD, RISCV_OP_LW, RISCV_OP_ADDI, RISCV_OP_BNE};
    struct run run = {.program = "loop"};
    struct record records[500];
    struct guest_symbol repeat;
    run_start(&run);
    ck_assert(guest_symbol_named(run.guest, "repeat", &repeat));
    ck_assert_uint_eq(guest_execute(run.guest, records, COUNT_OF(records)), 410);

    const struct record *loop = &records[4];
    for (size_t index = 0; index < 400; index++) {
        ck_assert_uint_eq(loop[index].pc, repeat.address + index % 4 * 4);
        ck_assert_int_eq(loop[index].instruction.opcode, body[index % 4]);
        ck_assert(index % 4 > 1 || loop[index].address == loop[0].address + index % 4 * 4);
    }
    ck_assert_uint_eq(loop[0].address % 16, 8);
    ck_assert_int_eq(records[409].instruction.opcode, RISCV_OP_ECALL);

    ck_assert_int_eq(guest_outcome(run.guest)->exit_code, (404 + 405) % 256);
    ck_assert_uint_eq(guest_execute(run.guest, records, COUNT_OF(records)), 0);
    run_release(&run);
}
END_TEST

START_TEST(a_prefetch_never_faults_and_has_an_address_only_where_memory_is)
{
    struct run run = {.program = "prefetch"};
    struct record records[100];
    run_start(&run);
    size_t count = guest_execute(run.guest, records, COUNT_OF(records));

    const uint64_t at = 0x1001000; /* The second page of its .bss. */
    const uint64_t expected[] = {at + 64, at - 32, at + 96, NO_ADDRESS, NO_ADDRESS, NO_ADDRESS};
    size_t found = 0;
    for (const struct record *record = records; record < records + count; record++) {
        if (record->instruction.unit == RISCV_UNIT_PREFETCH) {
            ck_assert_uint_lt(found, COUNT_OF(expected));
            ck_assert_uint_eq(record->address, expected[found++]);
        }
    }
    ck_assert_uint_eq(found, COUNT_OF(expected));
    ck_assert_int_eq(guest_outcome(run.guest)->state, GUEST_EXITED);
    run_release(&run);
}
END_TEST

static void expect_symbol(const struct guest *guest, uint64_t address, const char *name)
{
    struct guest_symbol symbol = {.name = "(none)"};
    guest_symbol_at(guest, address, &symbol);
    ck_assert_str_eq(symbol.name, name);
}

START_TEST(a_symbol_covers_its_size_or_reaches_the_next)
{
    struct run run = {.program = "loop"};
    struct guest_symbol start;
    run_start(&run);
    ck_assert(guest_symbol_named(run.guest, "_start", &start));
    ck_assert_uint_eq(start.size_bytes, 16);

    expect_symbol(run.guest, start.address - 1, "(none)");
    expect_symbol(run.guest, start.address + 15, "_start");
    expect_symbol(run.guest, start.address + 16, "repeat");
    expect_symbol(run.guest, start.address + 55, "finish");
    expect_symbol(run.guest, start.address + 56, "(none)");
    ck_assert(!guest_symbol_named(run.guest, "missing", &start));
    run_release(&run);
}
END_TEST

struct digest {
    struct run run;
    size_t capacity;
    uint64_t hash;
    bool stopped_short;
};

/* The buffer is no larger than the capacity, so that a sanitizer sees any record too many. */
static void *digest_records(void *argument)
{
    struct digest *digest = argument;
    struct guest *guest = digest->run.guest;
    struct record *records = malloc(digest->capacity * sizeof *records);
    while (records && guest_outcome(guest)->state == GUEST_RUNNING) {
        size_t count = guest_execute(guest, records, digest->capacity);
        digest->stopped_short |=
            count != digest->capacity && guest_outcome(guest)->state == GUEST_RUNNING;
        for (const struct record *record = records; record < records + count; record++) {
            uint64_t address = record->instruction.access_bytes ? record->address : 0;
            digest->hash = (digest->hash * 31 + record->pc) * 31 + address;
        }
    }
    free(records);
    return NULL;
}

/* The program prints the time, so its records also show any slip in the count. */
START_TEST(records_depend_on_neither_capacity_nor_other_threads)
{
    static const size_t capacities[] = {1, 2, 7, 31, 32, 33, 34, 100, 1024, 1025, 50000};
    static struct digest digests[COUNT_OF(capacities)];
    pthread_t threads[COUNT_OF(capacities)];
    for (size_t index = 0; index < COUNT_OF(capacities); index++) {
        digests[index] = (struct digest){.run = {.program = "machine", .argument = "describe"},
                                         .capacity = capacities[index]};
        run_start(&digests[index].run);
    }
    for (size_t index = 0; index < COUNT_OF(capacities); index++) {
        ck_assert_int_eq(pthread_create(&threads[index], NULL, digest_records, &digests[index]), 0);
    }

    for (size_t index = 0; index < COUNT_OF(capacities); index++) {
        ck_assert_int_eq(pthread_join(threads[index], NULL), 0);
        ck_assert_int_eq(guest_outcome(digests[index].run.guest)->state, GUEST_EXITED);
        ck_assert(!digests[index].stopped_short);
        ck_assert_uint_eq(digests[index].hash, digests[0].hash);
        run_release(&digests[index].run);
    }
}
END_TEST

START_TEST(the_floating_point_environments_stay_apart)
{
    struct run plain = {.program = "library"};
    struct run disturbed = plain;
    struct diagnostic expected;
    run_to_end(&plain);
    diagnostic_set(&expected, "%s", run_output(&plain));

    fesetround(FE_DOWNWARD);
    feclearexcept(FE_ALL_EXCEPT);
    feraiseexcept(FE_DIVBYZERO);
    run_to_end(&disturbed);
    ck_assert_int_eq(fegetround(), FE_DOWNWARD);
    ck_assert_int_eq(fetestexcept(FE_ALL_EXCEPT), FE_DIVBYZERO);
    ck_assert_str_eq(run_output(&disturbed), expected.message);

    fesetenv(FE_DFL_ENV);
    run_release(&plain);
    run_release(&disturbed);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, records_describe_each_instruction);
    tcase_add_test(tests, a_prefetch_never_faults_and_has_an_address_only_where_memory_is);
    tcase_add_test(tests, a_symbol_covers_its_size_or_reaches_the_next);
    tcase_add_test(tests, records_depend_on_neither_capacity_nor_other_threads);
    tcase_add_test(tests, the_floating_point_environments_stay_apart);
}

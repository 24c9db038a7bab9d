/* The profile's sums, symbols and missed pairs. */
#include "measure/rig.h"

static fusesim_core *create_profiled_core(const char *settings)
{
    fusesim_core *core = create_core(settings);
    assert_ok(fusesim_core_enable_profile(core));
    return core;
}

static fusesim_profile *profile_of(struct program *program, const char *settings)
{
    fusesim_core *core = create_profiled_core(settings);
    feed(core, program);
    fusesim_profile *profile;
    assert_ok(fusesim_profile_create(core, NULL, &profile));
    fusesim_core_destroy(core);
    return profile;
}

static fusesim_profile_row row_at(fusesim_profile *profile, fusesim_profile_table table,
                                  size_t index)
{
    fusesim_profile_row row = {.size = sizeof row};
    assert_ok(fusesim_profile_get_row(profile, table, index, &row));
    return row;
}

static fusesim_missed_pair missed_pair_at(fusesim_profile *profile, size_t index)
{
    fusesim_missed_pair pair = {.size = sizeof pair};
    assert_ok(fusesim_profile_get_missed_pair(profile, index, &pair));
    return pair;
}

/* `ld destination, 0(BASE)`, some multiplies, and `second B, offset(base)`; both bases are equal.
 */
static const struct miss_case {
    const char *settings;
    unsigned destination;
    unsigned between;
    enum riscv_opcode second;
    unsigned base;
    int offset;
    fusesim_reason reason;
} misses[] = {
    {"", A, 0, RISCV_OP_LD, BASE, 8, FUSESIM_REASON_NONE},
    {"", A, 1, RISCV_OP_SD, BASE, 8, FUSESIM_REASON_NONE},
    {"", A, 1, RISCV_OP_LD, BASE, 57, FUSESIM_REASON_NONE},
    {"", A, 64, RISCV_OP_LD, BASE, 8, FUSESIM_REASON_NONE},
    {"", A, 63, RISCV_OP_LD, BASE, -56, FUSESIM_REASON_NOT_NEIGHBOURS},
    {"functional=on", A, 2, RISCV_OP_LD, BASE, 56, FUSESIM_REASON_NOT_NEIGHBOURS},
    {"fusion=none", A, 0, RISCV_OP_LD, BASE, 8, FUSESIM_REASON_FUSION_OFF},
    {"fusion=cons-sbr", A, 0, RISCV_OP_LD, BASE, 16, FUSESIM_REASON_NOT_CONTIGUOUS},
    {"", A, 0, RISCV_OP_LD, OTHER_BASE, 8, FUSESIM_REASON_BASES_DIFFER},
    {"", BASE, 0, RISCV_OP_LD, BASE, 8, FUSESIM_REASON_HEAD_OVERWRITES_BASE},
    {"decode_width=1", A, 0, RISCV_OP_LD, BASE, 8, FUSESIM_REASON_HEAD_LEFT_QUEUE},
    {"fusion=cons", A, 0, RISCV_OP_LD, OTHER_BASE, 8, FUSESIM_REASON_NOT_PREDICTED},
    {"fusion=cons", A, 1, RISCV_OP_LD, BASE, 8, FUSESIM_REASON_NOT_NEIGHBOURS},
    {"fusion=helios", A, 1, RISCV_OP_LD, BASE, 8, FUSESIM_REASON_NOT_PREDICTED},
};

START_TEST(a_missed_pair_has_its_reason)
{
    const struct miss_case *miss = &misses[_i];
    struct program program = {0};
    emit_access(&program, RISCV_OP_LD, miss->destination, 0, BASE, DATA);
    emit_multiplies(&program, miss->between);
    emit_access(&program, miss->second, B, miss->offset, miss->base, DATA);
    fusesim_profile *profile = profile_of(&program, miss->settings);

    ck_assert_uint_eq(fusesim_profile_count(profile, FUSESIM_PROFILE_MISSED_PAIRS),
                      miss->reason != FUSESIM_REASON_NONE);
    if (miss->reason != FUSESIM_REASON_NONE) {
        fusesim_missed_pair pair = missed_pair_at(profile, 0);
        ck_assert_int_eq(pair.reason, miss->reason);
        ck_assert_uint_eq(pair.distance, miss->between + 1);
        ck_assert_uint_eq(row_at(profile, FUSESIM_PROFILE_INSTRUCTIONS, pair.head_row).pc, CODE);
    }
    fusesim_profile_destroy(profile);
}
END_TEST

START_TEST(a_stray_access_does_not_put_a_loop_out_of_step)
{
    struct program program = {.pc = CODE - 8};
    emit_access(&program, RISCV_OP_LD, A, -8, BASE, DATA);
    emit_multiplies(&program, 1);
    for (uint64_t trip = 0; trip < 300; trip++) {
        emit_access(&program, RISCV_OP_LD, A, 0, BASE, DATA + 16 * trip);
        emit_access(&program, RISCV_OP_LD, B, 8, BASE, DATA + 16 * trip);
        emit_transfer(&program, RISCV_OP_JAL, X0, X0, CODE);
    }
    fusesim_profile *profile = profile_of(&program, "functional=on fusion=none");

    fusesim_missed_pair pair = missed_pair_at(profile, 0);
    fusesim_profile_row tail = row_at(profile, FUSESIM_PROFILE_INSTRUCTIONS, pair.tail_row);
    ck_assert_uint_eq(fusesim_profile_count(profile, FUSESIM_PROFILE_MISSED_PAIRS), 1);
    ck_assert_uint_eq(pair.count, 300);
    ck_assert_uint_eq(tail.missed, 300);
    ck_assert_str_eq(tail.text, "ld a1, 8(s2)");
    fusesim_profile_destroy(profile);
}
END_TEST

START_TEST(cycles_go_to_the_instruction_that_commit_waited_for)
{
    struct program program = {0};
    for (unsigned trip = 0; trip < 100; trip++) {
        emit_multiplies(&program, 1);
        emit(&program, RISCV_OP_DIV, A, A, A);
        emit_transfer(&program, RISCV_OP_JAL, X0, X0, CODE);
    }
    fusesim_profile *profile = profile_of(&program, "perfect_branches=on");

    fusesim_profile_row hottest = row_at(profile, FUSESIM_PROFILE_INSTRUCTIONS, 0);
    ck_assert_uint_eq(hottest.pc, CODE + 4);
    ck_assert_uint_eq(hottest.instructions, 100);
    ck_assert_uint_eq(hottest.cycles, 1800);
    fusesim_profile_destroy(profile);
}
END_TEST

static void assert_sums(fusesim_profile *profile, fusesim_profile_table table, fusesim_core *core)
{
    fusesim_profile_row sum = {0};
    uint64_t previous_cycles = UINT64_MAX;
    for (size_t index = 0; index < fusesim_profile_count(profile, table); index++) {
        fusesim_profile_row row = row_at(profile, table, index);
        ck_assert(row.cycles <= previous_cycles && row.paired + row.missed <= row.mem_ops);
        previous_cycles = row.cycles;
        sum.instructions += row.instructions;
        sum.cycles += row.cycles;
        sum.mem_ops += row.mem_ops;
        sum.mispredictions += row.mispredictions;
    }

    ck_assert_uint_eq(sum.instructions, count_of(core, "instructions"));
    ck_assert_uint_eq(sum.cycles, count_of(core, "cycles"));
    ck_assert_uint_eq(sum.mem_ops, count_of(core, "mem_ops"));
    ck_assert_uint_eq(sum.mispredictions, count_of(core, "branches.mispredicted"));
}

START_TEST(both_tables_add_up_to_the_statistics)
{
    fusesim_guest *guest = load_visitor("catch-within");
    fusesim_core *core = create_profiled_core("fusion=helios");
    if (_i == 1) {
        set_region(core, (fusesim_region){.scope = FUSESIM_SCOPE_FUNCTION,
                                          .function_address = address_of(guest, "throw_up")});
    }
    assert_ok(fusesim_guest_run(guest, &core, 1, UINT64_MAX));

    fusesim_profile *profile;
    assert_ok(fusesim_profile_create(core, guest, &profile));
    fusesim_guest_destroy(guest);
    assert_sums(profile, FUSESIM_PROFILE_INSTRUCTIONS, core);
    assert_sums(profile, FUSESIM_PROFILE_FUNCTIONS, core);
    fusesim_profile_destroy(profile);
    fusesim_core_destroy(core);
}
END_TEST

START_TEST(rows_carry_the_guests_symbols)
{
    fusesim_guest *guest = load_visitor("call");
    fusesim_core *core = create_profiled_core("functional=on");
    uint64_t leaf = address_of(guest, "leaf");
    set_region(core, (fusesim_region){.scope = FUSESIM_SCOPE_FUNCTION, .function_address = leaf});
    assert_ok(fusesim_guest_run(guest, &core, 1, UINT64_MAX));

    fusesim_profile *profile;
    assert_ok(fusesim_profile_create(core, guest, &profile));
    fusesim_guest_destroy(guest);
    fusesim_core_destroy(core);

    fusesim_profile_row second = row_at(profile, FUSESIM_PROFILE_INSTRUCTIONS, 1);
    ck_assert_str_eq(second.function, "leaf");
    ck_assert_uint_eq(second.function_offset, second.pc - leaf);
    ck_assert_uint_eq(second.instructions, 3);
    ck_assert_uint_eq(fusesim_profile_count(profile, FUSESIM_PROFILE_FUNCTIONS), 1);
    ck_assert_uint_eq(row_at(profile, FUSESIM_PROFILE_FUNCTIONS, 0).pc, leaf);
    fusesim_profile_destroy(profile);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_missed_pair_has_its_reason, misses);
    tcase_add_test(tests, a_stray_access_does_not_put_a_loop_out_of_step);
    tcase_add_test(tests, cycles_go_to_the_instruction_that_commit_waited_for);
    tcase_add_loop_test(tests, both_tables_add_up_to_the_statistics, 0, 2);
    tcase_add_test(tests, rows_carry_the_guests_symbols);
}

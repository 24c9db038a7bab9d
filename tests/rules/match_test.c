/* What each condition means, and what follows from a rule. */
#include <stdio.h>

#include "rig.h"

static void set_of_one(struct rule_set *set, const char *rule)
{
    char text[256];
    snprintf(text, sizeof text, "rule yes: %s", rule);
    set_from(set, text);
}

static const struct {
    const char *rule;
    const char *pair;
    bool fuses;
} meanings[] = {
    {"lui + addi", "lui a0, 1; addi a1, a2, 1", true},
    {"lui + addi", "addi a1, a2, 1; lui a0, 1", false},

    {"slli + add, chain", "slli a0, a1, 1; add a0, a0, a2", true},
    {"slli + add, chain", "slli a0, a1, 1; add a3, a0, a2", false},
    {"slli + add, chain", "slli a0, a1, 1; add a0, a2, a0", false},
    {"slli + add, chain", "slli a0, a1, 1; add a0, a0, a0", false},
    {"slli + addi, chain", "slli zero, a1, 1; addi zero, zero, 1", false},
    {"slli + add | sub, chain commutative", "slli a0, a1, 1; add a0, a2, a0", true},
    {"slli + add | sub, chain commutative", "slli a0, a1, 1; sub a0, a0, a2", true},
    {"slli + add | sub, chain commutative", "slli a0, a1, 1; sub a0, a2, a0", false},
    {"slli + add | sub, chain commutative", "slli a0, a1, 1; add a0, a0, a0", false},
    {"slli + add | sub, chain commutative", "slli a0, a1, 1; add a2, a0, a2", false},
    {"slli + sub, single-use", "slli a0, a1, 1; sub a0, a2, a0", true},
    {"slli + sub, single-use", "slli a0, a1, 1; sub a2, a2, a0", false},
    {"slli + sub, single-use", "slli a0, a1, 1; sub a0, a0, a0", false},
    {"slli + sub, single-use", "slli a0, a1, 1; sub a0, a1, a2", false},
    {"fmul.d + fmadd.d, single-use", "fmul.d fa0, fa1, fa2; fmadd.d fa0, fa3, fa4, fa0", true},
    {"fmul.d + fmadd.d, chain", "fmul.d fa0, fa1, fa2; fmadd.d fa0, fa0, fa4, fa0", false},
    {"add + store, feeds", "add a0, a1, a2; sd a3, 0(a0)", true},
    {"add + store, feeds", "add a0, a1, a2; sd a0, 0(a0)", false},
    {"add + store, feeds", "add a0, a1, a2; fsd fa0, 0(a0)", true},
    {"slli + add, second.rs1 == first.rd", "slli a0, a1, 1; add a0, a0, a0", true},

    {"lui + addi, first.imm == 0xfffff", "lui a0, 0xfffff; addi a0, a0, 1", true},
    {"addi + addi, first.imm in -3..-1", "addi a0, a0, -3; addi a0, a0, 1", true},
    {"addi + addi, first.imm in -3..-1", "addi a0, a0, -1; addi a0, a0, 1", true},
    {"addi + addi, first.imm in -3..-1", "addi a0, a0, 0; addi a0, a0, 1", false},
    {"slli + srli, first.imm < second.imm", "slli a0, a0, 3; srli a0, a0, 3", false},
    {"slli + srli, first.imm <= second.imm", "slli a0, a0, 3; srli a0, a0, 3", true},
    {"slli + srli, first.imm > second.imm", "slli a0, a0, 3; srli a0, a0, 3", false},
    {"slli + srli, first.imm >= second.imm", "slli a0, a0, 3; srli a0, a0, 3", true},
    {"addi + jalr, second.rd == zero", "addi sp, sp, 16; jalr zero, 0(ra)", true},
    {"addi + jalr, first.rs1 == x8, first.rd == fp", "addi s0, s0, 1; jalr ra, 0(ra)", true},
    {"add + add | addi, second is addi", "add a0, a0, a0; add a0, a0, a0", false},

    /* Neither a relocation nor a missing field satisfies a condition or its negation. */
    {"lui + addi, chain", "lui a0, ?; addi a0, a0, ?", true},
    {"lui + addi, second.imm == 0", "lui a0, 1; addi a0, a0, ?", false},
    {"lui + addi, second.imm == 0", "lui a0, ?; addi a0, a0, 0", true},
    {"lui + addi, not(second.imm == 1)", "lui a0, 1; addi a0, a0, ?", false},
    {"lui + addi, any(second.imm == 1, chain)", "lui a0, 1; addi a0, a0, ?", true},
    {"lui + addi, not(all(second.imm == 1, chain))", "lui a0, 1; addi a0, a0, ?", false},
    {"lui + addi, not(all(second.imm == 1, chain))", "lui a0, 1; addi a1, a0, ?", true},
    {"ld + ld, same-base, span <= 64", "ld a0, 8(a2); ld a1, ?(a2)", false},
    {"ld + ld, same-base, not(contiguous)", "ld a0, ?(a2); ld a1, 64(a2)", false},
    {"lui + add | addi, second.rs2 == zero", "lui a0, 1; addi a0, a0, 1", false},
    {"lui + add | addi, second.rs2 != a5", "lui a0, 1; addi a0, a0, 1", false},

    {"any + beq", "mul a0, a1, a2; beq a3, a4, 8", true},
    {"any + beq", "ld a0, 0(a1); beq a3, a4, 8", false},
    {"any + add", "ld a0, 0(a1); add a3, a4, a0", true},
    {"any + add", "sd a0, 0(a1); add a3, a4, a0", false},
    {"any + add", "ecall; add a3, a4, a0", false},
    {"any + add", "jal ra, 8; add a3, a4, a0", false},
    {"* + ld, chain", "ld a0, 0(a1); ld a0, 0(a0)", false},

    {"load + load, same-base", "ld a0, 0(a2); flw fa0, 2000(a2)", true},
    {"load + load, same-base", "ld a0, 0(a2); ld a1, 8(a3)", false},
    {"load + load, same-base", "ld a2, 0(a2); ld a1, 8(a2)", false},
    {"load + load, same-base", "ld a0, 0(a2); ld a2, 8(a2)", true},
    {"load + load, same-base, span < 16", "ld a0, 0(a2); ld a1, 8(a2)", false},
    {"load + load, same-base, span == 8", "ld a0, 0(a2); lb a1, 3(a2)", true},
    {"load + load, same-base, descending", "ld a0, 8(a2); ld a1, 0(a2)", true},
    {"load + load, same-base, descending", "ld a0, 8(a2); ld a1, 8(a2)", false},
    {"load + load, same-base, ascending", "ld a0, 8(a2); ld a1, 8(a2)", false},
    {"load + load, same-base, same-size", "lw a0, 0(a2); flw fa1, 8(a2)", true},
    {"load + load, same-base, second.size >= 4", "lw a0, 0(a2); lh a1, 8(a2)", false},
    {"store + store, same-base, aligned", "sw a0, -4(a2); sw a1, -8(a2)", true},
    {"store + store, same-base, aligned", "sw a0, -4(a2); sw a1, 0(a2)", false},
    {"store + store, same-base, aligned 4", "sw a0, -4(a2); sw a1, 0(a2)", true},
};

START_TEST(a_condition_means_what_the_manual_says)
{
    struct rule_set set;
    set_of_one(&set, meanings[_i].rule);
    ck_assert_str_eq(fusing_rule(&set, meanings[_i].pair), meanings[_i].fuses ? "yes" : "-");
}

START_TEST(the_first_enabled_rule_that_holds_wins)
{
    static const char pair[] = "ld a0, 0(sp); ld a1, 8(sp)";
    struct rule_set set;
    set_from(&set, "rule words: load + load, same-base, first.size == 4\n"
                   "rule tight: load + load, same-base, contiguous\n"
                   "rule loose: load + load, same-base\n");
    ck_assert_str_eq(fusing_rule(&set, pair), "tight");

    rule_set_enable(&set, 1, false);
    ck_assert_str_eq(fusing_rule(&set, pair), "loose");
    rule_set_enable(&set, 2, false);
    ck_assert_str_eq(fusing_rule(&set, pair), "-");
    ck_assert_uint_eq(set.memory_pairs, 1);
    rule_set_enable(&set, 1, true);
    ck_assert_str_eq(fusing_rule(&set, pair), "tight");
}

static const struct {
    const char *rule;
    unsigned read_ports;
    unsigned write_ports;
    bool is_dependent;
    bool overwrites;
} summaries[] = {
    {"lui + addi, chain", 0, 1, true, true},
    {"lui + addi, first.rd == second.rs1, second.rd == first.rd", 0, 1, true, true},
    {"mul + add, chain commutative", 3, 1, true, true},
    {"mul + sub, single-use, second.rs2 == first.rd", 3, 1, true, true},
    {"mul + add", 4, 2, false, false},
    {"mulh + mul, second.rs1 == first.rs1, second.rs2 == first.rs2", 2, 2, false, false},
    {"slt + bne, feeds, second.rs2 == zero", 2, 1, true, false},
    {"add + store, feeds", 3, 1, true, false},
    {"load + load, same-base", 1, 2, false, false},
    {"store + store, same-base", 3, 0, false, false},
    {"fmul.d + fmadd.d, any(chain, first.rd == fa0)", 5, 2, false, false},
};

START_TEST(ports_are_counted_from_what_every_match_shares)
{
    struct rule_set set;
    set_of_one(&set, summaries[_i].rule);
    ck_assert_uint_eq(set.rules[0].read_ports, summaries[_i].read_ports);
    ck_assert_uint_eq(set.rules[0].write_ports, summaries[_i].write_ports);
    ck_assert(set.rules[0].is_dependent == summaries[_i].is_dependent);
    ck_assert(set.rules[0].overwrites == summaries[_i].overwrites);
}

static const struct {
    const char *rule;
    const char *first;
    const char *second;
    enum riscv_unit unit;
} units[] = {
    {"mul + add", "mul a0, a0, a0", "add a0, a0, a0", RISCV_UNIT_MULTIPLY},
    {"mul + add, unit alu", "mul a0, a0, a0", "add a0, a0, a0", RISCV_UNIT_ALU},
    {"ld + mul", "ld a0, 0(a0)", "mul a0, a0, a0", RISCV_UNIT_LOAD},
    {"mul + beq", "mul a0, a0, a0", "beq a0, a0, 0", RISCV_UNIT_BRANCH},
};

START_TEST(a_pair_runs_on_the_unit_that_it_needs)
{
    struct rule_set set;
    set_of_one(&set, units[_i].rule);
    struct riscv_instruction first = assemble(units[_i].first);
    struct riscv_instruction second = assemble(units[_i].second);
    ck_assert_int_eq(rule_unit(&set.rules[0], &first, &second), units[_i].unit);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, a_condition_means_what_the_manual_says, meanings);
    tcase_add_test(tests, the_first_enabled_rule_that_holds_wins);
    add_table_test(tests, ports_are_counted_from_what_every_match_shares, summaries);
    add_table_test(tests, a_pair_runs_on_the_unit_that_it_needs, units);
}

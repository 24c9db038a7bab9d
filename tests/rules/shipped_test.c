/* The shipped sets fuse what their cores do. */
#include <stdlib.h>

#include "rig.h"

static const struct {
    const char *set;
    const char *pair;
    const char *rule;
} pairs[] = {
    {"sifive-p450", "lui a0, 1; addiw a0, a0, 1", "lui-addi"},
    {"sifive-p470", "lui a0, 1; addi a1, a0, 1", "-"},
    {"sifive-p550", "auipc a0, 1; addi a0, a0, 1", "auipc-addi"},
    {"sifive-p670", "auipc a0, 1; addiw a0, a0, 1", "-"},
    {"SiFive_P870", "ld a0, 0(sp); ld a1, 8(sp)", "-"},
    {"veyron-v1", "slli a0, a1, 48; srli a0, a0, 48", "zext-h"},
    {"veyron-v1", "slli a0, a1, 32; srli a0, a0, 32", "zext-w"},
    {"veyron-v1", "slli a0, a1, 32; srli a0, a0, 0", "shifted-zext-w"},
    {"veyron-v1", "slli a0, a1, 32; srli a0, a0, 33", "-"},
    {"veyron-v1", "add.uw a0, a1, a2; lbu a0, 8(a0)", "add-load"},
    {"veyron-v1", "auipc a0, 1; ld a0, 8(a0)", "auipc-load"},
    {"veyron-v1", "lui a0, 1; lw a0, 8(a0)", "lui-load"},
    {"veyron-v1", "lui a0, 1; fld fa0, 8(a0)", "-"},
    {"xiangshan-nanhu", "slli a0, a1, 32; srli a0, a0, 29", "shifted-zext-w"},
    {"xiangshan-nanhu", "slli a0, a1, 32; srli a0, a0, 28", "-"},
    {"xiangshan-nanhu", "slli a0, a1, 4; add a0, a2, a0", "shift-left-add"},
    {"xiangshan-nanhu", "slli a0, a1, 5; add a0, a0, a2", "-"},
    {"xiangshan-nanhu", "slli a0, a1, 1; add a0, a0, a0", "-"},
    {"xiangshan-kunminghu", "srli a0, a1, 29; add a0, a0, a2", "shift-right-add"},
    {"xiangshan-kunminghu", "srli a0, a1, 8; andi a0, a0, 255", "second-byte"},
    {"xiangshan-kunminghu", "andi a0, a1, 1; addw a0, a0, a2", "odd-add"},
    {"spacemit-x60", "sd a0, 0(sp); sw a1, 100(sp)", "store-pair"},
    {"spacemit-x60", "ld a0, 8(sp); ld a1, 0(sp)", "-"},
    {"spacemit-x100", "andi a0, a1, 3; xor a0, a2, a0", "logic-logic"},
    {"spacemit-x100", "and a0, a1, a2; ori a0, a0, 1", "logic-logic-immediate"},
    {"spacemit-x100", "andi a0, a1, 3; ori a0, a0, 4", "-"},
    {"spacemit-x100", "mulw a0, a1, a2; addw a0, a0, a3", "mulw-addw"},
    {"spacemit-x100", "mulw a0, a1, a2; add a0, a0, a3", "-"},
    {"spacemit-x100", "add a0, a1, a2; sw a3, 0(a0)", "add-store"},
    {"spacemit-x100", "add a0, a1, a2; lw a0, 4(a0)", "-"},
    {"spacemit-x100", "slli a0, a1, 5; srai a0, a0, 9", "bit-field"},
    {"arcv-rhx100", "lw a0, 4(sp); lw a1, 0(sp)", "load-pair"},
    {"arcv-rhx100", "lw a0, 4(sp); lw a0, 0(sp)", "-"},
    {"arcv-rhx100", "lw a0, 0(sp); lh a1, 4(sp)", "-"},
    {"arcv-rhx100", "sw a0, 4(sp); sw a1, 8(sp)", "store-pair"},
    {"arcv-rhx100", "sh a0, 4(sp); sh a1, 6(sp)", "-"},
    {"gcc-aligned-store", "sd a0, 24(sp); sd a1, 16(sp)", "store-pair"},
    {"gcc-aligned-store", "sd a0, 8(sp); sd a1, 16(sp)", "-"},
    {"gcc-aligned-store", "ld a0, 0(sp); ld a1, 8(sp)", "-"},
    {"llvm-extra", "addi a0, a1, 1; lh a0, 2(a0)", "addi-load"},
    {"llvm-extra", "sh3add.uw a0, a1, a2; ld a0, 8(a0)", "shift-add-load"},
    {"llvm-extra", "add a0, a1, a2; ld a0, 0(a0)", "add-ld"},
    {"llvm-extra", "slli a0, a1, 5; srli a0, a0, 9", "unsigned-bit-field"},
};

START_TEST(a_core_fuses_its_own_pairs)
{
    struct rule_set set;
    set_named(&set, pairs[_i].set);
    ck_assert_str_eq(fusing_rule(&set, pairs[_i].pair), pairs[_i].rule);
}

START_TEST(every_set_loads_under_its_own_name)
{
    struct rule_set set = {0};
    rule_set_load_shipped(&set, _i);
    ck_assert_str_eq(set.name, shipped_set_names[_i]);
    ck_assert_uint_gt(set.count, 0);
    ck_assert_str_ne(set.description, "");
}

/* Judges by the bytes themselves. */
static bool paper_fuses(const struct riscv_instruction *head, const struct riscv_instruction *tail,
                        bool needs_contiguous)
{
    int farthest = 0;
    bool overlap = false;
    for (int one = head->immediate; one < head->immediate + head->access_bytes; one++) {
        for (int other = tail->immediate; other < tail->immediate + tail->access_bytes; other++) {
            farthest = abs(one - other) > farthest ? abs(one - other) : farthest;
            overlap |= one == other;
        }
    }
    bool touch = !overlap && farthest + 1 == head->access_bytes + tail->access_bytes;
    return head->unit == tail->unit && (needs_contiguous ? touch : farthest < 64);
}

static unsigned count_disagreements(const struct rule_set *set, struct riscv_instruction head,
                                    struct riscv_instruction tail, bool needs_contiguous)
{
    unsigned count = 0;
    for (tail.immediate = -80; tail.immediate <= 80; tail.immediate++) {
        int expected = paper_fuses(&head, &tail, needs_contiguous) ? head.unit : RULE_NONE;
        count += rules_match(set, &head, &tail) != expected;
        count += rules_match_same_base(set, &head, &tail) != expected;
    }
    return count;
}

START_TEST(the_papers_sets_take_every_size_at_every_distance_that_they_should)
{
    static const char *const accesses[] = {
        "lb a0, 3(sp)",  "lh a0, 3(sp)",  "lw a0, 3(sp)",   "ld a0, 3(sp)",   "lbu a0, 3(sp)",
        "lhu a0, 3(sp)", "lwu a0, 3(sp)", "flw fa0, 3(sp)", "fld fa0, 3(sp)", "sb a0, 3(sp)",
        "sh a0, 3(sp)",  "sw a0, 3(sp)",  "sd a0, 3(sp)",   "fsw fa0, 3(sp)", "fsd fa0, 3(sp)"};

    struct rule_set set;
    bool needs_contiguous = _i == 0;
    set_named(&set, needs_contiguous ? "cons-sbr" : "cons-sbr64");
    for (size_t head = 0; head < COUNT_OF(accesses); head++) {
        for (size_t tail = 0; tail < COUNT_OF(accesses); tail++) {
            ck_assert_uint_eq(count_disagreements(&set, assemble(accesses[head]),
                                                  assemble(accesses[tail]), needs_contiguous),
                              0);
        }
    }
    ck_assert(set.rules[0].is_simple && set.rules[1].is_simple);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, a_core_fuses_its_own_pairs, pairs);
    tcase_add_loop_test(tests, every_set_loads_under_its_own_name, 0, SHIPPED_SET_COUNT);
    tcase_add_loop_test(tests, the_papers_sets_take_every_size_at_every_distance_that_they_should,
                        0, 2);
}

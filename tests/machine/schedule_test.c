/* Small blocks, each with the one schedule that gains most and moves least. */
#include <stdio.h>
#include <string.h>

#include "harness/suite.h"
#include "machine/check/check.h"
#include "machine/schedule/schedule.h"
#include "machine/shorthand.h"
#include "rules/rules.h"

struct example {
    const char *block;
    const char *schedule; /* NULL if the block must stay as it is. */
    size_t pairs;         /* In the end. */
    const char *rules;    /* A shipped set or a rule; by default cons-sbr64. */
    const char *dead;     /* These are scratch too. Every other register is live. */
    const char *fixed;
    bool is_volatile;
    bool keep_lengths;
};

/* clang-format off */
#define SAVE " @spill @private @verbatim"
#define REUSE "ld t0, 0(a0); add a1, a1, t0; ld t0, 8(a0)"
#define LOADS_AROUND_STORE(flags) \
    "ld a1, 0(sp) " flags "; add a4, a2, a3; sb a5, 0(a4); ld a6, 8(sp) " flags

static const struct example moves[] = {
    {"ld a1, 0(a0); add a3, a3, a4; ld a2, 8(a0)", "1; 3; 2", .pairs = 1},
    {"sd a1, 0(a0); add a3, a3, a4; sd a2, 8(a0)", "2; 1; 3", .pairs = 1},
    {"ld a1, 0(a0); ld a2, 8(a0); add a3, a3, a4", NULL, .pairs = 1},
    {"ld a1, 0(a0); add a3, a3, a4; ld a2, 64(a0)", NULL, .pairs = 0},
    {"sd a1, 0(a0); addi a1, a1, 1; add a2, a3, a4; sd a2, 8(a0)", "3; 1; 4; 2", .pairs = 1},

    /* First come would pair 8 with 16, and leave 0 and 24. */
    {"ld a1, 8(a0); ld a2, 16(a0); ld a3, 0(a0); ld a4, 24(a0)", "1; 3; 2; 4", 2,
     .rules = "cons-sbr"},
    {"ld a1, 8(a0); ld a2, 16(a0); ld a3, 24(a0); ld a4, 32(a0); ld a5, 0(a0); ld a6, 40(a0)",
     "1; 5; 2; 3; 4; 6", 3, .rules = "cons-sbr"},

    /* An old pair is never split for nothing. */
    {"ld a1, 8(a0); ld a2, 16(a0); ld a3, 0(a0)", NULL, 1, .rules = "cons-sbr"},
};

static const struct example memory_order[] = {
    {"ld a1, 0(a0); ld a3, 0(a4); ld a2, 8(a0)", "1; 3; 2", .pairs = 1},
    {"ld a1, 0(a0); ld a3, 0(a4); ld a2, 8(a0)", NULL, 0, .is_volatile = true},
    {"ld a1, 0(a0); add a3, a3, a4; ld a2, 8(a0)", "1; 3; 2", 1, .is_volatile = true},
    {"ld a1, 0(a0); sd a3, 0(a4); ld a2, 8(a0)", NULL, .pairs = 0},
    {"ld a1, 0(a0); sd a3, 16(a0); ld a2, 8(a0)", "1; 3; 2", .pairs = 1},
    {"ld a1, 0(a0); sd a1, 4(a0); ld a2, 8(a0)", NULL, .pairs = 0},
    {"ld a1, 0(a0); sd a3, 0(a4) @opaque; ld a2, 8(a0)", NULL, .pairs = 0},
    {"ld a1, 0(a0); sd a3, 16(a0) @low; ld a2, 8(a0)", NULL, .pairs = 0},

    /* An access crosses a step of sp only to the side of the larger stack. */
    {"ld a1, 0(a0); addi sp, sp, -16; ld a2, 8(a0)", "2; 1; 3", .pairs = 1},
    {"sd a1, 0(a0); addi sp, sp, 16; sd a2, 8(a0)", "1; 3; 2", .pairs = 1},
    {"ld a1, 0(a0); addi sp, s0, -16; ld a2, 8(a0)", NULL, .pairs = 0},
};

static const struct example constraints[] = {
    {"ld a1, 0(a0); add a3, a3, a4 @pinned; ld a2, 8(a0)", NULL, .pairs = 0},
    {"ld a1, 0(a0) @pinned; add a3, a3, a4; ld a2, 8(a0)", "1; 3; 2", .pairs = 1},
    {"ld a1, 0(a0); addi a3, a1, 1 @glued; addi a4, a4, 1; ld a2, 8(a0)", "1; 4; 2; 3", .pairs = 1},
    {"sd a1, 0(a0); addi a1, a1, 1 @glued; addi a2, a4, 1; sd a2, 8(a0)", NULL, .pairs = 0},
    {"ld a1, 0(a0) @ordered; addi a3, a4, 1 @ordered; ld a2, 8(a0) @ordered", NULL, .pairs = 0},
    {"slt a1, a2, a3; addi a4, a4, 1; bne a1, zero, 8 @pinned", "2; 1; 3", 1,
     .rules = "rule branch: slt + bne, feeds"},
    {"addi a1, a1, 1; add a2, a3, a4; lui a5, 1", "2; 3; 1", 1, .rules = "rule apart: lui + addi"},
};

static const struct example renaming[] = {
    {REUSE, "1: ld t1, 0(a0); 3; 2: add a1, a1, t1", 1, .dead = "t1"},
    {REUSE, NULL, .pairs = 0},
    {REUSE, NULL, 0, .dead = "t1", .fixed = "t0"},
    {REUSE, NULL, 0, .dead = "t1", .fixed = "t1"},
    {REUSE, NULL, 0, .dead = "ft1"},
    {"ld t0, 0(a0); add a1, a1, t0 @verbatim; ld t0, 8(a0)", NULL, 0, .dead = "t1"},

    /* A register that is live in the end is free until it is written. */
    {"ld t0, 0(a0); add a1, a1, t0; ld t0, 8(a0); add a2, a1, t0",
     "1: ld a2, 0(a0); 3; 2: add a1, a1, a2; 4", .pairs = 1},

    /* The second load can only have a0, so the first gives it up. */
    {"ld a0, 8(sp); add a6, a0, a5; ld a0, 16(sp); lw a6, 0(a6); add a0, a0, a5",
     "1: ld a6, 8(sp); 3; 2: add a6, a6, a5; 4; 5", .pairs = 1},

    /* A compressed instruction stays so where it can, and where it must. */
    {"c.ld a5, 0(a0); c.and a1, a1, a5; c.ld a5, 8(a0)",
     "1: ld a4, 0(a0); 3; 2: and a1, a1, a4", 1, .dead = "t0 a4"},
    {"c.ld a5, 0(a0); c.and a1, a1, a5; c.ld a5, 8(a0)", NULL, 0,
     .dead = "t0", .keep_lengths = true},
};

static const struct example offsets[] = {
    {"ld a1, 0(a0); addi a0, a0, 8; ld a2, 0(a0)", "1; 3: ld a2, 8(a0); 2", .pairs = 1},
    {"sd a1, 0(a0); addi a3, a0, 0; sd a2, 8(a3)", "2; 1; 3: sd a2, 8(a0)", .pairs = 1},
    {"sd a1, 0(a0); c.add a3, zero, a0; sd a2, 8(a3)", "2; 1; 3: sd a2, 8(a0)", .pairs = 1},
    {"ld a1, 0(a0); addi a0, a0, 8 @low; ld a2, 0(a0)", NULL, .pairs = 0},
    {"ld a1, 0(a0) @verbatim; addi a0, a0, 8; ld a2, 0(a0) @verbatim", NULL, .pairs = 0},

    /* The tail's offset would not fit, so the head takes the later base. */
    {"mul a5, a5, a5; sd a5, 2040(a0); addi a0, a0, 2040; sd a2, 8(a0)",
     "1; 3; 2: sd a5, 0(a0); 4", .pairs = 1},
};

static const struct example critical_path[] = {
    {"ld a1, 2040(a0); addi a0, a0, 2040; ld a2, 8(a0); add a1, a1, a1; add a1, a1, a1", NULL,
     .pairs = 0},

    /* The reload would wait for the division. */
    {"div a2, a2, a3; sd a1, 0(a0); ld a4, 0(a0); mul a4, a4, a4; sd a2, 128(a0); sd a2, 8(a0)",
     NULL, .pairs = 0},

    /* The load would wait for the multiplication, and no rule can shorten it. */
    {"mul a5, a5, a5; addi a5, a5, 1; xor a6, a6, a7; ld a0, 0(a1)", NULL, 0,
     .rules = "rule quick: addi + ld, latency 1"},

    /* The multiplication would no longer overlap the load. */
    {"mul a0, a1, a2; ld a3, 0(a4); add a0, a0, a3", NULL, 0, .rules = "spacemit-x100"},
    {"mul a0, a1, a2; ld a3, 0(a4); add a0, a0, a5", "2; 1; 3", 1, .rules = "spacemit-x100"},
};

/* Pairs that LLVM or .NET have been seen to lose. */
static const struct example known_misses[] = {
    /* Saves and spills, in the order that the core wants. */
    {"addi sp, sp, -32 @ordered; sd ra, 24(sp)" SAVE "; sd s0, 16(sp)" SAVE "; sd s1, 8(sp)" SAVE
     "; sd s2, 0(sp)" SAVE, "1; 3; 2; 5; 4", 2, .rules = "spacemit-x60", .is_volatile = true},
    {"sd ra, 24(sp)" SAVE "; sd s0, 16(sp)" SAVE "; sd s1, 8(sp)" SAVE "; sd s2, 0(sp)" SAVE,
     NULL, 2, .rules = "cons-sbr"},
    {"sd s1, 16(sp)" SAVE "; sd s0, 8(sp)" SAVE "; sd s2, 0(sp)" SAVE "; sd ra, 24(sp)" SAVE,
     "3; 2; 1; 4", 2, .rules = "rule up: sd + sd, same-base, contiguous, ascending, aligned"},

    /* lui and addi with different destinations. */
    {"lui a5, 0 @high; addi a0, a5, 0 @low", "1: lui a0, 0 @high; 2: addi a0, a0, 0 @low", 1,
     .rules = "sifive-p450", .dead = "a5"},
    {"lui a5, 1; add a1, a1, a0; addi a0, a5, 4", "2; 1: lui a0, 1; 3: addi a0, a0, 4", 1,
     .rules = "sifive-p450", .dead = "a5"},
    {"lui a5, 1; addi a0, a5, 4", NULL, 0, .rules = "sifive-p450"},
    {"lui a5, 1; addi a0, a5, 4; addi a1, a5, 8", NULL, 0, .rules = "sifive-p450", .dead = "a5"},

    /* Clusters that later scheduling broke. */
    {"lw a2, 0(a0); lw a3, 0(a1); lw a4, 4(a0); lw a5, 4(a1)", "1; 3; 2; 4", .pairs = 2},
    {"lui a0, 1; lui a1, 2; addi a0, a0, 3; addi a1, a1, 4", "1; 3; 2; 4", 2,
     .rules = "sifive-p450"},

    /* An unrelated store with a variable index in between. */
    {LOADS_AROUND_STORE("@private"), "1; 4; 2; 3", .pairs = 1},
    {LOADS_AROUND_STORE("@private @spill"), "1; 4; 2; 3", 1, .is_volatile = true},
    {LOADS_AROUND_STORE("@private"), NULL, 0, .is_volatile = true},
    {"ld a1, 0(a0); add a4, a2, a3; sb a1, 0(a4); ld a6, 8(a0)", NULL, .pairs = 0},

    /* A head that overwrites the tail's base. */
    {"ld a0, 0(a0); ld a1, 8(a0)", NULL, .pairs = 0},
    {"addi a2, a0, 0; ld a0, 0(a0); ld a1, 8(a2)", "1; 3: ld a1, 8(a0); 2", .pairs = 1},
    {"ld a1, 8(a0); ld a0, 0(a0); add a0, a0, a1", "2: ld t0, 0(a0); 1; 3: add a0, t0, a1", 1,
     .rules = "spacemit-x60", .dead = "t0"},
    {"ld a1, 8(a0); ld a0, 0(a0)", NULL, 0, .rules = "spacemit-x60", .dead = "t0"},

    /* A chain whose second reads the first's result twice. */
    {"slli a0, a1, 2; xor a3, a3, a4; add a0, a0, a0", NULL, 0, .rules = "xiangshan-nanhu"},
    {"slli a5, a1, 2; add a0, a5, a5", NULL, 0, .rules = "xiangshan-nanhu", .dead = "a5"},
    {"slli a5, a1, 2; add a0, a5, a0", NULL, 0, .rules = "xiangshan-nanhu", .dead = "a5"},
    {"slli a5, a1, 2; add a0, a5, a2", "1: slli a0, a1, 2; 2: add a0, a0, a2", 1,
     .rules = "xiangshan-nanhu", .dead = "a5"},
};
/* clang-format on */

static void load_rules(struct rule_set *rules, const char *source)
{
    struct diagnostic error;
    char text[256];
    int text_bytes = snprintf(text, sizeof text, "version 1\nset test\n%s\n", source);
    bool is_loaded = strchr(source, ':')
                         ? rule_set_parse(rules, text, (size_t)text_bytes, "test", NULL, &error)
                         : rule_set_load(rules, source, &error) == RULES_OK;
    ck_assert_msg(is_loaded, "%s", error.message);
}

/* Such as "2: ld a1, 0(a0); 1: addi a0, a0, 8; ". */
static void spell(const struct machine_instruction *schedule, size_t count, char *text,
                  size_t bytes)
{
    for (size_t index = 0, used = 0; index < count; index++) {
        char line[64];
        riscv_disassemble(&schedule[index].decoded, 0, line, sizeof line);
        used += (size_t)snprintf(text + used, bytes - used, "%u: %s; ", schedule[index].origin + 1,
                                 line);
    }
}

static void expect_legal(const struct machine_block *block,
                         const struct machine_instruction *schedule)
{
    struct checker checker = {0};
    struct diagnostic why;
    ck_assert_msg(check_schedule(&checker, block, schedule, &why) == CHECK_PASSED, "%s",
                  why.message);
    checker_release(&checker);
}

static void expect_schedule(const struct machine_block *block,
                            const struct machine_instruction *schedule, const char *shorthand)
{
    struct machine_instruction expected[SHORTHAND_MOST];
    char found_text[1024];
    char expected_text[1024] = "no change";

    spell(schedule, block->count, found_text, sizeof found_text);
    if (shorthand) {
        size_t count = shorthand_schedule(shorthand, block->instructions, expected);
        spell(expected, count, expected_text, sizeof expected_text);
    }
    ck_assert_str_eq(found_text, expected_text);
    expect_legal(block, schedule);
}

static void run_example(const struct example *example)
{
    static struct rule_set rules;
    struct machine_instruction instructions[SHORTHAND_MOST];
    struct machine_instruction schedule[SHORTHAND_MOST];
    struct surroundings surroundings = {example->dead, example->dead, example->fixed,
                                        example->is_volatile, example->keep_lengths};
    struct machine_block block = shorthand_block_in(surroundings, example->block, instructions);
    load_rules(&rules, example->rules ? example->rules : "cons-sbr64");

    struct scheduler *scheduler = scheduler_create(&rules);
    bool has_changed = schedule_block(scheduler, &block, schedule);
    scheduler_destroy(scheduler);

    ck_assert_msg(has_changed || !example->schedule, "no change to %s", example->block);
    if (has_changed) {
        expect_schedule(&block, schedule, example->schedule);
    }
    ck_assert_uint_eq(
        count_fused_pairs(&rules, has_changed ? schedule : instructions, block.count, NULL),
        example->pairs);
}

START_TEST(pairs_are_matched_and_little_else_moves)
{
    run_example(&moves[_i]);
}

START_TEST(accesses_pass_only_what_they_commute_with)
{
    run_example(&memory_order[_i]);
}

START_TEST(flags_and_any_rule_are_obeyed)
{
    run_example(&constraints[_i]);
}

START_TEST(a_reused_register_is_renamed_to_a_free_one)
{
    run_example(&renaming[_i]);
}

START_TEST(offsets_follow_a_step_of_the_base)
{
    run_example(&offsets[_i]);
}

START_TEST(no_pair_lengthens_the_critical_path)
{
    run_example(&critical_path[_i]);
}

START_TEST(what_other_compilers_miss_is_right)
{
    run_example(&known_misses[_i]);
}

/* Each period holds one pair, and the seams between regions fall at every point of it. */
START_TEST(a_long_block_loses_no_pair_at_a_seam)
{
    enum {
        PERIOD = 7,
        PERIODS = 200,
        COUNT = PERIOD * PERIODS
    };
    static struct machine_instruction instructions[COUNT];
    static struct machine_instruction schedule[COUNT];
    static struct rule_set rules;

    shorthand_block("ld a1, 0(a0); xor a3, a3, a1; xor a4, a4, a3 @glued; xor a5, a5, a4;"
                    "ld a2, 8(a0); xor a0, a0, a2; xor a0, a0, a5",
                    instructions);
    for (size_t index = PERIOD; index < COUNT; index++) {
        instructions[index] = instructions[index - PERIOD];
    }
    struct machine_block block = {instructions, COUNT, .live_out = EVERY_REGISTER};

    load_rules(&rules, "cons-sbr64");
    struct scheduler *scheduler = scheduler_create(&rules);
    ck_assert(schedule_block(scheduler, &block, schedule));
    scheduler_destroy(scheduler);

    expect_legal(&block, schedule);
    ck_assert_uint_eq(count_fused_pairs(&rules, schedule, COUNT, NULL), PERIODS);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, pairs_are_matched_and_little_else_moves, moves);
    add_table_test(tests, accesses_pass_only_what_they_commute_with, memory_order);
    add_table_test(tests, flags_and_any_rule_are_obeyed, constraints);
    add_table_test(tests, a_reused_register_is_renamed_to_a_free_one, renaming);
    add_table_test(tests, offsets_follow_a_step_of_the_base, offsets);
    add_table_test(tests, no_pair_lengthens_the_critical_path, critical_path);
    add_table_test(tests, what_other_compilers_miss_is_right, known_misses);
    tcase_add_test(tests, a_long_block_loses_no_pair_at_a_seam);
}

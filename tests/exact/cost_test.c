/* Costs, precedence, pairings and bounds: against arithmetic, the matcher, and every order. */
#include <stdio.h>
#include <string.h>

#include "exact/bounds.h"
#include "exact/sat/sat.h"
#include "harness/allocation.h"
#include "harness/random.h"
#include "harness/suite.h"
#include "machine/schedule/region.h"
#include "machine/shorthand.h"

#define EXIT " @pinned @opaque"

/* A routine of one block, and what is known of it. */
struct subject {
    struct arena arena;
    struct rule_set rules;
    struct cost_model model;
    struct machine_instruction instructions[SHORTHAND_MOST];
    struct routine_block block;
    struct routine routine;
    struct precedence precedence;
    struct candidates candidates;
};

static const struct routine_slot slots[] = {{0, 8}, {8, 8}};

/* A shipped set's name or rules, and NULL for the default. */
static void load_rules(struct rule_set *rules, const char *source)
{
    char text[256];
    struct diagnostic error = {0};
    source = source ? source : "cons-sbr64";
    int length = snprintf(text, sizeof text, "version 1\n%s %s\n",
                          strchr(source, ':') ? "rule" : "include", source);
    ck_assert(rule_set_parse(rules, text, (size_t)length, "test", NULL, &error));
}

/* `addi` of 0 is a copy, and so is an access that is marked as a spill and nothing else. */
static void read_block(struct subject *subject, const char *text, enum objective objective)
{
    size_t count = shorthand_block(text, subject->instructions);
    subject->arena = (struct arena){0};
    subject->model = default_cost_model(&subject->rules, objective);
    subject->block = (struct routine_block){.instructions = subject->instructions, .count = count};
    subject->routine = (struct routine){
        .blocks = &subject->block,
        .block_count = 1,
        .slots = slots,
        .slot_count = COUNT_OF(slots),
        .no_volatile = true,
        .has_compressed = true,
    };

    for (size_t index = 0; index < count; index++) {
        struct machine_instruction *instruction = &subject->instructions[index];
        bool is_spill = instruction->flags == MACHINE_SPILL;
        subject->block.reaches_slots |= is_spill;
        if (is_spill ||
            (instruction->decoded.opcode == RISCV_OP_ADDI && !instruction->decoded.immediate)) {
            instruction->flags |= MACHINE_COPY;
        }
    }
}

static bool analyse(struct subject *subject)
{
    return find_precedence(&subject->arena, &subject->routine, &subject->block, NULL,
                           &subject->precedence) &&
           find_pair_candidates(&subject->arena, &subject->rules, &subject->precedence, NULL,
                                &subject->candidates);
}

static bool find_bounds(struct subject *subject, uint64_t work, struct block_bound *arithmetic,
                        struct block_bound *proved)
{
    if (!analyse(subject) ||
        !bound_block(&subject->model, &subject->precedence, &subject->candidates, arithmetic)) {
        return false;
    }

    *proved = *arithmetic;
    return prove_block_bound(&subject->model, &subject->precedence, &subject->candidates,
                             UINT64_MAX, &(struct sat_budget){.limit = work}, proved);
}

/* Cost. */

static const struct priced {
    const char *block;
    uint32_t slots;
    uint32_t cycles;
    const char *rules;
} prices[] = {
    {"ld a1, 0(a0); mul a2, a1, a1; add a3, a2, a2", .slots = 3, 3 + 3 + 1},
    {"ld a1, 0(a0); add a2, a1, a1; mul a3, a4, a4", .slots = 3,
     3 + 3}, /* It waits behind the add. */
    {"mul a1, a0, a0; add a1, a2, a2; add a3, a1, a1", .slots = 3, 3}, /* Reuse is free. */
    {"ld a1, 0(a0); ld a2, 0(a4); ld a3, 0(a5)", .slots = 3, 1 + 3},
    {"ld a1, 0(a0); ld a2, 8(a0); ld a3, 16(a0); ld a4, 0(a5)", .slots = 3, 1 + 3},
    {"lui a0, 1; lui a1, 1; lui a2, 1; lui a3, 1; sd a5, 0(a6); sd a5, 0(a7)", .slots = 6, 2},
    {"fdiv.d fa0, fa1, fa2; fdiv.d fa3, fa1, fa2", .slots = 2, 12 + 12},
    {"div a0, a1, a2; div a3, a1, a2; mul a4, a1, a2", .slots = 3, 18 + 3},
    {"mul a2, a2, a2; sd a1, 0(a0); sd a2, 8(a0); mul a3, a3, a3", .slots = 3, 3 + 3},
    {"sd a1, 0(sp) @spill; ld a2, 0(sp) @spill", .slots = 2, 1 + 3},
    {"sd a1, 0(sp) @spill; ld a2, 8(sp) @spill", .slots = 2, 3},
    {"slli a0, a0, 32; srli a0, a0, 32", .slots = 1, 2, "veyron-v1"},
    {"slli a0, a0, 32; srli a0, a0, 32", .slots = 1, 1, "xiangshan-nanhu"},
    {"slli a1, a0, 32; srli a0, a1, 32", .slots = 2, 2, "xiangshan-nanhu"},
};

START_TEST(a_block_costs_its_slots_and_cycles)
{
    struct subject subject;
    load_rules(&subject.rules, prices[_i].rules);
    read_block(&subject, prices[_i].block, OBJECTIVE_SPEED);
    subject.block.weight = 7;

    struct block_cost cost =
        cost_of_block(&subject.model, subject.instructions, subject.block.count, NULL);
    ck_assert_uint_eq(cost.slots, prices[_i].slots);
    ck_assert_uint_eq(cost.cycles, prices[_i].cycles);
    ck_assert_uint_eq(cost_of_routine(&subject.model, &subject.routine),
                      UINT64_C(7) * (subject.model.slot_weight * cost.slots + cost.cycles));

    subject.block.weight = UINT64_MAX / 2 + 1;
    ck_assert_uint_eq(cost_of_routine(&subject.model, &subject.routine), UINT64_MAX);
    subject.model.objective = OBJECTIVE_SIZE;
    ck_assert_uint_eq(cost_of_routine(&subject.model, &subject.routine), 4 * subject.block.count);
}

/* Precedence. */

static const struct ordering {
    const char *block;
    bool keeps_order; /* Of its first and its last instruction. */
    bool is_volatile;
} orderings[] = {
    {"add a1, a0, a0; sub a0, a2, a2", .keeps_order = false},
    {"add a1, a0, a0; addi a2, a1, 0; sd a2, 8(sp) @spill; ld a3, 8(sp) @spill; or a4, a3, a3",
     .keeps_order = true},
    {"sd a1, 0(a0); ld a2, 0(a3)", .keeps_order = true},
    {"sd a1, 0(a0); ld a2, 8(a0)", .keeps_order = false},
    {"sd a1, 0(a0); lb a2, 7(a0)", .keeps_order = true},
    {"sd a1, 0(a0); ld a2, 8(a0) @low", .keeps_order = true},
    {"sd a1, 8(a0); addi a3, a0, 0; addi a3, a3, 8; ld a2, 8(a3)", .keeps_order = false},
    {"sd a1, 8(a0); addi a3, a0, 0; addi a3, a3, 8; ld a2, 0(a3)", .keeps_order = true},
    {"sd a1, 0(a0); add a0, a0, a5; ld a2, 8(a0)", .keeps_order = true},
    {"sd a1, 16(sp) @private; ld a2, 0(a3)", .keeps_order = false},
    {"ld a1, 0(a0); ld a2, 8(a0)", .keeps_order = true, .is_volatile = true},
    {"ld a1, 0(a0); ld ra, 16(sp) @spill @verbatim", .keeps_order = false, .is_volatile = true},
    {"lui a1, 1 @ordered; lui a2, 1 @ordered", .keeps_order = true},
    {"lui a1, 1 @glued; lui a2, 1", .keeps_order = true},
    {"lui a1, 1; beq a2, a3, 8 @pinned", .keeps_order = true},
    {"ld a1, 0(a0); addi sp, sp, 16", .keeps_order = true},
};

START_TEST(operations_keep_their_order_for_values_not_registers)
{
    struct subject subject;
    load_rules(&subject.rules, NULL);
    read_block(&subject, orderings[_i].block, OBJECTIVE_SPEED);
    subject.routine.no_volatile = !orderings[_i].is_volatile;

    ck_assert(analyse(&subject));
    ck_assert_int_eq(must_precede(&subject.precedence, 0, (uint32_t)subject.block.count - 1),
                     orderings[_i].keeps_order);
    arena_release(&subject.arena);
}

/* Pairings. */

static const char rich_rules[] = "rich: slli + add, first.rs1 == second.rs2, latency 3\n"
                                 "rule plain: slli + add, single-use\n"
                                 "rule low: ld + ld, same-base, first.rd == a1";

static const char *const rule_sources[] = {
    "cons-sbr64",
    "cons-sbr",
    "arcv-rhx100",
    "spacemit-x100",
    "xiangshan-nanhu",
    "veyron-v1",
    "odd: mul + add | addi, feeds, latency 1, unit alu\nrule any: alu + alu, first.rd != second.rd",
    rich_rules,
};

enum {
    RICH_RULES = COUNT_OF(rule_sources) - 1
};

static void random_block(struct subject *subject, uint64_t *seed, unsigned count,
                         unsigned registers)
{
    static const char *const forms[] = {
        "ld aR, N(aB)",   "ld aR, N(aB)",    "sd aR, N(aB)",    "add aR, aR, aR", "mul aR, aR, aR",
        "slli aR, aR, 2", "slli aR, aR, 32", "srli aR, aR, 32", "xor aR, aR, aR", "div aR, aR, aR",
    };
    char text[512] = "";
    char *end = text;

    for (unsigned index = 0; index < count; index++) {
        for (const char *letter = forms[random_choice(seed, COUNT_OF(forms))]; *letter; letter++) {
            if (*letter == 'N') {
                end += sprintf(end, "%u", 8 * random_choice(seed, 3));
            } else if (*letter == 'R' || *letter == 'B') {
                *end++ = (char)('0' + random_choice(seed, *letter == 'B' ? 2 : registers));
            } else {
                *end++ = *letter;
            }
        }
        *end++ = index + 1 < count ? ';' : '\0';
    }
    read_block(subject, text, OBJECTIVE_SPEED);
}

static bool meets(unsigned conditions, const struct riscv_instruction *first,
                  const struct riscv_instruction *second, bool is_swapped)
{
    unsigned met = (first->source1 == second->source1 ? PAIR_SAME_BASE : 0) |
                   (first->destination == second->destination ? PAIR_SAME_DESTINATION
                                                              : PAIR_OTHER_DESTINATION) |
                   (is_swapped ? PAIR_SWAPPED : PAIR_UNSWAPPED);
    return !(conditions & ~met);
}

/* Returns whether the two fuse. */
static bool compare_with_matcher(const struct subject *subject, bool may_be_inexact,
                                 bool is_swapped)
{
    const struct riscv_instruction *first = &subject->instructions[0].decoded;
    struct riscv_instruction second = subject->instructions[1].decoded;
    unsigned fed = sources_fed_by(&subject->precedence, 0, 1);
    struct pairing pairings[PAIRING_LIMIT];
    unsigned count = list_pairings(&subject->rules, &subject->instructions[0],
                                   &subject->instructions[1], fed, pairings);
    if (is_swapped) {
        swap_sources(&second);
    }

    int rule = rules_match(&subject->rules, first, &second);
    bool is_covered = rule == RULE_NONE;
    for (unsigned way = 0; way < count; way++) {
        if (meets(pairings[way].conditions, first, &second, is_swapped)) {
            bool is_right =
                rule != RULE_NONE &&
                same_execution(pairings[way].execution,
                               pair_execution(&subject->rules.rules[rule], first, &second, fed));
            ck_assert(pairings[way].is_exact ? is_right : may_be_inexact);
            is_covered |= is_right;
        }
    }
    ck_assert(is_covered);
    return rule != RULE_NONE;
}

START_TEST(pairings_say_what_the_matcher_does)
{
    struct subject subject;
    uint64_t seed = 1;
    unsigned fused = 0;
    load_rules(&subject.rules, rule_sources[_i]);

    for (unsigned round = 0; round < 1500; round++) {
        random_block(&subject, &seed, 2, 3);
        ck_assert(analyse(&subject));
        bool is_swapped =
            subject.instructions[1].decoded.opcode == RISCV_OP_ADD && random_choice(&seed, 2);
        fused += compare_with_matcher(&subject, _i == RICH_RULES, is_swapped);
        arena_release(&subject.arena);
    }
    ck_assert_uint_gt(fused, 0);
}

/* Bounds. */

static const struct bounded {
    const char *block;
    uint32_t slots;
    uint32_t cycles;
    uint32_t proved_extra; /* What SAT adds. */
    uint32_t bytes;
    const char *rules;
} bounds[] = {
    {"ld t1, 0(t0); addi t2, t1, 0; mul t3, t2, t2", .slots = 2, 3 + 3, 0, 2 + 4},
    {"ld a1, 0(a0); ld a2, 8(a0); ld a3, 16(a0); ld a4, 0(a5); ld a6, 0(a7)", .slots = 4, 1 + 3, 0,
     10},
    {"fdiv.d fa0, fa1, fa2; fdiv.d fa3, fa1, fa2; fadd.d fa0, fa0, fa3", .slots = 3, 2 * 12 + 3, 0,
     12},
    {"addi a2, a0, 0; ld a1, 0(a0); ld a3, 8(a2)", .slots = 1, 3, 0, 4},
    {"slli a1, a0, 32; srli a2, a1, 32", .slots = 1, 2, 0, 4, "veyron-v1"},

    {"sd a1, 0(a0); ld a2, 0(a5); sd a2, 8(a0)", .slots = 3, 3 + 1, 0, 6},
    {"ld a1, 0(a0); ld a2, 8(a0); mul a3, a1, a1; mul a4, a2, a2; mul a5, a1, a2", .slots = 4, 7, 0,
     16},

    /* Each store is on a critical path, at the other end. The pair lengthens it by a product. */
    {"mul a2, a2, a2; sd a1, 0(a0); sd a2, 8(a0); ld a3, 0(a0); addi a3, a3, 1", .slots = 4, 4, 3,
     12},

    /* Fixed registers force copies. */
    {"addi a0, a1, 0; jalr zero, 0(a0)" EXIT, .slots = 2, 1, 0, 2 + 4},
    {"lui a0, 1; addi a1, a0, 0; beq a0, a1, 8" EXIT, .slots = 3, 2, 0, 2 + 2 + 4},
    {"lui a2, 1; addi a0, a2, 0; jalr zero, 0(a0)" EXIT, .slots = 2, 2, 0, 2 + 4},
};

START_TEST(bounds_are_what_arithmetic_gives)
{
    const struct bounded *expected = &bounds[_i];
    struct subject subject;
    struct block_bound bound;
    struct block_bound proved;
    load_rules(&subject.rules, expected->rules);
    read_block(&subject, expected->block, OBJECTIVE_SPEED);

    ck_assert(find_bounds(&subject, UINT64_MAX, &bound, &proved));
    ck_assert_uint_eq(bound.slots, expected->slots);
    ck_assert_uint_eq(bound.cycles, expected->cycles);
    ck_assert_uint_eq(proved.total, bound.total + expected->proved_extra);

    ck_assert(find_bounds(&subject, 0, &bound, &proved));
    ck_assert_uint_eq(proved.total, bound.total);

    subject.model.objective = OBJECTIVE_SIZE;
    ck_assert(find_bounds(&subject, UINT64_MAX, &bound, &proved));
    ck_assert_uint_eq(proved.total, expected->bytes);
    arena_release(&subject.arena);
}

static const struct priced long_bounds[] = {
    {"ld a1, 0(a0); mul a2, a1, a1; mul a3, a2, a2", .slots = 3, 3 + 3 + 3},
    {"ld a1, 0(a0); ld a2, 8(a0); mul a3, a1, a2", .slots = 2, 3 + 3},
    {"fdiv.d fa0, fa1, fa2; fdiv.d fa3, fa1, fa2", .slots = 2, 12 + 12},
    {"slli a1, a0, 32; srli a2, a1, 32", .slots = 1, 1, "veyron-v1"},
};

START_TEST(a_long_blocks_bound_has_the_path_the_ports_and_the_pairs)
{
    struct subject subject;
    struct block_bound bound;
    load_rules(&subject.rules, long_bounds[_i].rules);
    read_block(&subject, long_bounds[_i].block, OBJECTIVE_SPEED);
    ck_assert(bound_long_block(&subject.model, &subject.routine, &subject.block, &bound));
    ck_assert_uint_eq(bound.slots, long_bounds[_i].slots);
    ck_assert_uint_eq(bound.cycles, long_bounds[_i].cycles);
    arena_release(&subject.arena);
}
END_TEST

/* Gives each result a register of its own, so that only values limit the order. */
static void rename_apart(struct subject *subject)
{
    uint8_t names[RISCV_REGISTER_COUNT];
    for (unsigned number = 0; number < RISCV_REGISTER_COUNT; number++) {
        names[number] = (uint8_t)number;
    }

    for (size_t index = 0; index < subject->block.count; index++) {
        struct riscv_instruction *decoded = &subject->instructions[index].decoded;
        decoded->source1 = names[decoded->source1];
        decoded->source2 = names[decoded->source2];
        if (decoded->destination != RISCV_DISCARD) {
            decoded->destination = names[decoded->destination] = (uint8_t)(RISCV_A7 + 1 + index);
        }
    }
}

static uint64_t cheapest_order(const struct subject *subject, struct machine_instruction *order,
                               uint32_t placed)
{
    uint32_t count = (uint32_t)subject->block.count;
    uint32_t length = (uint32_t)__builtin_popcount(placed);
    if (length == count) {
        return cost_of_block(&subject->model, order, count, NULL).total;
    }

    uint64_t cheapest = UINT64_MAX;
    for (uint32_t next = 0; next < count; next++) {
        bool is_ready = !(placed >> next & 1);
        for (uint32_t other = 0; other < next; other++) {
            is_ready &= placed >> other & 1 || !must_precede(&subject->precedence, other, next);
        }
        if (is_ready) {
            order[length] = subject->instructions[next];
            cheapest = min_u64(cheapest, cheapest_order(subject, order, placed | 1U << next));
        }
    }
    return cheapest;
}

START_TEST(no_order_is_cheaper_than_the_bound)
{
    enum {
        ROUNDS = 60
    };
    struct subject subject;
    struct machine_instruction order[SHORTHAND_MOST];
    uint64_t seed = 2;
    unsigned met = 0;
    load_rules(&subject.rules, rule_sources[_i]);

    for (unsigned round = 0; round < ROUNDS; round++) {
        struct block_bound bound;
        struct block_bound proved;
        random_block(&subject, &seed, 7, 6);
        ck_assert(find_bounds(&subject, UINT64_MAX, &bound, &proved));
        uint64_t cheapest =
            cost_of_block(&subject.model, subject.instructions, subject.block.count, NULL).total;

        struct block_bound quick;
        ck_assert(bound_long_block(&subject.model, &subject.routine, &subject.block, &quick));

        rename_apart(&subject);
        cheapest = min_u64(cheapest, cheapest_order(&subject, order, 0));
        ck_assert_uint_le(proved.total, cheapest);
        ck_assert_uint_le(quick.total, cheapest);
        met += proved.total == cheapest;
        arena_release(&subject.arena);
    }

    /* An idiom may need registers that were not tried, but a memory pair does not. */
    ck_assert_uint_ge(met, subject.rules.idioms || _i == RICH_RULES ? 1 : ROUNDS * 9 / 10);
}

START_TEST(every_failed_allocation_is_reported)
{
    struct subject subject;
    struct block_bound bound;
    struct block_bound proved;
    load_rules(&subject.rules, NULL);

    bool has_failed = true;
    for (size_t number = 1; has_failed; number++) {
        read_block(&subject, "ld a1, 0(a0); ld a2, 8(a0); mul a3, a1, a2", OBJECTIVE_SPEED);
        allocation_fail_at(number);
        bool is_done = find_bounds(&subject, UINT64_MAX, &bound, &proved);
        has_failed = allocation_stop_failing();
        ck_assert_int_eq(is_done, !has_failed);
        ck_assert(has_failed || number > 1);
        arena_release(&subject.arena);
    }
}

void add_tests(TCase *tests)
{
    add_table_test(tests, a_block_costs_its_slots_and_cycles, prices);
    add_table_test(tests, operations_keep_their_order_for_values_not_registers, orderings);
    add_table_test(tests, pairings_say_what_the_matcher_does, rule_sources);
    add_table_test(tests, bounds_are_what_arithmetic_gives, bounds);
    add_table_test(tests, a_long_blocks_bound_has_the_path_the_ports_and_the_pairs, long_bounds);
    add_table_test(tests, no_order_is_cheaper_than_the_bound, rule_sources);
    tcase_add_test(tests, every_failed_allocation_is_reported);
}

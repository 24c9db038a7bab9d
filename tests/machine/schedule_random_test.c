/* Random blocks with every flag, under every shipped set. The checker is the oracle. */
#include <stdio.h>
#include <string.h>

#include "harness/random.h"
#include "harness/suite.h"
#include "machine/check/check.h"
#include "machine/schedule/schedule.h"
#include "machine/shorthand.h"
#include "rules/rules.h"

enum {
    STOCK_SIZE = 4096,
    BLOCKS_PER_SET = 400,
    SHORT_BLOCK = 24,
    LONG_BLOCK = 400, /* Several regions. */
    HUGE_BLOCK = 100000,
    POOL = 8, /* Blocks use a0 to a7. */
};

static uint64_t seed;

static unsigned below(unsigned limit)
{
    return (unsigned)random_below(&seed, limit);
}

#define ANY_OF(array) (array)[below(COUNT_OF(array))]

static void write_operation(char *text, size_t bytes)
{
    static const char *const accesses[] = {"ld", "ld", "lw", "sd", "sd", "sw"};
    static const char *const binary[] = {"add", "add", "mul", "xor", "and"};
    static const char *const immediate[] = {"addi", "addi", "slli", "srli", "andi"};
    static const unsigned constants[] = {0, 1, 2, 8, 32, 32};
    unsigned one = below(POOL);
    unsigned other = below(POOL);

    switch (below(12)) {
    case 0:
        snprintf(text, bytes, "lui a%u, 1", one);
        break;
    case 1:
    case 2:
        snprintf(text, bytes, "%s a%u, a%u, a%u", ANY_OF(binary), one, other, below(POOL));
        break;
    case 3:
    case 4:
        snprintf(text, bytes, "%s a%u, a%u, %u", ANY_OF(immediate), one, other, ANY_OF(constants));
        break;
    case 5:
        snprintf(text, bytes, "%s a%u, %u(sp) @private %s", ANY_OF(accesses), one, 8 * below(6),
                 below(2) ? "@spill" : "");
        break;
    case 6:
        snprintf(text, bytes, "%s", below(8) ? "fld fa0, 8(a0)" : "addi sp, sp, 16");
        break;
    case 7:
        snprintf(text, bytes, "%s", below(8) ? "fsd fa0, 16(a1)" : "addi sp, sp, -16");
        break;
    default:
        snprintf(text, bytes, "%s a%u, %u(a%u)", ANY_OF(accesses), one, 4 * below(8), below(3));
    }
}

/* Parsing is slow, so blocks draw from a stock of instructions. */
static void fill_stock(struct machine_instruction stock[STOCK_SIZE])
{
    static const uint32_t flags[] = {MACHINE_VERBATIM, MACHINE_PINNED, MACHINE_OPAQUE,
                                     MACHINE_GLUED, MACHINE_ORDERED};
    for (size_t index = 0; index < STOCK_SIZE; index++) {
        char text[64];
        write_operation(text, sizeof text);
        shorthand_block(text, &stock[index]);

        if (!(stock[index].flags & MACHINE_PRIVATE)) {
            stock[index].relocation = below(30) == 0;
            stock[index].flags |= below(10) == 0 ? ANY_OF(flags) : 0;
        }
    }
}

static struct machine_block random_block(const struct machine_instruction stock[STOCK_SIZE],
                                         struct machine_instruction *instructions, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        instructions[index] = stock[below(STOCK_SIZE)];
    }
    return (struct machine_block){
        .instructions = instructions,
        .count = count,
        .live_out = random_bits(&seed),
        .scratch = below(2) ? random_bits(&seed) : 0,
        .fixed = below(4) == 0 ? register_bit(RISCV_A0 + below(POOL)) : 0,
        .no_volatile = below(4) != 0,
        .keep_lengths = below(4) == 0,
    };
}

/* Returns how many of the blocks gained. */
static unsigned schedule_blocks(const struct rule_set *rules, unsigned blocks, unsigned least,
                                unsigned most)
{
    static struct machine_instruction stock[STOCK_SIZE];
    static struct machine_instruction instructions[HUGE_BLOCK];
    static struct machine_instruction schedule[HUGE_BLOCK];
    struct checker checker = {0};
    struct diagnostic why;
    unsigned gained = 0;

    struct scheduler *scheduler = scheduler_create(rules);
    fill_stock(stock);

    for (unsigned number = 0; number < blocks; number++) {
        size_t count = least + below(most - least + 1);
        struct machine_block block = random_block(stock, instructions, count);
        if (!schedule_block(scheduler, &block, schedule)) {
            continue;
        }

        if (check_schedule(&checker, &block, schedule, &why) != CHECK_PASSED) {
            ck_abort_msg("%s, block %u: %s", rules->name, number, why.message);
        }
        if (count_fused_pairs(rules, schedule, count, NULL) <=
            count_fused_pairs(rules, instructions, count, NULL)) {
            ck_abort_msg("%s, block %u: changed with no gain", rules->name, number);
        }
        gained++;
    }

    scheduler_destroy(scheduler);
    checker_release(&checker);
    return gained;
}

static const struct rule_set *shipped(const char *name)
{
    static struct rule_set rules;
    struct diagnostic error;
    ck_assert_int_eq(rule_set_load(&rules, name, &error), RULES_OK);
    return &rules;
}

static unsigned schedule_short_and_long(const struct rule_set *rules)
{
    unsigned gained = schedule_blocks(rules, BLOCKS_PER_SET, 0, SHORT_BLOCK);
    return gained + schedule_blocks(rules, BLOCKS_PER_SET / 10, 0, LONG_BLOCK);
}

START_TEST(every_schedule_passes_the_checker_and_gains)
{
    seed = test_seed();
    for (const char *const *name = shipped_set_names; *name; name++) {
        ck_assert_uint_gt(schedule_short_and_long(shipped(*name)), 0);
    }
}

/* Far more permissive than any core, so that pairs get in one another's way. */
static const char *const crowded_sets[] = {
    "version 1\nset chains\nrule alu: any + add | addi | xor | and | slli, chain commutative\n"
    "rule address: add | addi + load, chain\nrule loads: load + load, same-base, descending\n",
    "version 1\nset strangers\nrule constant: lui + slli | srli | andi\n"
    "rule data: addi + store\nrule stores: store + store, same-base, aligned\n",
};

START_TEST(crowded_sets_pass_too)
{
    static struct rule_set rules;
    struct diagnostic error;
    const char *text = crowded_sets[_i];
    ck_assert_msg(rule_set_parse(&rules, text, strlen(text), "test", NULL, &error), "%s",
                  error.message);

    seed = test_seed();
    ck_assert_uint_gt(schedule_short_and_long(&rules), BLOCKS_PER_SET / 10);
}

START_TEST(a_huge_block_is_scheduled)
{
    seed = test_seed();
    ck_assert_uint_eq(schedule_blocks(shipped("cons-sbr64"), 1, HUGE_BLOCK, HUGE_BLOCK), 1);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_schedule_passes_the_checker_and_gains);
    add_table_test(tests, crowded_sets_pass_too, crowded_sets);
    tcase_add_test(tests, a_huge_block_is_scheduled);
}

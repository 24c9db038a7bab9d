/* The block API, through its public header. The default rules fuse near accesses off one base. */
#include <stdlib.h>
#include <string.h>

#include <caif/block.h>

#include "harness/allocation.h"
#include "harness/random.h"
#include "harness/suite.h"
#include "machine/shorthand.h"

struct code {
    uint8_t bytes[4 * SHORTHAND_MOST];
    size_t count;
};

static caif_block *block;

static void create_block(void)
{
    ck_assert_int_eq(caif_block_create(NULL, &block), CAIF_OK);
}

static void destroy_block(void)
{
    caif_block_destroy(block);
}

static void append_bytes(struct code *code, uint64_t value, size_t count)
{
    for (size_t byte = 0; byte < count; byte++) {
        code->bytes[code->count++] = (uint8_t)(value >> 8 * byte);
    }
}

static void append(struct code *code, const char *text)
{
    struct machine_instruction instructions[SHORTHAND_MOST];
    size_t count = shorthand_block(text, instructions);
    for (size_t index = 0; index < count; index++) {
        const struct riscv_instruction *decoded = &instructions[index].decoded;
        append_bytes(code, decoded->encoding, decoded->length_bytes);
    }
}

static struct code assemble(const char *text)
{
    struct code code = {0};
    append(&code, text);
    return code;
}

static caif_block_input input_of(const struct code *code)
{
    return (caif_block_input){sizeof(caif_block_input), code->bytes, code->count,
                              .live_out = UINT64_MAX};
}

static caif_block_result schedule(const caif_block_input *input)
{
    caif_block_result result = {.size = sizeof result};
    ck_assert_msg(caif_block_schedule(block, input, &result) == CAIF_OK, "%s",
                  caif_block_error(block));
    ck_assert_msg(!result.warning, "%s", result.warning);
    return result;
}

START_TEST(the_order_and_the_offsets_describe_the_new_bytes)
{
    struct code code =
        assemble("c.ld a1, 0(a0); xor a2, a1, a2; c.ld a3, 8(a0); c.jalr zero, 0(ra)");
    struct code wanted =
        assemble("c.ld a1, 0(a0); c.ld a3, 8(a0); xor a2, a1, a2; c.jalr zero, 0(ra)");
    caif_block_input input = input_of(&code);
    caif_block_result result = schedule(&input);

    static const uint32_t order[] = {0, 2, 1, 3};
    static const uint32_t offsets[] = {0, 4, 6, 2, 8, 10};
    ck_assert_mem_eq(result.code, wanted.bytes, wanted.count);
    ck_assert_uint_eq(result.instruction_count, COUNT_OF(order));
    ck_assert_mem_eq(result.order, order, sizeof order);
    ck_assert_mem_eq(result.offsets, offsets, sizeof offsets);
    ck_assert_uint_eq(result.pairs_before, 0);
    ck_assert_uint_eq(result.pairs_after, 1);
}
END_TEST

/* clang-format off */
#define PARTED "ld a1, 0(a0); xor a2, a1, a2; ld a3, 8(a0)"
#define REUSE "ld t0, 0(a0); xor a2, a2, t0; ld t0, 8(a0); xor a3, a3, t0"

static const struct {
    const char *code;
    size_t pairs;
    const char *dead;
    const char *scratch;
    const char *reserved;
    uint32_t pin; /* Zero for none. */
    bool no_volatile;
} cases[] = {
    {PARTED, .pairs = 1},
    {PARTED, .pairs = 0, .pin = 4},
    {PARTED, .pairs = 0, .pin = 8},

    /* What depends on the pc, what has effects of its own, and hints. */
    {"ld a1, 0(a0); auipc a2, 1; ld a3, 8(a0)", .pairs = 0},
    {"ld a1, 0(a0); beq a2, a4, 64; ld a3, 8(a0)", .pairs = 0},
    {"ld a1, 0(a0); jal ra, 64; ld a3, 8(a0)", .pairs = 0},
    {"ld a1, 0(a0); fence; ld a3, 8(a0)", .pairs = 0},
    {"ld a1, 0(a0); amoadd.d a2, a2, (a4); ld a3, 8(a0)", .pairs = 0, .no_volatile = true},
    {"ld a1, 0(a0); c.addi zero, zero, 0; ld a3, 8(a0)", .pairs = 0},
    {"ld a1, 0(a0); lw zero, 0(a4); ld a3, 8(a0)", .pairs = 0, .no_volatile = true},
    {"addi zero, zero, 0; " PARTED, .pairs = 1},
    {"add zero, zero, sp; " PARTED, .pairs = 0},

    /* A prefetch is no barrier and no access, but it needs its base. */
    {"ld a1, 0(a0); prefetch.r 64(a1); ld a3, 8(a0)", .pairs = 1},
    {"ld a1, 0(a0); prefetch.w 0(a1); ld a1, 8(a0)", .pairs = 0},
    {"ld t0, 0(a0); prefetch.w 0(t0); ld t0, 8(a0)", .pairs = 1, .dead = "t1", .scratch = "t1"},
    {"ld a1, 0(a0); prefetch.r 32(a0)", .pairs = 0},
    {"ld a1, 0(a0); add zero, zero, sp; prefetch.r 0(a1); ld a3, 8(a0)", .pairs = 0},

    /* A branch's target within the buffer is a label. */
    {PARTED "; bne a1, a2, -12", .pairs = 1},
    {PARTED "; bne a1, a2, -8", .pairs = 0},
    {PARTED "; bne a1, a2, -8", .pairs = 0, .pin = 12},
    {PARTED "; bne a1, a2, -6", .pairs = 1, .pin = 12}, /* A placeholder, to be patched. */
    {"c.beq a1, zero, 10; " PARTED, .pairs = 0},

    /* An offset must fit its instruction's length. */
    {"c.ld a1, 0(a0); c.addi a0, a0, 8; c.ld a3, 0(a0)", .pairs = 1},
    {"ld a1, 0(a0); c.addi a0, a0, 12; ld a3, 0(a0)", .pairs = 1},
    {"c.ld a1, 0(a0); c.addi a0, a0, 12; c.ld a3, 0(a0)", .pairs = 0},

    /* Volatile accesses keep their order. */
    {"ld a1, 0(a0); ld a2, 0(a4); ld a3, 8(a0)", .pairs = 0},
    {"ld a1, 0(a0); ld a2, 0(a4); ld a3, 8(a0)", .pairs = 1, .no_volatile = true},

    /* Renaming needs a register that is both offered and dead. */
    {REUSE, .pairs = 0},
    {REUSE, .pairs = 1, .dead = "t1", .scratch = "t1"},
    {REUSE, .pairs = 0, .dead = "t1"},
    {REUSE, .pairs = 0, .scratch = "t1"},
    {REUSE, .pairs = 0, .dead = "t1", .scratch = "t1", .reserved = "t0"},
    {REUSE, .pairs = 0, .dead = "gp tp", .scratch = "gp tp"},
    {REUSE "; beq a2, a3, 64", .pairs = 1, .dead = "t1", .scratch = "t1"},
    {REUSE "; beq a2, a3, 64; lui t1, 1", .pairs = 0, .dead = "t1", .scratch = "t1"},
    {REUSE "; lui t1, 1", .pairs = 0, .dead = "t1", .scratch = "t1", .pin = 16},
    {"xor a0, a0, t1; " REUSE "; beq a2, a3, -20", .pairs = 0, .dead = "t1", .scratch = "t1"},
};
/* clang-format on */

START_TEST(a_block_gains_only_the_pairs_that_are_safe)
{
    struct code code = assemble(cases[_i].code);
    caif_block_input input = input_of(&code);
    input.live_out = ~shorthand_registers(cases[_i].dead);
    input.scratch = shorthand_registers(cases[_i].scratch);
    input.reserved = shorthand_registers(cases[_i].reserved);
    input.pinned = &cases[_i].pin;
    input.pinned_count = cases[_i].pin != 0;
    input.no_volatile = cases[_i].no_volatile;

    caif_block_result result = schedule(&input);
    ck_assert_msg(result.pairs_after == cases[_i].pairs, "%zu pairs in %s", result.pairs_after,
                  cases[_i].code);
    ck_assert_int_eq(memcmp(result.code, code.bytes, code.count) != 0, cases[_i].pairs > 0);
}
END_TEST

static const struct {
    uint64_t bits;
    size_t length_bytes;
} unknown[] = {
    {0x8188, 2}, {0x0000, 2}, {0x022180d7, 4}, {0x35030005001f, 6}, {0x000535030000003f, 8}};

START_TEST(an_unknown_encoding_of_any_length_is_a_barrier)
{
    struct code code = assemble("ld a4, 16(a0); xor a5, a4, a5");
    append_bytes(&code, unknown[_i].bits, unknown[_i].length_bytes);
    struct code wanted = code;
    append(&code, PARTED);
    append(&wanted, "ld a1, 0(a0); ld a3, 8(a0); xor a2, a1, a2");

    caif_block_input input = input_of(&code);
    caif_block_result result = schedule(&input);
    ck_assert_uint_eq(result.instruction_count, 6);
    ck_assert_mem_eq(result.code, wanted.bytes, wanted.count);
}
END_TEST

static void refuse(const caif_block_input *input, const char *cause)
{
    caif_block_result result = {.size = sizeof result};
    ck_assert_int_eq(caif_block_schedule(block, input, &result), CAIF_ERROR_ARGUMENT);
    ck_assert_msg(strstr(caif_block_error(block), cause), "%s", caif_block_error(block));
    ck_assert_ptr_null(result.code);
}

START_TEST(bad_input_is_refused_with_its_cause)
{
    struct code code = assemble(PARTED);
    caif_block_input input = input_of(&code);
    refuse(NULL, "lacks its size");
    refuse(&(caif_block_input){0}, "lacks its size");
    refuse(&(caif_block_input){sizeof input, .code_bytes = 4}, "NULL");
    refuse(&(caif_block_input){sizeof input, .pinned_count = 1}, "NULL");
    refuse(&(caif_block_input){sizeof input, code.bytes, .code_bytes = 1 << 30}, "1 GiB");
    refuse(&(caif_block_input){sizeof input, "\xff\xff", .code_bytes = 2}, "no defined length");

    for (input.code_bytes = 9; input.code_bytes < code.count; input.code_bytes++) {
        refuse(&input, "ends within the instruction at offset 8");
    }

    static const uint32_t pins[] = {1, 2, 12, UINT32_MAX};
    input.pinned_count = 1;
    for (input.pinned = pins; input.pinned < pins + COUNT_OF(pins); input.pinned++) {
        refuse(&input, "no instruction begins at the pinned offset");
    }

    input = input_of(&code);
    input.code = schedule(&input).code;
    refuse(&input, "last result");

    append(&code, "jal zero, -2");
    input = input_of(&code);
    refuse(&input, "the branch at offset 12 leads into an instruction");
}
END_TEST

START_TEST(random_bytes_are_scheduled_or_refused)
{
    uint64_t random = 1;
    unsigned changed = 0;
    unsigned warned = 0;
    for (unsigned trial = 0; trial < 20000; trial++) {
        struct code code = {0};
        while (code.count < 48) {
            append_bytes(&code, random_bits(&random), 8);
        }
        caif_block_input input = input_of(&code);
        input.live_out = random_bits(&random);
        input.scratch = random_bits(&random);
        input.no_volatile = true;

        caif_block_result result = {.size = sizeof result};
        if (caif_block_schedule(block, &input, &result) == CAIF_OK) {
            changed += memcmp(result.code, code.bytes, code.count) != 0;
            warned += result.warning != NULL;
        }
    }
    ck_assert_uint_gt(changed, 100);
    ck_assert_uint_eq(warned, 0);
}
END_TEST

START_TEST(an_empty_block_is_no_error)
{
    caif_block_result result = schedule(&(caif_block_input){.size = sizeof(caif_block_input)});
    ck_assert_uint_eq(result.instruction_count, 0);
    ck_assert_uint_eq(result.offsets[0], 0);
}
END_TEST

START_TEST(the_options_reach_every_block)
{
    caif_options *options;
    ck_assert_int_eq(caif_options_create(&options), CAIF_OK);
    ck_assert_int_eq(caif_options_set(options, "rename", "off"), CAIF_OK);
    ck_assert_int_eq(caif_options_set(options, "no_volatile", "on"), CAIF_OK);
    caif_block_destroy(block);
    ck_assert_int_eq(caif_block_create(options, &block), CAIF_OK);
    caif_options_destroy(options);

    struct code code = assemble(REUSE);
    caif_block_input input = input_of(&code);
    input.scratch = shorthand_registers("t1");
    input.live_out = ~input.scratch;
    ck_assert_uint_eq(schedule(&input).pairs_after, 0);

    code = assemble("ld a1, 0(a0); ld a2, 0(a4); ld a3, 8(a0)");
    input = input_of(&code);
    ck_assert_uint_eq(schedule(&input).pairs_after, 1);
}
END_TEST

START_TEST(any_allocation_may_fail_and_a_warm_handle_needs_none)
{
    struct code code = assemble(PARTED);
    caif_block_input input = input_of(&code);

    for (size_t number = 1;; number++) {
        caif_block_destroy(block);
        caif_block_result result = {.size = sizeof result};
        allocation_fail_at(number);
        caif_status status = caif_block_create(NULL, &block);
        status = status == CAIF_OK ? caif_block_schedule(block, &input, &result) : status;
        if (!allocation_stop_failing()) {
            ck_assert_uint_gt(number, 3);
            break;
        }
        ck_assert_int_eq(status, CAIF_ERROR_MEMORY);
        ck_assert(!block || schedule(&input).pairs_after == 1);
    }

    allocation_fail_at(1);
    ck_assert_uint_eq(schedule(&input).pairs_after, 1);
    ck_assert(!allocation_stop_failing());
}
END_TEST

START_TEST(a_block_of_100000_instructions_gains_its_pairs_throughout)
{
    enum {
        COPIES = 25000
    };
    struct code code = assemble(PARTED "; xor a0, a0, a3");
    uint8_t *bytes = malloc(COPIES * sizeof code.bytes);
    for (size_t copy = 0; copy < COPIES; copy++) {
        memcpy(bytes + copy * code.count, code.bytes, code.count);
    }

    caif_block_input input = {sizeof input, bytes, COPIES * code.count, .live_out = UINT64_MAX};
    ck_assert_uint_gt(schedule(&input).pairs_after, COPIES * 9 / 10);
    free(bytes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, create_block, destroy_block);
    tcase_add_test(tests, the_order_and_the_offsets_describe_the_new_bytes);
    add_table_test(tests, a_block_gains_only_the_pairs_that_are_safe, cases);
    add_table_test(tests, an_unknown_encoding_of_any_length_is_a_barrier, unknown);
    tcase_add_test(tests, bad_input_is_refused_with_its_cause);
    tcase_add_test(tests, random_bytes_are_scheduled_or_refused);
    tcase_add_test(tests, an_empty_block_is_no_error);
    tcase_add_test(tests, the_options_reach_every_block);
    tcase_add_test(tests, any_allocation_may_fail_and_a_warm_handle_needs_none);
    tcase_add_test(tests, a_block_of_100000_instructions_gains_its_pairs_throughout);
}

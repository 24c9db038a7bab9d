/*
 * The writer of routines, on rewritings that are given by hand. Lines are joined by `|`.
 *
 * A plan lists one block's new instructions. `2` is its old instruction 2, and `2 a0 a1 a2` is that
 * with a new destination and sources, `_` for one that stays. `> a0 a1` copies a0 to a1, and `@` is
 * the first slot.
 */
#include <caif/assembly.h>
#include <stdlib.h>

#include "exact/lifted.h"
#include "harness/suite.h"

enum {
    MOST_ITEMS = 32
};

#define OPEN "f:|addi sp, sp, -16|"
#define CLOSE "|addi sp, sp, 16|ret"
#define SPILLING OPEN "\tsd a0, 8(sp) # old|neg a0, a1|\tld a2, 8(sp)|add a0, a0, a2" CLOSE
#define SAVING(save, restore)                                                              \
    OPEN "neg a1, a1|sd s0, 8(sp)|" save "neg s0, a1|add a0, a0, s0|ld s0, 8(sp)|" restore \
         "not a0, a0" CLOSE
#define DESCRIBED SAVING(".cfi_offset s0, -8|", ".cfi_restore s0|")

struct example {
    const char *text;
    unsigned block;
    const char *plan;
    const char *expected; /* The text, or else a part of the reason for refusing. */
};

static const struct example written[] = {
    {SPILLING, 1, "0|1|2|3|4", SPILLING},
    {SPILLING, 1, "1 a2 _ _|3|4", OPEN "neg a2, a1|add a0, a0, a2" CLOSE},
    {SPILLING, 1, "> a0 @|1|> @ a1|3 _ _ a1|4",
     OPEN
     "\tsd a0, 8(sp) # old|neg a0, a1|\tld\ta1, 8(sp) # 8-byte Folded Reload|add a0, a0, a1" CLOSE},
    {"f:|neg x10, x11 # why|ret", 0, "> a1 a2|> fa0 fa1|0 _ _ a2|1",
     "f:|\tmv\ta2, a1|\tfmv.d\tfa1, fa0|neg x10, x12 # why|ret"},
    {"f:\r|neg a0, a1\r|mv a1, a0\r|ret\r", 0, "> a1 a2|0|2",
     "f:\r|\tmv\ta2, a1\r|neg a0, a1\r|ret\r"},
    {"f: mv a2, a0; neg a0, a2; ret", 0, "1 _ _ a0|2", "f: ; neg a0, a0; ret"},
    {"f:|beqz a0, .L1|mv a2, a0|.L1:|ret", 1, "", "f:|beqz a0, .L1|.L1:|ret"},
    {"f:|bgt a0, a1, f|ret", 0, "0 _ a2 a3", "f:|bgt a3, a2, f|ret"},
    {"f:|beqz a0, f|ret", 0, "0 _ zero a1", "f:|beqz a1, f|ret"},
    {"f:|neg a1, a1|.Lhi:|auipc a2, %pcrel_hi(x)|ld a0, %pcrel_lo(.Lhi)(a2)|ret", 0,
     "1 a0 _ _|2 _ a0 _|0|3",
     "f:|.Lhi:|auipc a0, %pcrel_hi(x)|ld a0, %pcrel_lo(.Lhi)(a0)|neg a1, a1|ret"},
    {"f:|neg a1, a1|fence|ret", 0, "0 a2 _ _|> a2 a1|1", "f:|neg a2, a1|\tmv\ta1, a2|fence|ret"},
    {"f:|.loc 1 1|mv a2, a0|.loc 1 2|neg a0, a2|.loc 1 3|ret", 0, "> a0 a3|1 _ _ a3|2",
     "f:|.loc 1 1|.loc 1 2|\tmv\ta3, a0|.loc 1 2|neg a0, a3|.loc 1 3|ret"},
    {"f:|\t#APP|\tld a4, 0+0(a1) # caif.pair|\tld a5, 8+0(a1)|\t#NO_APP|ret", 0, "1 a0 _ _|0|2",
     "f:|\tld a0, 8+0(a1)|\tld a4, 0+0(a1)|ret"},
    {DESCRIBED, 1, "1|0 s0 _ _|2 _ _ s0|3|5|4|6",
     OPEN "sd s0, 8(sp)|.cfi_offset s0, -8|neg s0, a1|neg s0, s0|add a0, a0, s0|not a0, a0|"
          "ld s0, 8(sp)|.cfi_restore s0" CLOSE},
};

static const struct example refused[] = {
    {DESCRIBED, 1, "> s0 a2|0 s0 _ _|> s0 a1|> a2 s0|1|2|3|4|5|6", "writes s0 where"},
    {DESCRIBED, 1, "0|1|2|3|4|> s0 a2|5 s0 _ _|> s0 a0|> a2 s0|6", "writes s0 where"},
    {SAVING("", ""), 1, "0|1|2|3|4|> s0 a2|5 s0 _ _|> s0 a0|> a2 s0|6", "writes s0 where"},
    {DESCRIBED, 1, "0|> s0 a2|1 _ _ a2|2|3|4|5|6", "unwinding directive"},
    {"f:|neg a0, a1|ret", 0, "> ra a2|0 ra _ _|> ra a0|> a2 ra|1", "writes ra where"},
    {"f:|lpad 0|ret", 0, "> a0 a1|0", "must keep its place"},
    {"f:|neg a0, a1|ret|.data|g:|.macro mv|.endm", 0, "> a1 a2|0|1", "does not read back"},
    {"f:|neg a0, a1|ret", 0, "0|0|1", "another routine"},
};

static char *with_lines(struct arena *arena, const char *text)
{
    char *lines = arena_copy_text(arena, text, strlen(text));
    for (char *bar; (bar = strchr(lines, '|'));) {
        *bar = '\n';
    }
    return lines;
}

static unsigned take_location(struct span *plan, unsigned old)
{
    int number = take(plan, '@') ? FIRST_SLOT : register_number(take_word(plan));
    return number == NO_REGISTER ? old : (unsigned)number;
}

static struct machine_instruction take_planned(struct span *plan, const struct routine *routine,
                                               const struct routine_block *block)
{
    if (take(plan, '>')) {
        unsigned source = take_location(plan, 0);
        return make_copy(routine, block, source, take_location(plan, 0));
    }

    uint64_t origin;
    ck_assert(number_value(take_word(plan), &origin) && origin < block->count);
    struct machine_instruction instruction = block->instructions[origin];
    struct riscv_instruction *decoded = &instruction.decoded;
    decoded->destination = take_location(plan, decoded->destination);
    decoded->source1 = take_location(plan, decoded->source1);
    decoded->source2 = take_location(plan, decoded->source2);
    return instruction;
}

/* Yields the whole output, which lives in the sample. */
static const char *follow(const struct example *example, struct sample *sample,
                          struct diagnostic *reason)
{
    struct arena scratch = {0};
    const struct routine *routine =
        lift_sample(sample, with_lines(&scratch, example->text), FREEST_FACTS, 0);
    ck_assert_msg(routine, "%s", sample->reason);

    struct routine_block blocks[MOST_ITEMS];
    struct machine_instruction instructions[MOST_ITEMS];
    memcpy(blocks, routine->blocks, routine->block_count * sizeof *blocks);
    size_t count = 0;
    for (struct span plan = span_of(example->plan); peek(&plan); take(&plan, '|')) {
        instructions[count++] = take_planned(&plan, routine, &blocks[example->block]);
    }
    blocks[example->block].instructions = instructions;
    blocks[example->block].count = count;
    struct routine rewriting = *routine;
    rewriting.blocks = blocks;

    struct listing_writer writer;
    struct routine read_back;
    writer_start(&writer, &sample->listing);
    if (write_routine(&writer, &sample->lifted, &rewriting, &scratch, &read_back, reason)) {
        ck_assert_uint_eq(read_back.blocks[example->block].count, count);
    }
    writer_finish(&writer);

    const char *text = arena_copy_text(&sample->listing.arena, writer.text, writer.length);
    free(writer.text);
    arena_release(&scratch);
    return text;
}

START_TEST(a_rewriting_keeps_what_it_can_of_the_text)
{
    struct sample sample;
    struct diagnostic reason = {""};
    const char *text = follow(&written[_i], &sample, &reason);
    ck_assert_str_eq(reason.message, "");
    ck_assert_str_eq(text, with_lines(&sample.listing.arena, written[_i].expected));
    sample_release(&sample);
}
END_TEST

START_TEST(a_refused_rewriting_leaves_the_text_as_it_was)
{
    struct sample sample;
    struct diagnostic reason = {""};
    const char *text = follow(&refused[_i], &sample, &reason);
    ck_assert_msg(strstr(reason.message, refused[_i].expected), "reason: '%s'", reason.message);
    ck_assert_str_eq(text, with_lines(&sample.listing.arena, refused[_i].text));
    sample_release(&sample);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_rewriting_keeps_what_it_can_of_the_text, written);
    add_table_test(tests, a_refused_rewriting_leaves_the_text_as_it_was, refused);
}

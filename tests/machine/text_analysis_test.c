/*
 * What the text front end tells the scheduler and the checker, both of which trust it.
 *
 * Each file in text/ holds cases, which are read separately. A case starts at "# case: BEHAVIOUR",
 * and may vouch with "# vouch: convention" or "# vouch: frame". A C comment on an instruction's
 * line makes claims about it, each of which `not` may negate:
 *
 *   scheduled     it is in a block             joined     in that of the previous instruction
 *   private       MACHINE_PRIVATE              spill      MACHINE_SPILL
 *   opaque        MACHINE_OPAQUE               verbatim   MACHINE_VERBATIM
 *   glued         MACHINE_GLUED                pinned     MACHINE_PINNED
 *   live R        R is live after it           scratch R  its block may borrow R
 *   fixed R       its block leaves R alone     encodes N  an assembler makes N of it
 */
#include <caif/assembly.h>
#include <stdio.h>

#include "harness/files.h"
#include "harness/suite.h"
#include "machine/text/blocks.h"
#include "machine/text/passes.h"

enum {
    FILE_BYTES = 1 << 16,
    BLOCK_LIMIT = 256,
};

static const char *const files[] = {"text/blocks.s", "text/forms.s", "text/frames.s",
                                    "text/liveness.s"};

/* An instruction, and its block if it has one. */
struct subject {
    const struct statement *statement;
    const struct machine_block *block;
    size_t index;
};

static const char *find(struct span text, const char *wanted)
{
    return memmem(text.begin, span_length(text), wanted, strlen(wanted));
}

static bool has_flag(const struct subject *subject, struct span word)
{
    static const struct {
        const char *name;
        uint32_t flag;
    } flags[] = {{"private", MACHINE_PRIVATE},   {"spill", MACHINE_SPILL},
                 {"opaque", MACHINE_OPAQUE},     {"glued", MACHINE_GLUED},
                 {"verbatim", MACHINE_VERBATIM}, {"pinned", MACHINE_PINNED}};
    for (size_t index = 0; index < COUNT_OF(flags); index++) {
        if (span_is(word, flags[index].name)) {
            return subject->block->instructions[subject->index].flags & flags[index].flag;
        }
    }
    ck_abort_msg("unknown claim '%.*s'", (int)span_length(word), word.begin);
}

static bool encodes_as(const struct statement *statement, struct span word)
{
    uint64_t encoding;
    struct riscv_instruction expected;
    ck_assert(number_value(word, &encoding) && riscv_decode((uint32_t)encoding, &expected));
    expected.encoding = statement->decoded.encoding;
    return memcmp(&expected, &statement->decoded, sizeof expected) == 0;
}

static register_mask take_register_bit(struct span *claims)
{
    int number = register_number(take_word(claims));
    ck_assert_int_ne(number, NO_REGISTER);
    return register_bit((unsigned)number);
}

static bool holds(const struct subject *subject, struct span word, struct span *claims)
{
    if (span_is(word, "scheduled")) {
        return subject->block;
    }
    if (span_is(word, "live")) {
        return subject->statement->live & take_register_bit(claims);
    }
    if (span_is(word, "encodes")) {
        return encodes_as(subject->statement, take_word(claims));
    }

    ck_assert_msg(subject->block, "no block at '%.40s'", word.begin);
    if (span_is(word, "scratch") || span_is(word, "fixed")) {
        return (span_is(word, "fixed") ? subject->block->fixed : subject->block->scratch) &
               take_register_bit(claims);
    }
    return span_is(word, "joined") ? subject->index > 0 : has_flag(subject, word);
}

static size_t check_claims(const struct listing *listing, const struct subject *subject)
{
    struct span line = statement_text(listing, subject->statement);
    struct span claims = {find(line, "/*"), line.end};
    if (!claims.begin) {
        return 0;
    }

    claims.begin += 2;
    for (struct span word; !span_is_empty(word = take_word(&claims)); take(&claims, ',')) {
        bool is_negated = span_is(word, "not");
        word = is_negated ? take_word(&claims) : word;
        ck_assert_msg(holds(subject, word, &claims) != is_negated,
                      "%.*s: wrong about '%.*s' in:\n%.*s", (int)strcspn(listing->text.begin, "\n"),
                      listing->text.begin, (int)span_length(word), word.begin,
                      (int)span_length(line), line.begin);
    }
    return 1;
}

static size_t check_node(const struct listing *listing, const struct node *node)
{
    static struct member members[BLOCK_LIMIT];
    static struct machine_instruction instructions[BLOCK_LIMIT];
    static struct rider riders[BLOCK_LIMIT];
    struct text_block block = {
        .members = members, .instructions = instructions, .rider_pool = riders};
    struct block_policy policy = {.has_few_registers = listing->has_few_registers};
    ck_assert_int_le(node->end - node->begin, BLOCK_LIMIT);

    size_t checked_count = 0;
    size_t index = 0;
    bool has_block = next_block(node, node->begin, &policy, &block);
    FOR_EACH_STATEMENT (statement, node) {
        bool is_member = has_block && members[index].statement == statement;
        if (statement->kind == STATEMENT_INSTRUCTION) {
            struct subject subject = {statement, is_member ? &block.machine : NULL, index};
            checked_count += check_claims(listing, &subject);
        }
        if (is_member && ++index == block.machine.count) {
            has_block = next_block(node, block.end, &policy, &block);
            index = 0;
        }
    }
    return checked_count;
}

static void check_case(struct span text)
{
    struct promises promises = {
        .for_all = (find(text, "# vouch: convention") ? CAIF_FACT_STANDARD_CONVENTION : 0) |
                   (find(text, "# vouch: frame") ? CAIF_FACT_PRIVATE_FRAME : 0)};
    struct listing listing = {.text = text};
    struct text_error error;
    ck_assert_msg(read_listing(&listing, &error), "%s", error.reason.message);
    classify_labels(&listing);
    build_flow(&listing, &promises);
    analyse_frames(&listing, &promises);
    find_liveness(&listing);

    size_t checked_count = 0;
    FOR_EACH_NODE (node, &listing) {
        checked_count += check_node(&listing, node);
    }

    /* A claim on a line that was not read as an instruction must not pass unseen. */
    size_t claimed_count = 0;
    for (struct span rest = text; (rest.begin = find(rest, "/*")); rest.begin++) {
        claimed_count++;
    }
    ck_assert_msg(checked_count > 0 && checked_count == claimed_count, "%.60s", text.begin);
    arena_release(&listing.arena);
}

START_TEST(every_claim_holds)
{
    static char text[FILE_BYTES];
    size_t length = read_whole_file(files[_i], text, sizeof text);

    const char *begin = strstr(text, "# case:");
    ck_assert_ptr_nonnull(begin);
    for (const char *next; begin; begin = next) {
        next = strstr(begin + 1, "# case:");
        check_case((struct span){begin, next ? next : text + length});
    }
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, every_claim_holds, files);
}

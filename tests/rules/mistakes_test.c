/* Each mistake is named, at its place. */
#include <stdio.h>
#include <string.h>

#include "harness/text.h"
#include "rig.h"

static struct diagnostic refusal_of(const char *text, size_t text_bytes)
{
    struct rule_set set = {0};
    struct diagnostic error;
    ck_assert_msg(!rule_set_parse(&set, text, text_bytes, "f", NULL, &error), "accepted: %s", text);
    ck_assert_uint_eq(set.count, 0);
    return error;
}

#define FILE_OF(statements) "version 1\n" statements
#define RULE(rest) FILE_OF("rule r: " rest)

/* '@' marks the place, and is not part of the file. */
static const struct {
    const char *text;
    const char *cause;
} mistakes[] = {
    {"@", "a rule file starts with 'version 1'"},
    {"@rule r: lui + addi", "a rule file starts with 'version 1'"},
    {"version @2", "this release reads version 1, not 2"},
    {FILE_OF("@"), "expected a rule before the end of the file"},
    {FILE_OF("@version 1"), "expected 'rule', 'include'"},
    {FILE_OF("@rul r: lui + addi"), "unknown statement 'rul'; did you mean 'rule'?"},
    {FILE_OF("@// note"), "a comment starts with '#'"},
    {FILE_OF("include @veyron"), "did you mean 'veyron-v1'?"},
    {FILE_OF("include @base.rules"), "a shipped or earlier set, not a file"},
    {FILE_OF("include @\"base\""), "takes the bare name"},
    {FILE_OF("include cons-sbr @too"), "expected the end of the line, not 'too'"},
    {FILE_OF("include cons-sbr\ninclude @cons-sbr64"), "already has a different rule 'load-pair'"},
    {FILE_OF("set a\ninclude @a"), "a set cannot include itself"},
    {FILE_OF("set a\ninclude @b\nset b"), "unknown shipped or earlier set 'b'"},
    {FILE_OF("set a\n@set A"), "the file already has a set 'A'"},
    {FILE_OF("set a \"open@\n"), "expected the closing '\"'"},
    {FILE_OF("set a\nrule r: @lux + addi\nset b"), "unknown opcode 'lux'; did you mean 'lui'?"},
    {FILE_OF("include cons-sbr\n@set a"), "the rules above belong to no set"},
    {FILE_OF("include cons-sbr\ndisable @load-par"), "did you mean 'load-pair'?"},
    {FILE_OF("opcodes @load = ld"), "'load' already names opcodes"},
    {FILE_OF("opcodes g = ld\nopcodes @g = lw"), "'g' already names opcodes"},
    {FILE_OF("rule r @lui + addi"), "expected ':', not 'lui'"},
    {FILE_OF("rule @2x: lui + addi"), "a name starts with a letter"},
    {FILE_OF("rule @a23456789012345678901234567890123456789012345678: x"), "at most 47 characters"},

    {RULE("@mv + add"), "'mv' is an assembler's alias; write addi with imm == 0"},
    {RULE("lui + @c.addi"), "write its 32-bit form"},
    {RULE("lui + @any"), "'any' can stand only alone, as a rule's first"},
    {RULE("lui + addi @+ addi"), "a rule fuses two instructions, not more"},
    {RULE("add + @amoadd.w"), "'amoadd.w' is a barrier"},
    {RULE("add + @prefetch.r"), "'prefetch.r' is a hint"},
    {RULE("@fence + ld"), "'fence' is a barrier"},
    {RULE("@add | beq + addi"), "a branch or a jump ends its block"},
    {RULE("@sd + addi"), "a store can come first only in a pair of stores"},
    {RULE("@ld + jalr"), "a load cannot fuse with a branch or a jump"},
    {RULE("@ld + sd, same-base"), "only loads or only stores"},
    {RULE("@ld | add + ld"), "only loads or only stores"},
    {FILE_OF("rule @r: ld + ld, contiguous"), "needs 'same-base'"},
    {RULE("ld + ld, @chain"), "the head of a memory pair must not feed its tail"},
    {FILE_OF("rule @r: ld + ld, same-base, first.rd == second.rs1"), "must not feed its tail"},
    {FILE_OF("rule @r: ld + ld, same-base, ascending, descending"), "both ascending and"},

    {RULE("lui + addi @chain"), "expected ',' or the end of the line, not 'chain'"},
    {RULE("lui + addi\n\t@chian"), "unknown condition 'chian'; did you mean 'chain'?"},
    {RULE("lui + addi, @second.im == 1"), "did you mean 'second.imm'?"},
    {RULE("lui + addi, @imm == 1"), "write 'first.imm' or 'second.imm'"},
    {RULE("lui + addi, second.imm @= 1"), "expected ==, !="},
    {RULE("lui + addi, chain @&& chain"), "conditions combine with all, any and not"},
    {RULE("lui + addi, any(chain, feeds@"), "expected ',' or ')' before the end of the file"},
    {RULE("lui + addi, not(chain@, feeds)"), "expected ')', not ','"},
    {RULE("lui + addi, not(not(not(not(not(not(not(not(not(@chain)))))))))"), "at most 8 deep"},
    {RULE("lui + addi, second.imm == @99999999999999999999"), "does not fit in 32 bits"},
    {RULE("lui + addi, second.rd == @x32"), "unknown register or field 'x32'"},
    {RULE("lui + addi, @first.rs1 == sp"), "no opcode of this rule has a 'first.rs1'"},
    {RULE("lui + addi, @second.rd == 0"), "a register cannot be compared with a number"},
    {RULE("lui + addi, @second.rd == fa0"), "never a floating-point one"},
    {RULE("lui + addi, @second.rd < a0"), "compared with == and != only"},
    {RULE("lui + andi, @second.imm == 0xfff"), "never holds: 'second.imm' is in -2048..2047"},
    {RULE("slliw + add, @first.imm in 32..40"), "never holds: 'first.imm' is in 0..31"},
    {RULE("slli + add, @first.imm in 4..1"), "from its lowest value to its highest"},
    {RULE("lui + addi, @first is auipc"), "the first instruction is never one of these"},
    {RULE("lui + addi, @contiguous"), "'contiguous' needs a pair of loads or a pair of stores"},
    {RULE("add + ld, @span <= 8"), "'span' needs a pair of loads"},
    {RULE("ld + ld, same-base, @span < 8"), "this never holds"},
    {RULE("ld + ld, same-base, @first.size == 4"), "this never holds"},
    {RULE("sd + sd, same-base, aligned @12"), "expected a power of two, not '12'"},
    {RULE("add + sd, @chain"), "cannot overwrite the first's result; did you mean 'feeds'?"},
    {RULE("add + lui, @chain"), "cannot read the first's result"},
    {RULE("add + sub, @chain commutative"), "sources do not commute"},
    {RULE("add + ld, unit @alu"), "a pair with a load runs on the unit 'load'"},
    {RULE("add + add, unit @load"), "only a pair with a load runs on that unit"},
    {RULE("add + add, unit @multipy"), "did you mean 'multiply'?"},
    {RULE("add + add, latency @0"), "a latency is from 1 to 100 cycles"},
    {RULE("add + add, latency 1, @latency 2"), "the rule already has its 'latency'"},
    {RULE("add + add, @\xE2\x89\xA4"), "unexpected byte 0xe2; write symbols and names in ASCII"},
};

START_TEST(a_mistake_is_named_at_its_line_and_column)
{
    const char *marked = mistakes[_i].text;
    int line = 1;
    int column = 1;
    int offset = 0;
    for (; marked[offset] != '@'; offset++) {
        line += marked[offset] == '\n';
        column = marked[offset] == '\n' ? 1 : column + 1;
    }

    char text[256];
    char place[32];
    snprintf(text, sizeof text, "%.*s%s", offset, marked, marked + offset + 1);
    snprintf(place, sizeof place, "f:%d:%d: ", line, column);
    struct diagnostic error = refusal_of(text, strlen(text));
    assert_contains(error.message, place);
    assert_contains(error.message, mistakes[_i].cause);
}

START_TEST(the_caret_stands_under_the_mistake)
{
    static const char text[] =
        "\xEF\xBB\xBFversion 1\r\n\r\n\tset a \"caf\xC3\xA9\" b\r\nset c\r\n";
    struct diagnostic error = refusal_of(text, strlen(text));
    ck_assert_str_eq(error.message, "f:3:15: expected the end of the line, not 'b'\n"
                                    " set a \"caf\xC3\xA9\" b\n"
                                    "              ^");
}

START_TEST(a_very_long_line_still_gets_its_caret)
{
    char text[8192];
    snprintf(text, sizeof text, "version 1\n%4000s?%4000s", "", "");
    struct diagnostic error = refusal_of(text, strlen(text));
    assert_contains(error.message, "f:2:4001: unexpected '?'");
    ck_assert_int_eq(error.message[strlen(error.message) - 1], '^');
}

START_TEST(what_is_not_text_is_refused)
{
    static const char wide[] = "\xFF\xFEv\0e\0r\0";
    struct diagnostic error = refusal_of(wide, sizeof wide - 1);
    ck_assert_str_eq(error.message, "f is not a rule file: it is not ASCII or UTF-8 text");
}

/* `count` copies of `before`, a number and `after` are the most that fit. */
static const struct {
    const char *start;
    const char *before;
    const char *after;
    int count;
    const char *cause;
} limits[] = {
    {"", "rule r", ": lui + addi\n", 64, "at most 64 rules"},
    {"", "rule r",
     ": lui + addi, any(chain, chain, chain, chain, chain, chain, chain), "
     "any(chain, chain, chain, chain, chain, chain, chain)\n",
     32, "512 conditions"},
    {"rule r: lui + addi\n", "first.imm != ", "\n", 64, "a rule may have at most 64 conditions"},
    {"", "set s", "\n", 64, "at most 64 sets"},
    {"set s\n", "opcodes g", " = add\n", 32, "at most 32 groups"},
};

START_TEST(a_limit_can_be_reached_and_not_passed)
{
    char text[8192];
    int length = snprintf(text, sizeof text, "version 1\n%s", limits[_i].start);
    for (int index = 0; index <= limits[_i].count; index++) {
        if (index == limits[_i].count) {
            struct rule_set set;
            set_from(&set, strchr(text, '\n'));
        }
        length += snprintf(text + length, sizeof text - length, "%s%d%s", limits[_i].before, index,
                           limits[_i].after);
    }
    struct diagnostic error = refusal_of(text, length);
    assert_contains(error.message, limits[_i].cause);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, a_mistake_is_named_at_its_line_and_column, mistakes);
    tcase_add_test(tests, the_caret_stands_under_the_mistake);
    tcase_add_test(tests, a_very_long_line_still_gets_its_caret);
    tcase_add_test(tests, what_is_not_text_is_refused);
    add_table_test(tests, a_limit_can_be_reached_and_not_passed, limits);
}

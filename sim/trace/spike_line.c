/* Each take_ function steps the cursor over what it names, and tells whether that was there. */
#include "trace/spike_line.h"

#include <string.h>

#include "riscv/encoding.h"
#include "riscv/instruction.h"

/* Spike pads every number to the width of what it shows, so a lost digit does not go unseen. */
enum {
    BYTE_DIGITS = 2,
    HALF_DIGITS = 4,
    WORD_DIGITS = 8,
    DOUBLE_DIGITS = 16,
    QUAD_DIGITS = 32,
};

static bool is_blank(char letter)
{
    return letter == ' ' || letter == '\t' || letter == '\r';
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static bool take_blanks(const char **cursor)
{
    const char *start = *cursor;
    while (is_blank(**cursor)) {
        ++*cursor;
    }
    return *cursor != start;
}

static inline bool take_text(const char **cursor, const char *text)
{
    size_t length = 0;
    for (; text[length] != '\0'; length++) {
        if ((*cursor)[length] != text[length]) {
            return false;
        }
    }
    *cursor += length;
    return true;
}

static bool take_decimal(const char **cursor, uint64_t *value)
{
    const char *start = *cursor;
    for (*value = 0; is_digit(**cursor); ++*cursor) {
        *value = *value * 10 + (**cursor - '0');
    }
    return *cursor != start;
}

/* Returns the number of digits, 0 if there is no number. */
static inline size_t take_hexadecimal(const char **cursor, uint64_t *value)
{
    /* One more than the digit's value, so that 0 stands for any other letter. */
    /* clang-format off */
    static const uint8_t digits[UINT8_MAX + 1] = {
        ['0'] = 1,  2,  3,  4,  5,  6,  7, 8, 9, 10,
        ['a'] = 11, 12, 13, 14, 15, 16,
        ['A'] = 11, 12, 13, 14, 15, 16,
    };
    /* clang-format on */

    *value = 0;
    if (!take_text(cursor, "0x")) {
        return 0;
    }

    const char *start = *cursor;
    const char *next = start;
    uint64_t sum = 0;
    for (unsigned digit; (digit = digits[(uint8_t)*next]) != 0; next++) {
        sum = sum * 16 + digit - 1;
    }
    *cursor = next;
    *value = sum;
    return next - start;
}

static bool take_access(const char **cursor, struct spike_commit *commit)
{
    uint64_t address;
    if (!take_blanks(cursor) || take_hexadecimal(cursor, &address) != DOUBLE_DIGITS) {
        return false;
    }
    if (!commit->reads_memory && commit->stored_bytes == 0) {
        commit->address = address;
    }

    uint64_t value;
    take_blanks(cursor);
    size_t value_digits = take_hexadecimal(cursor, &value);
    commit->reads_memory |= value_digits == 0;
    commit->stored_bytes += value_digits / BYTE_DIGITS;
    return value_digits % BYTE_DIGITS == 0;
}

/* Older releases put a space between a register's letter and a one-digit number. */
static bool take_register(const char **cursor, unsigned first, struct spike_commit *commit)
{
    uint64_t number;
    take_blanks(cursor);
    if (!take_decimal(cursor, &number) || number >= RISCV_FIRST_FLOAT || !take_blanks(cursor)) {
        return false;
    }
    commit->written_registers |= UINT64_C(1) << (first + number);

    size_t digits = take_hexadecimal(cursor, &commit->result);
    return digits == DOUBLE_DIGITS ||
           (first == RISCV_FIRST_FLOAT && (digits == WORD_DIGITS || digits == QUAD_DIGITS));
}

static bool take_csr(const char **cursor)
{
    uint64_t number;
    if (!take_decimal(cursor, &number)) {
        return false;
    }
    while (**cursor != '\n' && !is_blank(**cursor)) {
        ++*cursor;
    }
    return take_blanks(cursor) && take_hexadecimal(cursor, &number) == DOUBLE_DIGITS;
}

static bool take_effect(const char **cursor, struct spike_commit *commit)
{
    if (take_text(cursor, "x")) {
        return take_register(cursor, RISCV_ZERO, commit);
    }
    if (take_text(cursor, "mem")) {
        return take_access(cursor, commit);
    }
    if (take_text(cursor, "f")) {
        return take_register(cursor, RISCV_FIRST_FLOAT, commit);
    }
    return take_text(cursor, "c") && take_csr(cursor);
}

static bool take_encoding(const char **cursor, uint32_t *encoding)
{
    uint64_t value;
    if (!take_blanks(cursor) || !take_text(cursor, "(")) {
        return false;
    }
    size_t digits = take_hexadecimal(cursor, &value);
    *encoding = value;

    bool is_compressed = riscv_is_compressed(*encoding);
    return digits == (is_compressed ? HALF_DIGITS : WORD_DIGITS) && take_text(cursor, ")");
}

/* From the PC on. */
static enum spike_line parse_commit(const char *cursor, struct spike_commit *commit)
{
    size_t pc_digits = take_hexadecimal(&cursor, &commit->pc);
    if (!take_encoding(&cursor, &commit->encoding)) {
        return SPIKE_DAMAGED;
    }
    if (pc_digits != DOUBLE_DIGITS) {
        return pc_digits == WORD_DIGITS ? SPIKE_RV32 : SPIKE_DAMAGED;
    }

    for (take_blanks(&cursor); *cursor != '\n'; take_blanks(&cursor)) {
        if (!take_effect(&cursor, commit)) {
            return SPIKE_BAD_EFFECTS;
        }
    }
    return SPIKE_COMMIT;
}

/* Up to the PC. The privilege digit sets a commit apart from the lines that -l adds. */
static bool take_heading(const char **cursor, uint64_t *hart)
{
    if (!take_text(cursor, "core")) {
        return false;
    }
    take_blanks(cursor);
    if (!take_decimal(cursor, hart) || !take_text(cursor, ":") || !take_blanks(cursor) ||
        !is_digit(**cursor)) {
        return false;
    }
    ++*cursor;
    bool is_one_digit = take_blanks(cursor);
    return **cursor == '\n' || (is_one_digit && **cursor == '0');
}

/* Whether a PC and an encoding follow a privilege digit, although the heading is lost. */
static bool is_headless_commit(const char *cursor)
{
    uint64_t pc;
    uint32_t encoding;
    return take_blanks(&cursor) && take_hexadecimal(&cursor, &pc) == DOUBLE_DIGITS &&
           take_encoding(&cursor, &encoding);
}

enum spike_line spike_line_parse(const char *line, const char *end, struct spike_commit *commit)
{
    *commit = (struct spike_commit){0};
    for (const char *start = line; start < end; start++) {
        const char *cursor = start;
        if (take_heading(&cursor, &commit->hart)) {
            return parse_commit(cursor, commit);
        }
        if (is_digit(start[0]) && is_blank(start[1]) && is_headless_commit(start + 1)) {
            return SPIKE_DAMAGED;
        }
    }
    return SPIKE_OTHER_TEXT;
}

bool spike_line_is_stub(const char *line, const char *end)
{
    size_t length = end - line;
    size_t word_length = min_u64(length, strlen("core"));
    return length > 0 && memcmp(line, "core", word_length) == 0 &&
           word_length + strspn(line + word_length, " 0123456789:") == length;
}

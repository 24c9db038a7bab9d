#include "machine/text/span.h"

#include "riscv/instruction.h"

struct span take_name(struct span *text)
{
    if (!take(text, '"')) {
        return take_word(text);
    }
    struct span name = {text->begin, text->begin};
    while (name.end < text->end && *name.end != '"') {
        name.end += *name.end == '\\' && name.end + 1 < text->end ? 2 : 1;
    }
    text->begin = name.end + (name.end < text->end);
    return name;
}

static unsigned take_radix(struct span *word)
{
    if (span_length(*word) < 2 || word->begin[0] != '0') {
        return 10;
    }
    char letter = to_lower(word->begin[1]);
    if (letter != 'x' && letter != 'b') {
        return 8;
    }
    word->begin += 2;
    return letter == 'x' ? 16 : 2;
}

bool number_value(struct span word, uint64_t *value)
{
    unsigned radix = take_radix(&word);
    *value = 0;
    for (const char *at = word.begin; at < word.end; at++) {
        char letter = to_lower(*at);
        unsigned digit = is_digit(letter) ? letter - '0' : letter >= 'a' ? letter - 'a' + 10 : 16;
        if (digit >= radix || __builtin_mul_overflow(*value, radix, value) ||
            __builtin_add_overflow(*value, digit, value)) {
            return false;
        }
    }
    return !span_is_empty(word);
}

/* The one or two digits that end a register's name; else a number that no register has. */
static int register_index(const char *digits, const char *end)
{
    if (end - digits == 1 && is_digit(digits[0])) {
        return digits[0] - '0';
    }
    if (end - digits == 2 && is_digit(digits[0]) && digits[0] != '0' && is_digit(digits[1])) {
        return 10 * (digits[0] - '0') + digits[1] - '0';
    }
    return RISCV_FIRST_FLOAT;
}

/* Both files place their argument and saved registers alike, and differ in their temporaries. */
static int numbered_register(char family, int index, int low_temporaries, int first_temporary)
{
    switch (family) {
    case 'a':
        return index < 8 ? RISCV_A0 + index : NO_REGISTER;
    case 's':
        return index < 2 ? 8 + index : index < 12 ? 16 + index : NO_REGISTER;
    case 't':
        return index < low_temporaries       ? first_temporary + index
               : index < low_temporaries + 4 ? 28 + index - low_temporaries
                                             : NO_REGISTER;
    default:
        return NO_REGISTER;
    }
}

static int named_register(struct span word)
{
    static const char *const names[] = {"zero", "ra", "sp", "gp", "tp", [8] = "fp"};
    for (int number = 0; number < (int)COUNT_OF(names); number++) {
        if (names[number] && names[number][0] == *word.begin && span_is(word, names[number])) {
            return number;
        }
    }
    return NO_REGISTER;
}

int register_number(struct span word)
{
    if (span_length(word) < 2 || span_length(word) > 4) {
        return NO_REGISTER;
    }
    if (!is_digit(word.end[-1])) {
        return named_register(word);
    }

    char family = word.begin[0];
    if (family == 'f' && !is_digit(word.begin[1])) {
        int number =
            numbered_register(word.begin[1], register_index(word.begin + 2, word.end), 8, 0);
        return number == NO_REGISTER ? number : RISCV_FIRST_FLOAT + number;
    }

    int index = register_index(word.begin + 1, word.end);
    if (index < RISCV_FIRST_FLOAT && (family == 'x' || family == 'f')) {
        return family == 'x' ? index : RISCV_FIRST_FLOAT + index;
    }
    return numbered_register(family, index, 3, RISCV_T0);
}

struct span lower_case(struct span word, char *buffer, size_t buffer_bytes)
{
    size_t length = span_length(word) <= buffer_bytes ? span_length(word) : 0;
    for (size_t index = 0; index < length; index++) {
        buffer[index] = to_lower(word.begin[index]);
    }
    return (struct span){buffer, buffer + length};
}

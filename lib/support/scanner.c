#include "support/scanner.h"

#include <inttypes.h>
#include <string.h>

#include "support/vector.h"

static const char byte_order_mark[] = "\xEF\xBB\xBF";

/* A line's end, or the text's, reads as a line feed. */
static char peek(const struct scanner *scanner)
{
    return (char)(scanner->at == scanner->end || *scanner->at == '\r' ? '\n' : *scanner->at);
}

static void skip_spaces(struct scanner *scanner)
{
    while (peek(scanner) == ' ' || peek(scanner) == '\t') {
        scanner->at++;
    }
}

bool scanner_at_line_end(struct scanner *scanner)
{
    skip_spaces(scanner);
    return peek(scanner) == '\n' || peek(scanner) == '#';
}

static bool skip_text(struct scanner *scanner, const char *text)
{
    size_t length = strlen(text);
    bool is_there =
        (size_t)(scanner->end - scanner->at) >= length && memcmp(scanner->at, text, length) == 0;
    scanner->at += is_there ? length : 0;
    return is_there;
}

/* Goes to the next line that says something. Joined files have a byte order mark in the middle. */
static void skip_empty_lines(struct scanner *scanner)
{
    for (skip_text(scanner, byte_order_mark);
         scanner_at_line_end(scanner) && scanner->at < scanner->end;) {
        while (peek(scanner) != '\n' && peek(scanner) != '\0') {
            scanner->at++;
        }
        if (skip_text(scanner, "\r\n") || skip_text(scanner, "\n") || skip_text(scanner, "\r")) {
            scanner->line += scanner->at < scanner->end;
        }
        skip_text(scanner, byte_order_mark);
    }
}

static size_t word_length(struct scanner *scanner)
{
    skip_spaces(scanner);
    const char *after = scanner->at;
    while (after < scanner->end && (*after == '\0' || !strchr(" \t\r\n#", *after))) {
        after++;
    }
    return (size_t)(after - scanner->at);
}

bool scanner_expected(struct scanner *scanner, const char *what)
{
    enum {
        LONGEST_QUOTE = 40
    };
    size_t length = word_length(scanner);
    diagnostic_set(scanner->error, "%s:%zu: expected %s, ", scanner->name, scanner->line, what);
    if (length == 0) {
        bool is_last = scanner->at == scanner->end;
        diagnostic_append(scanner->error, "but the %s ends", is_last ? "file" : "line");
        return false;
    }

    diagnostic_append(scanner->error, "not '");
    for (size_t index = 0; index < min_u64(length, LONGEST_QUOTE); index++) {
        char letter = scanner->at[index];
        diagnostic_append(scanner->error, "%c", letter >= ' ' && letter <= '~' ? letter : '?');
    }
    diagnostic_append(scanner->error, "'");
    return false;
}

static int lower_case(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool scanner_accept(struct scanner *scanner, const char *keyword)
{
    size_t length = word_length(scanner);
    bool matches = length == strlen(keyword);
    for (size_t index = 0; matches && index < length; index++) {
        matches = lower_case(scanner->at[index]) == keyword[index];
    }
    scanner->at += matches ? length : 0;
    return matches;
}

bool scanner_line_end(struct scanner *scanner)
{
    if (!scanner_at_line_end(scanner)) {
        return scanner_expected(scanner, "the end of the line");
    }
    skip_empty_lines(scanner);
    return true;
}

/* Sixteen or more for what is no digit. */
static unsigned digit_value(char letter)
{
    static const char digits[] = "0123456789abcdef";
    const char *digit = strchr(digits, lower_case(letter));
    return digit ? (unsigned)(digit - digits) : sizeof digits;
}

bool scanner_number(struct scanner *scanner, unsigned base, const char *what, uint64_t *number)
{
    size_t length = word_length(scanner);
    bool is_valid = length > 0;
    *number = 0;
    for (size_t index = 0; is_valid && index < length; index++) {
        unsigned digit = digit_value(scanner->at[index]);
        is_valid = digit < base && *number <= (UINT64_MAX - digit) / base;
        *number = *number * base + digit;
    }
    scanner->at += is_valid ? length : 0;
    return is_valid || scanner_expected(scanner, what);
}

static bool read_letter(struct scanner *scanner, char *letter)
{
    if (peek(scanner) == '\n' || peek(scanner) == '\0') {
        return scanner_expected(scanner, "a closing quote");
    }
    *letter = *scanner->at++;
    if (*letter != '\\') {
        return true;
    }

    if (scanner->end - scanner->at < 2 || digit_value(scanner->at[0]) >= 16 ||
        digit_value(scanner->at[1]) >= 16) {
        return scanner_expected(scanner, "two hexadecimal digits after the backslash");
    }
    *letter = (char)(digit_value(scanner->at[0]) * 16 + digit_value(scanner->at[1]));
    scanner->at += 2;
    return true;
}

bool scanner_quoted(struct scanner *scanner, struct arena *arena, const char **text)
{
    skip_spaces(scanner);
    if (!skip_text(scanner, "\"")) {
        return scanner_expected(scanner, "a name in quotes");
    }

    VECTOR(char) letters = {0};
    for (char letter = 0; !skip_text(scanner, "\"");) {
        bool is_read =
            read_letter(scanner, &letter) && (!arena || VECTOR_PUSH(arena, &letters, letter));
        if (!is_read) {
            return false;
        }
    }
    bool is_terminated = !arena || VECTOR_PUSH(arena, &letters, '\0');
    *text = letters.items;
    return is_terminated;
}

bool scanner_word(struct scanner *scanner, char *word, size_t word_bytes)
{
    size_t length = word_length(scanner);
    bool is_valid = length > 0;
    for (size_t index = 0; index < length; index++) {
        unsigned char letter = (unsigned char)scanner->at[index];
        is_valid = is_valid && letter > ' ' && letter != '"' && letter != 0x7f;
    }
    if (!is_valid) {
        return scanner_expected(scanner, "a word");
    }
    if (length >= word_bytes) {
        return SCANNER_FAIL(scanner, "a word has at most %zu bytes", word_bytes - 1);
    }

    for (size_t index = 0; index < length; index++) {
        word[index] = (char)lower_case(*scanner->at++);
    }
    word[length] = '\0';
    return true;
}

bool scanner_probability(struct scanner *scanner, double *number)
{
    enum {
        LONGEST_DECIMAL = 40
    };
    size_t length = word_length(scanner);
    const char *point = memchr(scanner->at, '.', length);
    bool is_valid = length > (point ? 1U : 0U) && length <= LONGEST_DECIMAL;

    double digits = 0;
    double scale = 1;
    for (const char *letter = scanner->at; is_valid && letter < scanner->at + length; letter++) {
        if (letter != point) {
            is_valid = digit_value(*letter) < 10;
            digits = digits * 10 + digit_value(*letter);
            scale *= point && letter > point ? 10 : 1;
        }
    }

    *number = digits / scale;
    is_valid = is_valid && *number <= 1;
    scanner->at += is_valid ? length : 0;
    return is_valid || scanner_expected(scanner, "a probability from 0 to 1");
}

bool scanner_version(struct scanner *scanner, const char *noun, unsigned supported)
{
    uint64_t version;
    if (!scanner_number(scanner, 10, "a version", &version)) {
        return false;
    }
    if (version != supported) {
        return SCANNER_FAIL(scanner,
                            "the %s has version %" PRIu64 ", and this CAIF reads version %u", noun,
                            version, supported);
    }
    return scanner_line_end(scanner);
}

bool scanner_start(struct scanner *scanner, const char *name, const char *text, size_t size_bytes,
                   struct diagnostic *error)
{
    *scanner = (struct scanner){name, text, text + size_bytes, 1, error};
    if (skip_text(scanner, "\xFF\xFE") || skip_text(scanner, "\xFE\xFF")) {
        return SCANNER_FAIL(scanner, "the file is in UTF-16; save it as UTF-8");
    }
    skip_empty_lines(scanner);
    return true;
}

/* Each function that reads returns false once it has set the message, or memory has run out. */
#include "profile/reader.h"

#include <inttypes.h>
#include <string.h>

static const char byte_order_mark[] = "\xEF\xBB\xBF";

struct reader {
    const char *name;
    const char *at;
    const char *end;
    size_t line;
    struct diagnostic *error;

    struct records *records; /* NULL while the text is only checked. */
    struct arena arena;      /* For one function at a time. */
    bool is_out_of_memory;
};

/* A line's end, or the text's, reads as a line feed. */
static char peek(const struct reader *reader)
{
    return (char)(reader->at == reader->end || *reader->at == '\r' ? '\n' : *reader->at);
}

static void skip_spaces(struct reader *reader)
{
    while (peek(reader) == ' ' || peek(reader) == '\t') {
        reader->at++;
    }
}

static bool at_line_end(struct reader *reader)
{
    skip_spaces(reader);
    return peek(reader) == '\n' || peek(reader) == '#';
}

static bool skip_text(struct reader *reader, const char *text)
{
    size_t length = strlen(text);
    bool is_there =
        (size_t)(reader->end - reader->at) >= length && memcmp(reader->at, text, length) == 0;
    reader->at += is_there ? length : 0;
    return is_there;
}

/* Goes to the next line that says something. Joined files have a byte order mark in the middle. */
static void skip_empty_lines(struct reader *reader)
{
    for (skip_text(reader, byte_order_mark); at_line_end(reader) && reader->at < reader->end;) {
        while (peek(reader) != '\n') {
            reader->at++;
        }
        if (skip_text(reader, "\r\n") || skip_text(reader, "\n") || skip_text(reader, "\r")) {
            reader->line += reader->at < reader->end;
        }
        skip_text(reader, byte_order_mark);
    }
}

static size_t word_length(struct reader *reader)
{
    skip_spaces(reader);
    const char *after = reader->at;
    while (after < reader->end && (*after == '\0' || !strchr(" \t\r\n#", *after))) {
        after++;
    }
    return (size_t)(after - reader->at);
}

static bool expected(struct reader *reader, const char *what)
{
    enum {
        LONGEST_QUOTE = 40
    };
    size_t length = word_length(reader);
    diagnostic_set(reader->error, "%s:%zu: expected %s, ", reader->name, reader->line, what);
    if (length == 0) {
        bool is_last = reader->at == reader->end;
        diagnostic_append(reader->error, "but the %s ends", is_last ? "file" : "line");
        return false;
    }

    diagnostic_append(reader->error, "not '");
    for (size_t index = 0; index < min_u64(length, LONGEST_QUOTE); index++) {
        char letter = reader->at[index];
        diagnostic_append(reader->error, "%c", letter >= ' ' && letter <= '~' ? letter : '?');
    }
    diagnostic_append(reader->error, "'");
    return false;
}

static int lower_case(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool accept(struct reader *reader, const char *keyword)
{
    size_t length = word_length(reader);
    bool matches = length == strlen(keyword);
    for (size_t index = 0; matches && index < length; index++) {
        matches = lower_case(reader->at[index]) == keyword[index];
    }
    reader->at += matches ? length : 0;
    return matches;
}

#define READ_KEYWORD(reader, keyword) (accept(reader, keyword) || expected(reader, "'" keyword "'"))

static bool read_line_end(struct reader *reader)
{
    if (!at_line_end(reader)) {
        return expected(reader, "the end of the line");
    }
    skip_empty_lines(reader);
    return true;
}

/* Sixteen or more for what is no digit. */
static unsigned digit_value(char letter)
{
    static const char digits[] = "0123456789abcdef";
    const char *digit = strchr(digits, lower_case(letter));
    return digit ? (unsigned)(digit - digits) : sizeof digits;
}

static bool read_number(struct reader *reader, unsigned base, const char *what, uint64_t *number)
{
    size_t length = word_length(reader);
    bool is_valid = length > 0;
    *number = 0;
    for (size_t index = 0; is_valid && index < length; index++) {
        unsigned digit = digit_value(reader->at[index]);
        is_valid = digit < base && *number <= (UINT64_MAX - digit) / base;
        *number = *number * base + digit;
    }
    reader->at += is_valid ? length : 0;
    return is_valid || expected(reader, what);
}

static bool read_letter(struct reader *reader, char *letter)
{
    if (peek(reader) == '\n' || peek(reader) == '\0') {
        return expected(reader, "a closing quote");
    }
    *letter = *reader->at++;
    if (*letter != '\\') {
        return true;
    }

    if (reader->end - reader->at < 2 || digit_value(reader->at[0]) >= 16 ||
        digit_value(reader->at[1]) >= 16) {
        return expected(reader, "two hexadecimal digits after the backslash");
    }
    *letter = (char)(digit_value(reader->at[0]) * 16 + digit_value(reader->at[1]));
    reader->at += 2;
    return true;
}

static bool read_quoted(struct reader *reader, const char **text)
{
    skip_spaces(reader);
    if (!skip_text(reader, "\"")) {
        return expected(reader, "a name in quotes");
    }

    VECTOR(char) letters = {0};
    for (char letter = 0; !skip_text(reader, "\"");) {
        bool is_read =
            read_letter(reader, &letter) && VECTOR_PUSH(&reader->arena, &letters, letter);
        if (!is_read) {
            return false;
        }
    }
    bool is_terminated = VECTOR_PUSH(&reader->arena, &letters, '\0');
    *text = letters.items;
    return is_terminated;
}

static bool read_counts(struct reader *reader, struct record_block *block)
{
    VECTOR(uint64_t) counts = {0};
    bool has_edges = false;
    do {
        uint64_t count;
        bool is_read = read_number(reader, 10, "a count", &count) &&
                       VECTOR_PUSH(&reader->arena, &counts, count);
        if (!is_read) {
            return false;
        }
        has_edges = has_edges || accept(reader, "edges");
    } while (has_edges && (counts.count < format_block_width(2) || !at_line_end(reader)));

    *block = (struct record_block){counts.items, counts.count};
    return true;
}

static bool read_block(struct reader *reader, size_t index, struct record_block *block)
{
    uint64_t number;
    if (!READ_KEYWORD(reader, "block") || !read_number(reader, 10, "a block's number", &number)) {
        return false;
    }
    if (number != index) {
        return FAIL(reader->error, false, "%s:%zu: expected block %zu, not block %" PRIu64,
                    reader->name, reader->line, index, number);
    }
    return READ_KEYWORD(reader, "runs") && read_counts(reader, block) && read_line_end(reader);
}

static bool read_heading(struct reader *reader, struct identity *identity, uint64_t *block_count)
{
    identity->file = "";
    if (!read_quoted(reader, &identity->name) || !READ_KEYWORD(reader, "checksum") ||
        !read_number(reader, 16, "a checksum", &identity->checksum) ||
        !READ_KEYWORD(reader, "blocks") ||
        !read_number(reader, 10, "a number of blocks", block_count)) {
        return false;
    }
    if (*block_count == 0) {
        return FAIL(reader->error, false, "%s:%zu: a function has at least one block", reader->name,
                    reader->line);
    }
    return (!accept(reader, "file") || read_quoted(reader, &identity->file)) &&
           read_line_end(reader);
}

static bool read_function(struct reader *reader)
{
    struct record record = {0};
    uint64_t block_count = 0;
    bool is_read = read_heading(reader, &record.identity, &block_count);

    VECTOR(struct record_block) blocks = {0};
    for (struct record_block block; is_read && blocks.count < block_count;) {
        is_read =
            read_block(reader, blocks.count, &block) && VECTOR_PUSH(&reader->arena, &blocks, block);
    }
    record.blocks = blocks.items;
    record.block_count = blocks.count;

    reader->is_out_of_memory = reader->arena.exhausted || (is_read && reader->records &&
                                                           !records_add(reader->records, &record));
    arena_release(&reader->arena);
    return is_read && !reader->is_out_of_memory;
}

/* What one module wrote in one run. */
static bool read_section(struct reader *reader)
{
    uint64_t version;
    if (!READ_KEYWORD(reader, "caif-profile") || !read_number(reader, 10, "a version", &version)) {
        return false;
    }
    if (version != FORMAT_VERSION) {
        return FAIL(reader->error, false,
                    "%s:%zu: the profile has version %" PRIu64 ", and this CAIF reads version %d",
                    reader->name, reader->line, version, FORMAT_VERSION);
    }

    bool is_read = read_line_end(reader);
    while (is_read && accept(reader, "function")) {
        is_read = read_function(reader);
    }
    return is_read && (accept(reader, "end") || expected(reader, "'function' or 'end'")) &&
           read_line_end(reader);
}

static caif_status read_text(struct reader reader)
{
    if (skip_text(&reader, "\xFF\xFE") || skip_text(&reader, "\xFE\xFF")) {
        return FAIL(reader.error, CAIF_ERROR_INVALID_PROFILE,
                    "%s:1: the file is in UTF-16; save it as UTF-8", reader.name);
    }

    skip_empty_lines(&reader);
    bool is_read;
    do {
        is_read = read_section(&reader);
    } while (is_read && reader.at < reader.end);

    if (reader.is_out_of_memory) {
        return FAIL(reader.error, CAIF_ERROR_MEMORY, "out of memory");
    }
    return is_read ? CAIF_OK : CAIF_ERROR_INVALID_PROFILE;
}

caif_status profile_read(struct records *records, const char *name, const char *text, size_t size,
                         struct diagnostic *error)
{
    struct reader reader = {
        .name = name, .at = text, .end = text + size, .line = 1, .error = error};
    caif_status status = read_text(reader);
    reader.records = records;
    return status == CAIF_OK ? read_text(reader) : status;
}

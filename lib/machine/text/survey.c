#include "machine/text/survey.h"

enum {
    LONGEST_QUOTATION_BYTES = 60,
};

static bool is_binary(unsigned char character)
{
    enum {
        ESCAPE = 27
    };
    return character < ' ' && (character < '\a' || character > '\r') && character != ESCAPE;
}

/* One assembler ends a line, and so a comment, at a lone carriage return. The other does not. */
static void check_carriage_returns(struct listing *listing)
{
    for (const char *at = listing->text.begin; at + 1 < listing->text.end; at++) {
        if (at[0] == '\r' && at[1] != '\n' && at[1] != '\r') {
            note_obstacle(listing, at, "assemblers disagree about a lone carriage return");
        }
    }
}

/* clang shows the bytes of a constant in comments, and GCC quotes the source. */
static bool has_nul_outside_comments(struct span text)
{
    struct lexer lexer = {text, true};
    struct piece piece;
    while (lexer_next(&lexer, &piece)) {
        if (memchr(piece.body.begin, 0, span_length(piece.body))) {
            return true;
        }
    }
    return false;
}

bool survey_text(struct listing *listing, size_t *piece_count, struct text_error *error)
{
    size_t counts[256] = {0};
    struct span text = listing->text;
    for (const char *at = text.begin; at < text.end; at++) {
        counts[(unsigned char)*at]++;
    }
    listing->line_count = counts['\n'] + (!span_is_empty(text) && text.end[-1] != '\n');
    *piece_count = counts['\n'] + counts[';'] + counts[':'] + 1;
    if (counts['\r'] > 0) {
        check_carriage_returns(listing);
    }

    /* Compilers copy odd bytes from symbols and strings into comments. */
    bool has_stray_nul = counts[0] > 0 && has_nul_outside_comments(text);
    size_t binary_count = 0;
    for (unsigned character = 0; character < ' '; character++) {
        binary_count += is_binary(character) ? counts[character] : 0;
    }
    if (has_stray_nul || binary_count > listing->line_count) {
        error->position = NULL;
        return FAIL(&error->reason, false, "not assembly text: it holds %s",
                    has_stray_nul ? "NUL bytes" : "control characters");
    }
    return true;
}

bool judge_architecture(const struct reader *reader, struct text_error *error)
{
    if (reader->is_declared_native || reader->foreign_count <= reader->native_count) {
        return true;
    }

    struct span text = reader->first_foreign;
    char quotation[LONGEST_QUOTATION_BYTES + 1] = "";
    for (size_t index = 0; index < min_u64(span_length(text), sizeof quotation - 1); index++) {
        char character = text.begin[index];
        quotation[index] = (char)(character >= ' ' && character <= '~' ? character : ' ');
    }
    error->position = text.begin;
    return FAIL(&error->reason, false, "not RISC-V assembly: '%s'", quotation);
}

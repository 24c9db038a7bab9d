#include "machine/text/lexer.h"

static bool at_line_comment(struct span text)
{
    return span_starts_with(text, "#") || span_starts_with(text, "//");
}

static bool at_block_comment(struct span text)
{
    return span_starts_with(text, "/*");
}

/* False if it is never closed. */
static bool skip_block_comment(struct span *text)
{
    text->begin += 2;
    while (!span_is_empty(*text) && !span_starts_with(*text, "*/")) {
        text->begin++;
    }
    bool is_closed = !span_is_empty(*text);
    text->begin += is_closed ? 2 : 0;
    return is_closed;
}

/* GNU as does not need the closing quote. */
static void skip_character_constant(struct span *text)
{
    text->begin += span_starts_with(*text, "'\\") ? 2 : 1;
    text->begin += !span_is_empty(*text) && *text->begin != '\n';
    text->begin += span_starts_with(*text, "'");
}

/* Stops in front of the first label, operation or line comment, and notes where that begins. */
static void skip_separators(struct lexer *lexer, struct piece *piece)
{
    struct span *rest = &lexer->rest;
    for (;;) {
        const char *indentation = rest->begin;
        char next = peek(rest);
        if (next == '\n' || next == ';') {
            rest->begin++;
        } else if (at_block_comment(*rest)) {
            skip_block_comment(rest);
        } else {
            piece->starts_line = lexer->at_line_start;
            piece->whole.begin = lexer->at_line_start ? indentation : rest->begin;
            return;
        }
        lexer->at_line_start = next == '\n';
    }
}

static bool take_label(struct span *rest, struct span *name)
{
    struct span text = *rest;
    *name = take_name(&text);
    bool is_label = !span_is_empty(*name) && take(&text, ':');
    *rest = is_label ? text : *rest;
    return is_label;
}

static void skip_plain_characters(struct span *text)
{
    static const bool is_special[256] = {['\n'] = true, [';'] = true, ['#'] = true,
                                         ['/'] = true,  ['"'] = true, ['\''] = true};
    const char *at = text->begin;
    while (at < text->end && !is_special[(unsigned char)*at]) {
        at++;
    }
    text->begin = at;
}

static bool at_operation_end(struct span text)
{
    return span_is_empty(text) || *text.begin == '\n' || *text.begin == ';' ||
           at_line_comment(text);
}

static struct span take_operation(struct span *rest)
{
    struct span body = {rest->begin, rest->begin};
    struct span text = *rest;
    for (char next = peek(&text); !at_operation_end(text); next = peek(&text)) {
        if (at_block_comment(text)) {
            skip_block_comment(&text);
            continue;
        }
        if (next == '"') {
            take_name(&text);
        } else if (next == '\'') {
            skip_character_constant(&text);
        } else {
            text.begin++;
            skip_plain_characters(&text);
        }
        body.end = text.begin;
    }

    while (is_blank(body.end[-1])) {
        body.end--;
    }
    rest->begin = body.end;
    return body;
}

static struct span take_line_comment(struct span *text)
{
    const char *newline = memchr(text->begin, '\n', span_length(*text));
    struct span comment = {text->begin, newline ? newline : text->end};
    text->begin = comment.end;
    while (is_blank(comment.end[-1])) {
        comment.end--;
    }
    return comment;
}

/* Takes the rest of the line into the piece if it holds only blanks and comments. */
static void finish_line(struct span *rest, struct piece *piece)
{
    struct span text = *rest;
    bool is_closed = true;
    while (peek(&text) == '/' && at_block_comment(text)) {
        is_closed = skip_block_comment(&text);
    }
    piece->comment =
        at_line_comment(text) ? take_line_comment(&text) : (struct span){text.begin, text.begin};
    piece->ends_line = is_closed && (span_is_empty(text) || *text.begin == '\n');
    if (piece->ends_line) {
        rest->begin = text.begin - (text.begin[-1] == '\r');
    }
    piece->whole.end = rest->begin;
}

bool lexer_next(struct lexer *lexer, struct piece *piece)
{
    struct span *rest = &lexer->rest;
    skip_separators(lexer, piece);
    if (span_is_empty(*rest)) {
        return false;
    }

    if (at_line_comment(*rest)) {
        piece->kind = PIECE_COMMENT;
        piece->body = (struct span){rest->begin, rest->begin};
    } else if (take_label(rest, &piece->body)) {
        piece->kind = PIECE_LABEL;
    } else {
        piece->kind = PIECE_OPERATION;
        piece->body = take_operation(rest);
    }
    finish_line(rest, piece);
    lexer->at_line_start = false;
    return true;
}

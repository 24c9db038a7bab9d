/* Turns text into statements. All that may run and is not understood is an unknown statement. */
#include "machine/text/operands.h"
#include "machine/text/passes.h"
#include "machine/text/reach.h"
#include "machine/text/reader.h"
#include "machine/text/survey.h"
#include "machine/text/symbols.h"

static uint32_t offset_of(const struct reader *reader, const char *position)
{
    return (uint32_t)(position - reader->listing->text.begin);
}

struct statement *reader_add(struct reader *reader, enum statement_kind kind)
{
    const struct piece *piece = &reader->piece;
    struct statement *statement = reader->listing->statements_end++;
    *statement = (struct statement){
        .begin = offset_of(reader, piece->whole.begin),
        .end = offset_of(reader, piece->whole.end),
        .kind = kind,
        .flags = (piece->starts_line ? STARTS_LINE : 0) | (piece->ends_line ? ENDS_LINE : 0) |
                 (reader->stays_long & 1 ? STAYS_LONG : 0),
    };
    return statement;
}

struct statement *reader_add_barrier(struct reader *reader)
{
    struct listing *listing = reader->listing;
    bool follows_one = listing->statements_end > listing->statements &&
                       listing->statements_end[-1].kind == STATEMENT_UNKNOWN;
    return follows_one ? listing->statements_end - 1 : reader_add(reader, STATEMENT_UNKNOWN);
}

struct statement *reader_add_unknown(struct reader *reader, struct span operands)
{
    struct statement *statement = reader_add_barrier(reader);
    const struct section *section = reader->sections.current;
    statement->mentions = EVERY_REGISTER;
    if (section->reference) {
        symbols_use_all(reader->listing, statement, operands, section->reference, 0);
    }
    if (section->has_instructions || span_starts_with(reader->piece.body, ".insn")) {
        extend_reach(&statement->reach_bytes,
                     hidden_reach_bytes(reader->listing, reader->piece.body));
    }
    return statement;
}

void reader_note_foreign(struct reader *reader)
{
    if (reader->foreign_count++ == 0) {
        reader->first_foreign = reader->piece.body;
    }
}

void reader_note_obstacle(struct reader *reader, const char *obstacle)
{
    note_obstacle(reader->listing, reader->piece.whole.begin, obstacle);
}

static void read_operation(struct reader *reader)
{
    struct span operands = reader->piece.body;
    struct span word = take_name(&operands);
    const struct mnemonic *mnemonic = mnemonic_find(reader->listing, word);
    struct span value = operands;

    if (mnemonic->is_macro || reader->macro_depth > 0 || reader->conditional_depth > 0) {
        read_guarded(reader, mnemonic->directive, operands);
        extend_reach(&reader->listing->statements_end[-1].reach_bytes,
                     mnemonic->is_macro ? reader->macro_reach_bytes : 0);
    } else if (take(&value, '=')) {
        read_assignment(reader, word, value);
    } else if (mnemonic->directive) {
        read_directive(reader, mnemonic->directive, operands);
    } else if (span_starts_with(word, ".")) {
        reader_add_unknown(reader, operands);
    } else {
        read_instruction(reader, mnemonic, word, operands);
    }
}

static void read_label(struct reader *reader)
{
    if (!reader->sections.current->reference && !reader->sections.current->has_instructions &&
        reader->listing->statements_end[-1].kind == STATEMENT_UNKNOWN) {
        return; /* Debugging information has many, and they label no code. */
    }
    struct symbol *symbol = symbol_intern(reader->listing, reader->piece.body);
    if (!symbol) {
        return;
    }

    bool is_guarded = reader->macro_depth > 0 || reader->conditional_depth > 0;
    symbol->flags |= is_guarded || symbol->is_defined ? SYMBOL_AMBIGUOUS : 0;
    symbol->is_defined = true;
    if (reader->macro_depth == 0) {
        reader_add(reader, STATEMENT_LABEL)->symbol = symbol;
    }
}

static bool parse_packed_half(struct reader *ahead, struct parsed_instruction *parsed)
{
    if (!lexer_next(&ahead->lexer, &ahead->piece) || ahead->piece.kind != PIECE_OPERATION) {
        return false;
    }
    struct span operands = ahead->piece.body;
    const struct mnemonic *mnemonic = mnemonic_find(ahead->listing, take_word(&operands));
    return !mnemonic->is_macro && parse_instruction(ahead->listing, mnemonic, operands, parsed) &&
           !parsed->is_macro && parsed->decoded.access_bytes > 0 && ahead->piece.starts_line &&
           ahead->piece.ends_line;
}

static bool take_comment(struct reader *reader, const char *text)
{
    return lexer_next(&reader->lexer, &reader->piece) && reader->piece.kind == PIECE_COMMENT &&
           span_is(reader->piece.comment, text);
}

static bool at_packed_pair(const struct reader *reader)
{
    struct reader ahead = *reader;
    struct parsed_instruction parsed;
    return reader->piece.starts_line && parse_packed_half(&ahead, &parsed) &&
           span_is(ahead.piece.comment, "# caif.pair") && parse_packed_half(&ahead, &parsed) &&
           take_comment(&ahead, "#NO_APP");
}

/* The markers around a packed pair become part of its halves, and so travel with them. */
static void read_packed_pair(struct reader *reader)
{
    uint32_t begin = offset_of(reader, reader->piece.whole.begin);
    for (int half = 0; half < 2; half++) {
        lexer_next(&reader->lexer, &reader->piece);
        read_operation(reader);
    }
    lexer_next(&reader->lexer, &reader->piece);

    struct statement *head = reader->listing->statements_end - 2;
    head[0].begin = begin;
    head[0].flags |= IS_GLUED;
    head[1].end = offset_of(reader, reader->piece.whole.end);
    head[1].flags |= IS_VERBATIM;
}

/* The optimizer's hold is inline assembly with no instruction, so it is no barrier. */
static bool skip_hold(struct reader *reader)
{
    struct reader ahead = *reader;
    if (!take_comment(&ahead, "# caif.hold") || !take_comment(&ahead, "#NO_APP")) {
        return false;
    }
    *reader = ahead;
    return true;
}

static bool is_preprocessor_line(struct span comment)
{
    comment.begin++;
    bool is_tight = !span_is_empty(comment) && !is_blank(*comment.begin);
    struct span word = take_word(&comment);
    char next = peek(&comment);
    return (span_is(word, "include") && (next == '<' || next == '"')) ||
           (span_is(word, "endif") && is_tight) || (span_is(word, "define") && is_tight);
}

static void read_comment(struct reader *reader)
{
    struct span comment = reader->piece.comment;
    bool opens =
        span_is(comment, "#APP") || span_is(comment, "# Start of file scope inline assembly");
    bool closes =
        span_is(comment, "#NO_APP") || span_is(comment, "# End of file scope inline assembly");
    bool is_plain =
        !reader->in_inline_assembly && reader->macro_depth == 0 && reader->conditional_depth == 0;

    if (opens && is_plain && skip_hold(reader)) {
        return;
    }
    if (opens && is_plain && at_packed_pair(reader)) {
        read_packed_pair(reader);
    } else if (opens || closes || span_is(comment, "#MEMBARRIER")) {
        reader_add_barrier(reader);
        reader->in_inline_assembly = opens || (reader->in_inline_assembly && !closes);
    } else if (reader->piece.starts_line && is_preprocessor_line(comment)) {
        reader_note_obstacle(reader, "the C preprocessor has not been run");
    }
}

bool read_listing(struct listing *listing, struct text_error *error)
{
    size_t piece_count;
    if (!survey_text(listing, &piece_count, error)) {
        return false;
    }

    /* A piece makes at most two statements. Pages that stay unused cost nothing. */
    listing->statements = ARENA_NEW(&listing->arena, struct statement, 2 * piece_count);
    listing->statements_end = listing->statements;
    struct reader reader = {.listing = listing, .lexer = {listing->text, true}};
    reader.lexer.rest.begin += span_starts_with(listing->text, "\xef\xbb\xbf") ? 3 : 0;
    mnemonics_add_instructions(listing);
    directives_start(&reader);

    while (!listing->arena.exhausted && lexer_next(&reader.lexer, &reader.piece)) {
        if (reader.piece.kind == PIECE_OPERATION) {
            read_operation(&reader);
        } else if (reader.piece.kind == PIECE_LABEL) {
            read_label(&reader);
        } else {
            read_comment(&reader);
        }
    }
    listing->last_section = reader.sections.current;
    return listing->arena.exhausted || judge_architecture(&reader, error);
}

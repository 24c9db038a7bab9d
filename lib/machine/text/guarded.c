/* Reads what may run any number of times or not at all: macros, conditionals and repetitions. */
#include "machine/text/directives.h"
#include "machine/text/reach.h"
#include "machine/text/symbols.h"

/* Assemblers match a macro's name in any letter case, and before any instruction's. */
static void define_macro(struct reader *reader, struct span operands)
{
    struct span name = take_word(&operands);
    char *copy = ARENA_NEW(&reader->listing->arena, char, span_length(name));
    struct mnemonic *mnemonic =
        copy ? mnemonic_intern(reader->listing, lower_case(name, copy, span_length(name))) : NULL;
    if (mnemonic) {
        mnemonic->is_macro = true;
    }
    if (span_is_empty(name) || span_starts_with(operands, "\\")) {
        reader_note_obstacle(reader, "a macro with a computed name may redefine any mnemonic");
    }
    reader->macro_depth++;
}

/* Whether text joins a macro's argument to something else, as `.L\name` and `\a\()b` do. */
static bool pastes_names(struct span text)
{
    for (const char *at = text.begin; at + 1 < text.end; at++) {
        bool follows_name = at > text.begin && is_name_character(at[-1]);
        if (*at == '\\' && at[1] != '@' && (follows_name || at[1] == '(')) {
            return true;
        }
    }
    return false;
}

static void forget_constants(struct reader *reader)
{
    struct listing *listing = reader->listing;
    if (reader->constants_are_unsure) {
        return;
    }
    reader->constants_are_unsure = true;
    for (struct statement *at = listing->statements; at < listing->statements_end; at++) {
        if (at->kind == STATEMENT_DIRECTIVE && at->symbol) {
            at->symbol->flags &= ~(uint32_t)SYMBOL_CONSTANT;
        }
    }
}

static void read_structure(struct reader *reader, enum directive directive, struct span operands)
{
    if (directive == DIRECTIVE_MACRO) {
        define_macro(reader, operands);
    } else if (directive == DIRECTIVE_END_MACRO) {
        reader->macro_depth -= reader->macro_depth > 0;
    } else if (directive == DIRECTIVE_OPEN && reader->macro_depth == 0) {
        reader->conditional_depth++;
    } else if (directive == DIRECTIVE_CLOSE && reader->macro_depth == 0) {
        reader->conditional_depth -= reader->conditional_depth > 0;
    } else if (directive == DIRECTIVE_INCLUDE) {
        reader->has_include = true;
        reader_note_obstacle(reader, "an included file may redefine any mnemonic");
    } else if (directive == DIRECTIVE_ALTMACRO) {
        reader_note_obstacle(reader, "the alternative syntax of macros is not understood");
    }
}

void read_guarded(struct reader *reader, unsigned directive, struct span operands)
{
    struct span body = reader->piece.body;
    if (directive == DIRECTIVE_SET || memchr(body.begin, '=', span_length(body))) {
        forget_constants(reader);
    }
    reader->listing->builds_names |= pastes_names(body);

    /* The section may now be any other, so its references count, and as an unknown table's do. */
    if (!reader->sections.current->reference) {
        enter_section(reader, span_of("unknown"));
    }
    bool is_defining = reader->macro_depth > 0 || directive == DIRECTIVE_MACRO;
    struct statement *statement = reader_add_unknown(reader, operands);
    symbols_use_all(reader->listing, statement, operands, SYMBOL_IN_OTHER_SECTION, 0);
    statement->flags |= is_defining ? 0 : IS_IRREGULAR;
    extend_reach(&statement->reach_bytes, hidden_reach_bytes(reader->listing, body));
    if (is_defining) {
        extend_reach(&reader->macro_reach_bytes, statement->reach_bytes);
    }
    read_structure(reader, directive, operands);
}

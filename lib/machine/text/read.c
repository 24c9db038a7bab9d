/*
 * Turns text into statements, and decides whether it is RISC-V assembly at all.
 *
 * A statement is an instruction only if its every operand is understood and it does nothing but
 * what its operands say. All else that may run is an unknown statement.
 */
#include "machine/text/convention.h"
#include "machine/text/operands.h"
#include "machine/text/passes.h"
#include "machine/text/reach.h"
#include "machine/text/reader.h"
#include "machine/text/symbols.h"
#include "riscv/opcodes.h"

enum {
    LONGEST_QUOTATION_BYTES = 60,
};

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

/* Neighbours are merged, as most of a file may be data. */
static struct statement *add_barrier(struct reader *reader)
{
    struct listing *listing = reader->listing;
    bool follows_one = listing->statements_end > listing->statements &&
                       listing->statements_end[-1].kind == STATEMENT_UNKNOWN;
    return follows_one ? listing->statements_end - 1 : reader_add(reader, STATEMENT_UNKNOWN);
}

struct statement *reader_add_unknown(struct reader *reader, struct span operands)
{
    struct statement *statement = add_barrier(reader);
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

static bool looks_foreign(const struct mnemonic *mnemonic, struct span name, struct span operands,
                          register_mask mentions)
{
    bool is_vector = span_starts_with(name, "v") && memchr(name.begin, '.', span_length(name));
    bool is_known = mnemonic->needs_no_register || is_vector;
    return memchr(operands.begin, '[', span_length(operands)) || span_ends_with(operands, ",") ||
           (!mentions && !is_known);
}

static void read_barrier(struct reader *reader, const struct mnemonic *mnemonic, struct span word,
                         struct span operands)
{
    char buffer[LONGEST_MNEMONIC_BYTES];
    struct span name = lower_case(word, buffer, sizeof buffer);
    struct statement *statement = add_barrier(reader);
    register_mask mentions =
        symbols_use_all(reader->listing, statement, operands, SYMBOL_IN_TABLE, 0);

    /* A list of registers in braces is pushed or popped, with no mention of sp. */
    bool has_list = memchr(operands.begin, '{', span_length(operands));
    statement->mentions |= has_list ? EVERY_REGISTER : mentions;
    statement->flags |= span_starts_with(name, "lr.") ? RESERVES_MEMORY : 0;
    extend_reach(&statement->reach_bytes, hidden_reach_bytes(reader->listing, reader->piece.body));
    if (!reader->in_inline_assembly && !reader->has_include &&
        looks_foreign(mnemonic, name, operands, mentions)) {
        reader_note_foreign(reader);
    }
}

static enum flow flow_of(const struct parsed_instruction *parsed)
{
    const struct riscv_instruction *decoded = &parsed->decoded;
    if (decoded->unit != RISCV_UNIT_JUMP && decoded->unit != RISCV_UNIT_INDIRECT_JUMP) {
        return decoded->unit == RISCV_UNIT_BRANCH ? FLOW_BRANCH : FLOW_NEXT;
    }
    if (decoded->destination != RISCV_DISCARD) {
        return FLOW_CALL;
    }
    bool returns = decoded->source1 == RISCV_RA && decoded->immediate == 0 && !parsed->modifier;
    return returns ? FLOW_RETURN : FLOW_JUMP;
}

/*
 * LLVM's comment on a spill, a reload, a save or a restore, such as "# 8-byte Folded Spill"; or
 * GCC's under -fverbose-asm, which calls every spill slot "%sfp".
 */
static bool marks_spill(struct span comment)
{
    if (span_starts_with(comment, "# %sfp,") || span_ends_with(comment, ", %sfp")) {
        return true;
    }

    uint64_t bytes;
    if (!take(&comment, '#') || !number_value(take_word(&comment), &bytes) ||
        !take(&comment, '-') || !span_is(take_word(&comment), "byte")) {
        return false;
    }
    struct span word = take_word(&comment);
    word = span_is(word, "Folded") ? take_word(&comment) : word;
    return span_is(word, "Spill") || span_is(word, "Reload");
}

/* Under -fverbose-asm, GCC names both operands of an access, but neither of a save. */
static uint32_t flags_from_comment(struct span comment)
{
    if (marks_spill(comment)) {
        return IS_MARKED_SPILL;
    }
    bool names_operands =
        memchr(comment.begin, ',', span_length(comment)) && !span_ends_with(comment, ",");
    return names_operands ? NAMES_VARIABLE : 0;
}

/*
 * A write of x0 is a hint, perhaps about the next instruction. The linker may turn any address
 * into an offset from gp or tp. A bare auipc starts arithmetic on the addresses of instructions.
 */
static void note_hidden_effects(struct statement *instruction)
{
    const struct riscv_instruction *decoded = &instruction->decoded;
    bool has_result = instruction->flow == FLOW_NEXT && decoded->unit != RISCV_UNIT_STORE &&
                      decoded->unit != RISCV_UNIT_PREFETCH;
    if (has_result && decoded->destination == RISCV_DISCARD) {
        instruction->flags |= IS_FROZEN;
        instruction->reach_bytes = decoded->opcode == RISCV_OP_ADD ? SHORTEST_INSTRUCTION_BYTES : 0;
    } else if (decoded->opcode == RISCV_OP_AUIPC && !instruction->relocation) {
        instruction->reach_bytes = UNBOUNDED_REACH;
    } else if (instruction_writes(instruction) &
               (register_bit(RISCV_GP) | register_bit(RISCV_TP))) {
        instruction->flags |= IS_FROZEN;
    }
}

static void note_symbol(struct listing *listing, struct statement *instruction,
                        const struct parsed_instruction *parsed)
{
    struct symbol *symbol = symbol_intern(listing, parsed->symbol);
    bool is_target = parsed->use == SYMBOL_BRANCHED_TO;
    bool is_callee = is_target && instruction->flow == FLOW_CALL;
    symbol_use(symbol, is_callee ? SYMBOL_CALLED : parsed->use, magnitude(parsed->addend));

    instruction->relocation = relocation_of(parsed, symbol);
    instruction->symbol = is_target && parsed->addend == 0 ? symbol : NULL;
    if (is_target && symbol && symbol->flags & SYMBOL_CONSTANT) {
        instruction->reach_bytes = UNBOUNDED_REACH;
    }
}

/* AArch64 has `add x1, x2, x3` too, but there x0 is an ordinary destination. */
static void weigh_evidence(struct reader *reader, const struct parsed_instruction *parsed)
{
    struct span destination = parsed->spellings[ROLE_DESTINATION];
    if (span_starts_with(destination, "x") && parsed->spellings[ROLE_SOURCE2].begin) {
        if (span_is(destination, "x0")) {
            reader_note_foreign(reader);
        }
    } else if (destination.begin || parsed->spellings[ROLE_SOURCE1].begin) {
        reader->native_count++;
    }
}

static struct statement *add_instruction(struct reader *reader,
                                         const struct parsed_instruction *parsed)
{
    struct statement *instruction = reader_add(reader, STATEMENT_INSTRUCTION);
    instruction->decoded = parsed->decoded;
    instruction->flow = flow_of(parsed);
    instruction->flags |= (parsed->is_macro ? IS_MACRO : 0) |
                          (parsed->is_verbatim ? IS_VERBATIM : 0) |
                          flags_from_comment(reader->piece.comment);
    if (parsed->use) {
        note_symbol(reader->listing, instruction, parsed);
    }
    note_hidden_effects(instruction);
    weigh_evidence(reader, parsed);
    reader->listing->has_indirect_transfer |=
        parsed->decoded.opcode == RISCV_OP_JALR && instruction->flow != FLOW_RETURN;
    return instruction;
}

static void read_instruction(struct reader *reader, const struct mnemonic *mnemonic,
                             struct span word, struct span operands)
{
    struct parsed_instruction parsed;
    reader->listing->instruction_count++;
    reader->sections.current->has_instructions = true;
    if (!reader->in_inline_assembly &&
        parse_instruction(reader->listing, mnemonic, operands, &parsed)) {
        add_instruction(reader, &parsed);
    } else {
        read_barrier(reader, mnemonic, word, operands);
    }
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
        add_barrier(reader);
        reader->in_inline_assembly = opens || (reader->in_inline_assembly && !closes);
    } else if (reader->piece.starts_line && is_preprocessor_line(comment)) {
        reader_note_obstacle(reader, "the C preprocessor has not been run");
    }
}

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

/* Refuses what is not text, counts the lines, and bounds the number of statements. */
static bool survey(struct listing *listing, size_t *piece_count, struct text_error *error)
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

static bool judge_architecture(const struct reader *reader, struct text_error *error)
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

bool read_listing(struct listing *listing, struct text_error *error)
{
    size_t piece_count;
    if (!survey(listing, &piece_count, error)) {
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

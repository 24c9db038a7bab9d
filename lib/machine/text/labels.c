/*
 * Decides what each label means to a scheduler.
 *
 * A local label that only debugging sections name is passive, so -g ends no block. One that only
 * %pcrel_lo names travels with its auipc. Any other ends a block.
 *
 * An address such as `.+8` or `loop+4` points at an instruction with no label. Sizes are not known
 * before assembly, so every instruction that it could mean, in either direction, is frozen.
 */
#include "machine/text/lexer.h"
#include "machine/text/passes.h"
#include "machine/text/symbols.h"

static bool is_instruction(const struct listing *listing, const struct statement *statement)
{
    return statement < listing->statements_end && statement->kind == STATEMENT_INSTRUCTION;
}

static bool takes_room(const struct statement *statement)
{
    return statement->kind == STATEMENT_INSTRUCTION || statement->kind == STATEMENT_UNKNOWN ||
           statement->kind == STATEMENT_SECTION;
}

/* Whether a person's code takes the address of a label that is not a function's. */
static bool is_taken_by_hand(const struct listing *listing, const struct symbol *symbol)
{
    return !listing->is_compiled && symbol->flags & SYMBOL_IN_REGISTER &&
           !(symbol->flags & (SYMBOL_FUNCTION | SYMBOL_GLOBAL));
}

/* It may add an index to that address, and jump into the middle of unrolled code. */
static bool may_start_computed_jump(const struct listing *listing, const struct symbol *symbol)
{
    return listing->has_indirect_transfer && is_taken_by_hand(listing, symbol);
}

/* A label may say which instruction to patch, or which may fault, and not where to jump. */
static bool may_name_one_instruction(const struct listing *listing, const struct symbol *symbol)
{
    return symbol->flags & SYMBOL_IN_OTHER_SECTION || is_taken_by_hand(listing, symbol);
}

static bool is_passive(const struct listing *listing, const struct symbol *symbol)
{
    return !listing->builds_names && (symbol->flags & ~SYMBOL_NAMES_AUIPC) == SYMBOL_LOCAL &&
           symbol->reach_bytes == 0;
}

/* A label on its auipc's own line simply becomes part of the auipc's text. */
static void attach_label(struct statement *label, struct statement *auipc)
{
    auipc->label = label;
    if (label + 1 == auipc && label->flags & STARTS_LINE && !(label->flags & ENDS_LINE)) {
        auipc->begin = label->begin;
        auipc->flags |= STARTS_LINE;
    }
}

/* GCC starts a range of the exception table at a call, unless under -fnon-call-exceptions. */
static bool shows_throwing_access(const struct symbol *symbol, const struct statement *labelled)
{
    return symbol->flags & SYMBOL_IN_EXCEPTION_TABLE && span_starts_with(symbol->name, ".LEHB") &&
           is_access(labelled);
}

/* `labelled` is what the label marks: the next statement that takes room, or the end. */
static void classify_label(struct listing *listing, struct statement *label,
                           struct statement *labelled, bool is_near)
{
    const struct symbol *symbol = label->symbol;
    bool marks_instruction = is_instruction(listing, labelled);
    bool names_auipc = symbol->flags & SYMBOL_NAMES_AUIPC;
    bool can_travel = is_near && marks_instruction && is_auipc(labelled) && !labelled->label;

    if (is_passive(listing, symbol) && (!names_auipc || can_travel)) {
        label->kind = STATEMENT_PASSIVE_LABEL;
        if (names_auipc) {
            attach_label(label, labelled);
        }
        return;
    }

    if (marks_instruction && (names_auipc || may_name_one_instruction(listing, symbol))) {
        labelled->flags |= IS_FROZEN;
    }
    if (marks_instruction && shows_throwing_access(symbol, labelled)) {
        note_obstacle(listing, statement_text(listing, label).begin,
                      "its loads and stores may throw exceptions");
    }
    extend_reach(&label->reach_bytes, symbol->reach_bytes);
    if (marks_instruction && may_start_computed_jump(listing, symbol)) {
        label->reach_bytes = UNBOUNDED_REACH;
    }
    extend_reach(&label->reach_bytes,
                 symbol->flags & SYMBOL_ALIASED ? listing->alias_reach_bytes : 0);
}

/* An assigned symbol may stand for this place, or for any label that an assignment names. */
static void follow_assignments(struct listing *listing)
{
    for (struct statement *at = listing->statements; at < listing->statements_end; at++) {
        if (at->kind == STATEMENT_DIRECTIVE && at->symbol &&
            !(at->symbol->flags & SYMBOL_CONSTANT)) {
            extend_reach(&at->reach_bytes, at->symbol->reach_bytes);
            extend_reach(&listing->alias_reach_bytes,
                         at->flags & IS_ALIAS ? at->symbol->reach_bytes : 0);
        }
    }
}

/* Where the registers' values have come from, since the last transfer. */
struct origins {
    register_mask loaded;   /* From memory, as the entry of a table of jumps is. */
    register_mask computed; /* From any arithmetic but adding such an entry to its base. */
};

static void follow_origins(struct origins *origins, const struct statement *instruction)
{
    const struct riscv_instruction *decoded = &instruction->decoded;
    register_mask reads = instruction_reads(instruction);
    register_mask writes = instruction_writes(instruction);
    bool adds = reads && !instruction->relocation && (decoded->source2 || decoded->immediate);
    bool is_loaded = decoded->unit == RISCV_UNIT_LOAD || (!adds && reads & origins->loaded);
    bool adds_entry = decoded->opcode == RISCV_OP_ADD && reads & origins->loaded;
    bool is_computed = !is_loaded && !adds_entry && (adds || reads & origins->computed);

    origins->loaded = (origins->loaded & ~writes) | (is_loaded ? writes : 0);
    origins->computed = (origins->computed & ~writes) | (is_computed ? writes : 0);
}

/* A person's jump or return to a sum may land anywhere, whichever address the sum started from. */
static void find_computed_jumps(struct listing *listing)
{
    struct origins origins = {0};
    for (struct statement *at = listing->statements; at < listing->statements_end; at++) {
        if (at->kind != STATEMENT_INSTRUCTION) {
            continue;
        }
        bool has_offset = at->decoded.immediate != 0 && !at->relocation;
        if (at->decoded.opcode == RISCV_OP_JALR &&
            (has_offset || instruction_reads(at) & origins.computed)) {
            at->reach_bytes = UNBOUNDED_REACH;
        }

        follow_origins(&origins, at);
        if (at->flow != FLOW_NEXT && at->flow != FLOW_BRANCH) {
            origins = (struct origins){0};
        }
    }
}

static void pass_reach(struct section *section, struct statement *statement)
{
    if (statement->kind == STATEMENT_INSTRUCTION && section->reach_bytes > 0) {
        statement->flags |= IS_FROZEN | IS_IRREGULAR;
        section->reach_bytes -= min_u64(section->reach_bytes, SHORTEST_INSTRUCTION_BYTES);
    }
    if (statement->reach_bytes > 0) {
        statement->flags |= IS_FROZEN;
        extend_reach(&section->reach_bytes, (uint64_t)statement->reach_bytes + 1);
    }
}

static void freeze_forwards(struct listing *listing)
{
    struct section *section = listing->first_section;
    for (struct statement *at = listing->statements; at < listing->statements_end; at++) {
        pass_reach(section, at);
        section = at->kind == STATEMENT_SECTION ? at->next_section : section;
    }
}

static void freeze_backwards(struct listing *listing)
{
    listing->first_section->reach_bytes = 0;
    for (struct statement *at = listing->statements; at < listing->statements_end; at++) {
        if (at->kind == STATEMENT_SECTION) {
            at->next_section->reach_bytes = 0;
        }
    }

    struct section *section = listing->last_section;
    for (struct statement *at = listing->statements_end; at > listing->statements;) {
        at--;
        section = at->kind == STATEMENT_SECTION ? at->section : section;
        pass_reach(section, at);
    }
}

/* An auipc without a label of its own is found in some other way. A packed pair moves whole. */
static void freeze_dependants(struct listing *listing)
{
    for (struct statement *at = listing->statements; at < listing->statements_end; at++) {
        if (is_auipc(at) && !at->label) {
            at->flags |= IS_FROZEN;
        } else if (at->flags & IS_GLUED && (at[0].flags | at[1].flags) & IS_FROZEN) {
            at[0].flags |= IS_FROZEN;
            at[1].flags |= IS_FROZEN;
        }
    }
}

/* Whether it is a numeric label that only branches name. */
static bool is_plain_number(const struct symbol *symbol)
{
    return symbol && is_digit(*symbol->name.begin) && symbol->reach_bytes == 0 &&
           symbol->flags == (SYMBOL_AMBIGUOUS | SYMBOL_BRANCHED_TO);
}

/* `b` or `f`, if a transfer's target is spelled plainly. */
static char direction_of(const struct listing *listing, const struct statement *transfer)
{
    struct lexer lexer = {statement_text(listing, transfer), true};
    struct piece piece;
    return (char)(lexer_next(&lexer, &piece) ? piece.body.end[-1] : 0);
}

/* The definitions of one number that are nearest to the place being read. */
struct definitions {
    struct symbol *previous;
    struct symbol *next;
};

/* The number's own symbol when the arena is exhausted. */
static struct symbol *next_definition(struct listing *listing, struct symbol *number,
                                      struct definitions *definitions)
{
    if (!definitions->next) {
        definitions->next = ARENA_NEW(&listing->arena, struct symbol, 1);
        if (!definitions->next) {
            return number;
        }
        *definitions->next = *number;
        definitions->next->flags = SYMBOL_LOCAL | SYMBOL_BRANCHED_TO;
    }
    return definitions->next;
}

/* Gives each definition of a number its own symbol, unless a macro or a condition may hide one. */
static void tell_numbers_apart(struct listing *listing)
{
    for (struct statement *at = listing->statements; at < listing->statements_end; at++) {
        bool is_use = at->flow != FLOW_NEXT && is_plain_number(at->symbol);
        if (at->flags & IS_IRREGULAR || (is_use && !strchr("bf", direction_of(listing, at)))) {
            return;
        }
    }

    struct definitions *by_number =
        ARENA_NEW(&listing->arena, struct definitions, listing->symbol_count + 1);
    for (struct statement *at = listing->statements; by_number && at < listing->statements_end;
         at++) {
        bool is_label = at->kind == STATEMENT_LABEL;
        if ((!is_label && at->flow == FLOW_NEXT) || !is_plain_number(at->symbol)) {
            continue;
        }

        struct definitions *definitions = &by_number[at->symbol->number];
        if (is_label || direction_of(listing, at) == 'f') {
            at->symbol = next_definition(listing, at->symbol, definitions);
        } else if (definitions->previous) {
            at->symbol = definitions->previous;
        }
        if (is_label) {
            *definitions = (struct definitions){.previous = at->symbol};
        }
    }
}

void classify_labels(struct listing *listing)
{
    follow_assignments(listing);
    if (!listing->is_compiled) {
        tell_numbers_apart(listing);
        find_computed_jumps(listing);
    }

    struct statement *labelled = listing->statements_end;
    bool is_near = false; /* Nothing that ends a block stands in front of `labelled`. */
    for (struct statement *at = listing->statements_end; at > listing->statements;) {
        at--;
        if (at->kind == STATEMENT_LABEL) {
            classify_label(listing, at, labelled, is_near);
        }
        labelled = takes_room(at) ? at : labelled;
        is_near = takes_room(at) ||
                  (is_near && at->kind < STATEMENT_LABEL && at->kind != STATEMENT_UNWIND);
    }

    freeze_forwards(listing);
    freeze_backwards(listing);
    freeze_dependants(listing);
}

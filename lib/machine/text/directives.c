/* Reads directives. One that is not listed here is taken for data, which may also be code. */
#include "machine/text/directives.h"

#include "machine/text/reach.h"
#include "machine/text/symbols.h"

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): each is one list of words. */
static const char *const spellings[DIRECTIVE_COUNT] = {
    [DIRECTIVE_HARMLESS] = ".align .p2align .balign .size .hidden .protected .internal .local "
                           ".comm .lcomm .addrsig .addrsig_sym .extern .cfi_startproc "
                           ".cfi_endproc .cfi_personality .cfi_lsda .cfi_sections",
    [DIRECTIVE_STRING] = ".ascii .asciz .string .base64 .incbin",
    [DIRECTIVE_FOREIGN] = ".arch .cpu .fpu .syntax .thumb .eabi_attribute .intel_syntax "
                          ".att_syntax .code16 .code32 .code64 .abiversion .machine .abicalls",
    [DIRECTIVE_ATTRIBUTE] = ".attribute",
    [DIRECTIVE_OPTION] = ".option",
    [DIRECTIVE_IDENT] = ".ident",
    [DIRECTIVE_GLOBAL] = ".globl .global .weak",
    [DIRECTIVE_TYPE] = ".type",
    [DIRECTIVE_VARIANT] = ".variant_cc",
    [DIRECTIVE_SET] = ".set .equ .equiv .eqv .weakref",
    [DIRECTIVE_RELOC] = ".reloc",
    [DIRECTIVE_ORG] = ".org",
    [DIRECTIVE_LOC] = ".loc",
    [DIRECTIVE_FILE] = ".file",
    [DIRECTIVE_CFI_OTHER] = ".cfi_restore_state .cfi_escape .cfi_register .cfi_rel_offset "
                            ".cfi_undefined .cfi_same_value .cfi_val_offset .cfi_return_column "
                            ".cfi_signal_frame",
    [DIRECTIVE_CFI_SAVE] = ".cfi_offset",
    [DIRECTIVE_CFI_RESTORE] = ".cfi_restore",
    [DIRECTIVE_CFI_FRAME] = ".cfi_def_cfa .cfi_def_cfa_register",
    [DIRECTIVE_CFI_REMEMBER] = ".cfi_remember_state",
    [DIRECTIVE_CFI_FRAME_OFFSET] = ".cfi_def_cfa_offset .cfi_adjust_cfa_offset",
    [DIRECTIVE_NAMED_SECTION] = ".text .data .bss .rodata",
    [DIRECTIVE_SECTION] = ".section",
    [DIRECTIVE_PUSH_SECTION] = ".pushsection",
    [DIRECTIVE_POP_SECTION] = ".popsection",
    [DIRECTIVE_PREVIOUS] = ".previous",
    [DIRECTIVE_SUBSECTION] = ".subsection",
    [DIRECTIVE_MACRO] = ".macro",
    [DIRECTIVE_END_MACRO] = ".endm .endmacro",
    [DIRECTIVE_OPEN] = ".rept .rep .irp .irpc .irep .irepc .if .ifdef .ifndef .ifnotdef .ifb .ifnb "
                       ".ifc .ifnc .ifeq .ifne .ifeqs .ifnes .ifge .ifgt .ifle .iflt",
    [DIRECTIVE_CLOSE] = ".endr .endif .endc",
    [DIRECTIVE_INCLUDE] = ".include",
    [DIRECTIVE_ALTMACRO] = ".altmacro .mri",
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */

enum {
    RELOCATED_BYTES = 8 /* The most that one relocation covers: an auipc and a jalr. */
};

void directives_start(struct reader *reader)
{
    for (unsigned directive = DIRECTIVE_HARMLESS; directive < DIRECTIVE_COUNT; directive++) {
        for (struct span words = span_of(spellings[directive]); peek(&words);) {
            struct mnemonic *mnemonic = mnemonic_intern(reader->listing, take_word(&words));
            if (mnemonic) {
                mnemonic->directive = directive;
            }
        }
    }
    sections_start(reader);
}

static void flag_symbols(struct reader *reader, struct span names, uint32_t flag)
{
    do {
        symbol_use(symbol_intern(reader->listing, take_name(&names)), flag, 0);
    } while (take(&names, ','));
}

static void read_type(struct reader *reader, struct span operands)
{
    struct span name = take_name(&operands);
    if (span_ends_with(operands, "function") || span_ends_with(operands, "function\"") ||
        span_ends_with(operands, "STT_FUNC")) {
        symbol_use(symbol_intern(reader->listing, name), SYMBOL_FUNCTION, 0);
    }
}

static bool names_dot(struct span expression)
{
    while (peek(&expression)) {
        struct span word = take_word(&expression);
        if (span_is(word, ".")) {
            return true;
        }
        expression.begin += span_is_empty(word);
    }
    return false;
}

/* Keeps a constant's value. Any other assignment makes an alias, or a label if it names `.`. */
static void assign(struct reader *reader, struct span name, struct span value, bool is_lazy)
{
    struct statement *statement = reader_add(reader, STATEMENT_DIRECTIVE);
    struct symbol *symbol = symbol_intern(reader->listing, name);
    if (!symbol) {
        return;
    }
    statement->symbol = symbol;
    statement->reach_bytes = span_is(name, ".") ? UNBOUNDED_REACH : 0;

    struct span rest = value;
    bool is_named = false;
    int64_t constant;
    bool is_constant = take_constant(reader->listing, &rest, &constant, &is_named) &&
                       !peek(&rest) && !(is_lazy && is_named) && !reader->constants_are_unsure;
    if (!is_constant && reader->sections.current->reference) {
        symbols_use_all(reader->listing, statement, value, SYMBOL_ALIASED, 0);
        statement->flags |= names_dot(value) ? IS_IRREGULAR : 0;
        statement->flags |= span_is(take_word(&value), ".") ? 0 : IS_ALIAS;
    }
    symbol->value = constant;
    symbol->flags &= ~(uint32_t)SYMBOL_CONSTANT;
    symbol->flags |= SYMBOL_ASSIGNED | (is_constant ? SYMBOL_CONSTANT : 0);
}

/* `name == value`, like .eqv, is evaluated anew at each use. */
void read_assignment(struct reader *reader, struct span name, struct span value)
{
    bool is_lazy = take(&value, '=');
    assign(reader, name, value, is_lazy);
}

static void read_set(struct reader *reader, struct span operands)
{
    /* The directive's last letter shows .eqv. To take .equiv for it too only loses a constant. */
    bool is_lazy = to_lower(operands.begin[-1]) == 'v';
    struct span name = take_name(&operands);
    take(&operands, ',');
    assign(reader, name, operands, is_lazy);
}

static void read_relocation(struct reader *reader, struct span operands)
{
    struct statement *statement = reader_add_unknown(reader, operands);
    const char *comma = memchr(operands.begin, ',', span_length(operands));
    struct span place = {operands.begin, comma ? comma : operands.end};
    symbols_use_all(reader->listing, statement, place, SYMBOL_IN_TABLE, RELOCATED_BYTES);

    int64_t offset;
    bool is_named = false;
    if (take_constant(reader->listing, &place, &offset, &is_named)) {
        statement->reach_bytes = UNBOUNDED_REACH;
    }
}

/* DWARF numbers the registers as riscv/instruction.h does. */
static int take_unwind_register(struct span *operands)
{
    struct span word = take_word(operands);
    uint64_t number;
    if (number_value(word, &number)) {
        return number < RISCV_DISCARD ? (int)number : NO_REGISTER;
    }
    return register_number(word);
}

static void read_unwind(struct reader *reader, enum directive directive, struct span operands)
{
    enum unwind_kind kind = directive == DIRECTIVE_CFI_FRAME_OFFSET
                                ? UNWIND_FRAME
                                : (enum unwind_kind)(directive - DIRECTIVE_CFI_OTHER);
    bool names_register = directive >= DIRECTIVE_CFI_SAVE && directive <= DIRECTIVE_CFI_FRAME;
    int number = names_register ? take_unwind_register(&operands) : RISCV_SP;
    bool is_understood = number != NO_REGISTER && (kind != UNWIND_RESTORE || !peek(&operands));

    struct statement *statement = reader_add(reader, STATEMENT_UNWIND);
    statement->unwind = is_understood ? kind : UNWIND_OTHER;
    statement->decoded.source1 = is_understood ? number : RISCV_ZERO;
    statement->flags |= span_starts_with(reader->piece.body, ".cfi_register") ? NAMES_KEEPER : 0;
}

/* A person may sign a file too. */
static bool names_compiler(struct span ident)
{
    static const char *const signatures[] = {"GCC: ", "clang version ", "flang version ",
                                             "rustc version "};
    for (size_t index = 0; index < COUNT_OF(signatures); index++) {
        if (memmem(ident.begin, span_length(ident), signatures[index], strlen(signatures[index]))) {
            return true;
        }
    }
    return false;
}

static void read_symbol_directive(struct reader *reader, enum directive directive,
                                  struct span operands)
{
    reader_add(reader, STATEMENT_DIRECTIVE);
    if (directive == DIRECTIVE_GLOBAL || directive == DIRECTIVE_VARIANT) {
        flag_symbols(reader, operands,
                     directive == DIRECTIVE_GLOBAL ? SYMBOL_GLOBAL : SYMBOL_VARIANT);
    } else if (directive == DIRECTIVE_TYPE) {
        read_type(reader, operands);
    } else if (directive == DIRECTIVE_ATTRIBUTE) {
        read_attribute(reader, operands);
    } else if (directive == DIRECTIVE_OPTION) {
        read_option(reader, operands);
    } else if (directive == DIRECTIVE_IDENT) {
        reader->listing->is_compiled |= names_compiler(take_name(&operands));
    }
}

void read_directive(struct reader *reader, unsigned directive, struct span operands)
{
    if (directive >= DIRECTIVE_MACRO) {
        read_guarded(reader, directive, operands);
    } else if (directive == DIRECTIVE_SUBSECTION) {
        read_subsection(reader);
    } else if (directive >= DIRECTIVE_NAMED_SECTION) {
        read_section(reader, directive, operands);
    } else if (directive >= DIRECTIVE_CFI_OTHER) {
        read_unwind(reader, directive, operands);
    } else if (directive == DIRECTIVE_LOC || directive == DIRECTIVE_FILE) {
        reader_add(reader, directive == DIRECTIVE_LOC ? STATEMENT_LOCATION : STATEMENT_FILE);
        reader->listing->names_source = true;
    } else if (directive == DIRECTIVE_ORG) {
        reader_add_unknown(reader, operands)->reach_bytes = UNBOUNDED_REACH;
    } else if (directive == DIRECTIVE_RELOC) {
        read_relocation(reader, operands);
    } else if (directive == DIRECTIVE_SET) {
        read_set(reader, operands);
    } else if (directive == DIRECTIVE_STRING) {
        reader_add_unknown(reader, span_of(""));
    } else if (directive == DIRECTIVE_FOREIGN) {
        reader_note_foreign(reader);
        reader_add_unknown(reader, operands);
    } else {
        read_symbol_directive(reader, directive, operands);
    }
}

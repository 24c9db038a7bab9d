/* Reads directives. One that is not listed here is taken for data, which may also be code. */
#include "machine/text/reach.h"
#include "machine/text/reader.h"
#include "machine/text/symbols.h"

enum directive {
    DIRECTIVE_NONE,
    DIRECTIVE_HARMLESS,
    DIRECTIVE_STRING,
    DIRECTIVE_FOREIGN,
    DIRECTIVE_ATTRIBUTE,
    DIRECTIVE_OPTION,
    DIRECTIVE_IDENT,
    DIRECTIVE_GLOBAL,
    DIRECTIVE_TYPE,
    DIRECTIVE_VARIANT,
    DIRECTIVE_SET,
    DIRECTIVE_RELOC,
    DIRECTIVE_ORG,
    DIRECTIVE_LOC,
    DIRECTIVE_FILE,
    DIRECTIVE_CFI_OTHER, /* These five are in the order of enum unwind_kind. */
    DIRECTIVE_CFI_SAVE,
    DIRECTIVE_CFI_RESTORE,
    DIRECTIVE_CFI_FRAME,
    DIRECTIVE_CFI_REMEMBER,
    DIRECTIVE_CFI_FRAME_OFFSET,
    DIRECTIVE_NAMED_SECTION,
    DIRECTIVE_SECTION,
    DIRECTIVE_PUSH_SECTION,
    DIRECTIVE_POP_SECTION,
    DIRECTIVE_PREVIOUS,
    DIRECTIVE_SUBSECTION,
    DIRECTIVE_MACRO,
    DIRECTIVE_END_MACRO,
    DIRECTIVE_OPEN,
    DIRECTIVE_CLOSE,
    DIRECTIVE_INCLUDE,
    DIRECTIVE_ALTMACRO,
    DIRECTIVE_COUNT,
};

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

static uint32_t reference_from(struct span section_name)
{
    static const char *const ordinary[] = {".text",        ".rodata",  ".srodata",    ".data",
                                           ".sdata",       ".tdata",   ".init_array", ".fini_array",
                                           ".debug_frame", ".eh_frame"};
    for (size_t index = 0; index < COUNT_OF(ordinary); index++) {
        if (span_starts_with(section_name, ordinary[index])) {
            return SYMBOL_IN_TABLE;
        }
    }
    if (span_starts_with(section_name, ".gcc_except_table")) {
        return SYMBOL_IN_EXCEPTION_TABLE;
    }
    bool is_debugging = span_starts_with(section_name, ".debug_") ||
                        span_starts_with(section_name, ".gnu.debuglto_");
    return is_debugging ? 0 : SYMBOL_IN_OTHER_SECTION;
}

static struct section *section_named(struct reader *reader, struct span name)
{
    struct section *section =
        names_intern(&reader->listing->arena, &reader->section_names, name, sizeof *section);
    if (section) {
        section->reference = reference_from(name);
    }
    return section;
}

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
    struct section *text = section_named(reader, span_of(".text"));
    reader->sections = (struct section_pair){text, text};
    reader->listing->first_section = text;
}

static void change_sections(struct reader *reader, struct section_pair sections)
{
    if (sections.current) {
        struct statement *statement = reader_add(reader, STATEMENT_SECTION);
        statement->section = reader->sections.current;
        statement->next_section = sections.current;
        reader->sections = sections;
    }
}

/* Subsections are laid out in an order that is not followed here. */
static void read_subsection(struct reader *reader)
{
    reader_add_unknown(reader, span_of(""))->flags |= IS_IRREGULAR;
}

static void enter_section(struct reader *reader, struct span operands)
{
    bool is_quoted = peek(&operands) == '"';
    struct span name = take_name(&operands);
    while (!is_quoted && name.end < operands.end && *name.end != ',' && !is_blank(*name.end)) {
        operands.begin = ++name.end;
    }
    change_sections(reader,
                    (struct section_pair){section_named(reader, name), reader->sections.current});

    take(&operands, ',');
    if (is_digit(peek(&operands))) {
        read_subsection(reader);
    }
}

static void read_section(struct reader *reader, enum directive directive, struct span operands)
{
    struct section_pair sections = reader->sections;
    if (directive == DIRECTIVE_PUSH_SECTION) {
        (void)VECTOR_PUSH(&reader->listing->arena, &reader->pushed_sections, sections);
    }

    if (directive == DIRECTIVE_PREVIOUS) {
        change_sections(reader, (struct section_pair){sections.previous, sections.current});
    } else if (directive == DIRECTIVE_POP_SECTION) {
        size_t *count = &reader->pushed_sections.count;
        change_sections(reader, *count > 0 ? reader->pushed_sections.items[--*count] : sections);
    } else {
        enter_section(reader, directive == DIRECTIVE_NAMED_SECTION ? reader->piece.body : operands);
    }
}

/* Whether an architecture, such as "rv64imac_zba" or "rv64i2p1_m2p0", has a one-letter extension.
 */
static bool has_extension(struct span architecture, char letter)
{
    bool in_long_name = false;
    for (const char *at = architecture.begin + strlen("rv"); at < architecture.end; at++) {
        in_long_name = *at != '_' && (in_long_name || strchr("sxz", to_lower(*at)));
        if (!in_long_name && to_lower(*at) == letter) {
            return true;
        }
    }
    return false;
}

static void set_compression(struct reader *reader, bool is_on)
{
    reader->stays_long = (reader->stays_long & ~UINT64_C(1)) | !is_on;
}

static void note_extensions(struct reader *reader, struct span architecture)
{
    bool has_zca = memmem(architecture.begin, span_length(architecture), "zca", strlen("zca"));
    set_compression(reader, has_extension(architecture, 'c') || has_zca);
    reader->listing->lacks_double |=
        !has_extension(architecture, 'd') && !has_extension(architecture, 'g');
}

/* What follows `.option arch`: a whole architecture, or a list such as `+zbb, -c`. */
static void change_extensions(struct reader *reader, struct span changes)
{
    while (take(&changes, ',')) {
        bool is_removed = take(&changes, '-');
        bool is_added = !is_removed && take(&changes, '+');
        struct span name = take_word(&changes);
        if (!is_added && !is_removed && span_starts_with(name, "rv")) {
            note_extensions(reader, name);
        } else if (span_is(name, "c") || span_is(name, "zca")) {
            set_compression(reader, is_added);
        } else if (span_is(name, "d")) {
            reader->listing->lacks_double |= is_removed;
        }
    }
}

static void read_option(struct reader *reader, struct span operands)
{
    struct span option = take_word(&operands);
    if (span_is(option, "push")) {
        reader->stays_long = reader->stays_long << 1 | (reader->stays_long & 1);
    } else if (span_is(option, "pop")) {
        reader->stays_long >>= 1;
    } else if (span_is(option, "rvc") || span_is(option, "norvc")) {
        set_compression(reader, span_is(option, "rvc"));
    } else if (span_is(option, "arch")) {
        change_extensions(reader, operands);
    }
}

static void read_attribute(struct reader *reader, struct span operands)
{
    take_word(&operands);
    take(&operands, ',');
    char buffer[sizeof "rv64e"];
    struct span whole = take_name(&operands);
    struct span value = whole;
    value.end = value.begin + min_u64(span_length(value), sizeof buffer);
    value = lower_case(value, buffer, sizeof buffer);

    if (span_starts_with(value, "rv")) {
        reader->is_declared_native = true;
        note_extensions(reader, whole);
    }
    reader->listing->has_few_registers |= span_starts_with(value, "rv64e");
    if (span_starts_with(value, "rv32")) {
        reader_note_obstacle(reader, "the fusion rules describe RV64, and this is RV32");
    }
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

#include "machine/text/operands.h"

#include "machine/text/symbols.h"
#include "riscv/opcodes.h"

/* Those of TLS descriptors are missing on purpose: the linker rewrites their whole sequence. */
static const struct modifier {
    const char *name;
    char operand; /* The letter of struct form that takes it. */
    uint32_t use;
} modifiers[] = {
    {"lo", 'i', SYMBOL_IN_REGISTER},
    {"pcrel_lo", 'i', SYMBOL_NAMES_AUIPC},
    {"tprel_lo", 'i', SYMBOL_IN_REGISTER},
    {"hi", 'u', SYMBOL_IN_REGISTER},
    {"pcrel_hi", 'u', SYMBOL_IN_REGISTER},
    {"got_pcrel_hi", 'u', SYMBOL_IN_REGISTER},
    {"tprel_hi", 'u', SYMBOL_IN_REGISTER},
    {"tls_ie_pcrel_hi", 'u', SYMBOL_IN_REGISTER},
    {"tls_gd_pcrel_hi", 'u', SYMBOL_IN_REGISTER},
    {"tprel_add", 'p', SYMBOL_IN_REGISTER},
};

struct parser {
    const struct listing *listing;
    struct span text;
    struct parsed_instruction *parsed;
};

static bool fits_signed(int64_t value, unsigned width_bits)
{
    int64_t limit = INT64_C(1) << (width_bits - 1);
    return value >= -limit && value < limit;
}

static bool take_register(struct parser *parser, enum role role, bool is_float)
{
    struct riscv_instruction *decoded = &parser->parsed->decoded;
    uint8_t *fields[] = {&decoded->destination, &decoded->source1, &decoded->source2,
                         &decoded->source3};
    struct span word = take_word(&parser->text);
    int number = register_number(word);

    *fields[role] = role == ROLE_DESTINATION && number == RISCV_ZERO ? RISCV_DISCARD : number;
    parser->parsed->spellings[role] = word;
    return number != NO_REGISTER && (number >= RISCV_FIRST_FLOAT) == is_float;
}

/* A constant's name would be lost in rewriting, and may mean something else by then. */
static bool take_number(struct parser *parser, int64_t *value)
{
    return take_constant(parser->listing, &parser->text, value, &parser->parsed->is_verbatim);
}

static bool take_symbol(struct parser *parser, uint32_t use)
{
    struct parsed_instruction *parsed = parser->parsed;
    struct span name = take_name(&parser->text);
    uint64_t value;
    if (span_is_empty(name) || span_is(name, ".") || number_value(name, &value)) {
        return false;
    }
    parsed->symbol = name;
    parsed->use = use;

    if (take(&parser->text, '@') && !span_is(take_word(&parser->text), "plt")) {
        return false;
    }
    char sign = peek(&parser->text);
    return (sign != '+' && sign != '-') ||
           (take_number(parser, &parsed->addend) && fits_signed(parsed->addend, 32));
}

static bool take_relocation(struct parser *parser, char operand)
{
    if (!take(&parser->text, '%')) {
        return false;
    }
    struct span name = take_word(&parser->text);
    for (unsigned index = 0; index < COUNT_OF(modifiers); index++) {
        if (modifiers[index].operand == operand && span_is(name, modifiers[index].name)) {
            bool is_valid = take(&parser->text, '(') && take_symbol(parser, modifiers[index].use) &&
                            take(&parser->text, ')');
            parser->parsed->modifier = index + 1;
            parser->parsed->decoded.immediate = (int32_t)parser->parsed->addend;
            return is_valid;
        }
    }
    return false;
}

static bool take_immediate(struct parser *parser, char operand)
{
    if (peek(&parser->text) == '%') {
        return take_relocation(parser, operand);
    }

    int64_t value;
    if (!take_number(parser, &value)) {
        return false;
    }
    parser->parsed->decoded.immediate = (int32_t)((uint32_t)value << (operand == 'u' ? 12 : 0));
    return operand == 'i' ? fits_signed(value, 12)
                          : value >= 0 && value < (operand == 'u' ? 1 << 20 : 64);
}

/* `li` is an addi or a lui if one will do. */
static bool take_any_constant(struct parser *parser)
{
    struct parsed_instruction *parsed = parser->parsed;
    int64_t value;
    if (!take_number(parser, &value)) {
        return false;
    }

    if (fits_signed(value, 12)) {
        parsed->decoded.immediate = (int32_t)value;
    } else if (fits_signed(value, 32) && value % 4096 == 0) {
        parsed->decoded.opcode = RISCV_OP_LUI;
        parsed->decoded.immediate = (int32_t)value;
    } else {
        parsed->is_macro = true;
    }
    return true;
}

static bool at_base_register(struct span text)
{
    return take(&text, '(') && register_number(take_word(&text)) != NO_REGISTER;
}

static bool take_address(struct parser *parser)
{
    struct span *offset = &parser->parsed->spellings[ROLE_OFFSET];
    peek(&parser->text);
    offset->begin = parser->text.begin;
    bool is_valid = at_base_register(parser->text) || take_immediate(parser, 'i');
    offset->end = parser->text.begin;
    return is_valid && take(&parser->text, '(') && take_register(parser, ROLE_SOURCE1, false) &&
           take(&parser->text, ')');
}

static bool take_rounding(struct parser *parser)
{
    static const char *const modes[] = {"rne", "rtz", "rdn", "rup", "rmm", NULL, NULL, "dyn"};
    struct span word = take(&parser->text, ',') ? take_word(&parser->text) : span_of("dyn");
    for (uint32_t mode = 0; mode < COUNT_OF(modes); mode++) {
        if (modes[mode] && span_is(word, modes[mode])) {
            parser->parsed->decoded.encoding |= mode << 12;
            return true;
        }
    }
    return false;
}

static bool take_tied_register(struct parser *parser, enum role role, enum role tied, bool is_float)
{
    struct span before = parser->text;
    take_register(parser, tied, is_float);
    parser->parsed->spellings[tied] = (struct span){0};
    parser->text = before;
    return take_register(parser, role, is_float);
}

static bool take_operand(struct parser *parser, char letter)
{
    switch (letter) {
    case 'd':
    case 'D':
        return take_register(parser, ROLE_DESTINATION, letter == 'D');
    case 's':
    case 'S':
        return take_register(parser, ROLE_SOURCE1, letter == 'S');
    case 't':
    case 'T':
        return take_register(parser, ROLE_SOURCE2, letter == 'T');
    case 'k':
    case 'R':
        return take_register(parser, ROLE_SOURCE3, letter == 'R');
    case 'x':
        return take_tied_register(parser, ROLE_DESTINATION, ROLE_SOURCE1, false);
    case 'B':
        return take_tied_register(parser, ROLE_SOURCE1, ROLE_SOURCE2, true);
    case 'm':
        return take_address(parser);
    case 'n':
        return take_any_constant(parser);
    case 'y':
        return take_symbol(parser, SYMBOL_IN_REGISTER);
    case 'l':
        return take_symbol(parser, SYMBOL_BRANCHED_TO);
    case 'p':
        return take_relocation(parser, letter);
    case 'r':
        return take_rounding(parser);
    default:
        return take_immediate(parser, letter);
    }
}

static void start_form(const struct form *form, struct parsed_instruction *parsed)
{
    const struct riscv_opcode_description *row = &riscv_opcodes[form->opcode];
    *parsed = (struct parsed_instruction){
        .decoded = {.encoding = row->match,
                    .immediate = form->immediate,
                    .opcode = form->opcode,
                    .unit = row->unit,
                    .length_bytes = form->traits & FORM_COMPRESSED ? 2 : 4,
                    .access_bytes = row->access_bytes,
                    .destination = form->traits & FORM_WRITES_RA ? RISCV_RA : RISCV_DISCARD,
                    .source1 = form->traits & FORM_READS_RA ? RISCV_RA : RISCV_ZERO},
        .is_macro = form->traits & FORM_MACRO,
        .is_verbatim = form->traits & FORM_COMPRESSED,
    };
}

static bool parse_form(struct parser *parser, const struct form *form)
{
    start_form(form, parser->parsed);
    for (const char *letter = form->operands; *letter; letter++) {
        bool needs_comma = letter != form->operands && *letter != 'r';
        if ((needs_comma && !take(&parser->text, ',')) || !take_operand(parser, *letter)) {
            return false;
        }
    }
    return !peek(&parser->text);
}

bool parse_instruction(const struct listing *listing, const struct mnemonic *mnemonic,
                       struct span operands, struct parsed_instruction *parsed)
{
    for (unsigned index = 0; index < mnemonic->form_count; index++) {
        struct parser parser = {listing, operands, parsed};
        if (parse_form(&parser, &mnemonic->forms[index])) {
            return true;
        }
    }
    return false;
}

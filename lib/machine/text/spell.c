#include "machine/text/spell.h"

#include <stdio.h>

bool take_operation(struct lexer *lexer, struct piece *piece)
{
    while (lexer_next(lexer, piece)) {
        if (piece->kind == PIECE_OPERATION) {
            return true;
        }
    }
    return false;
}

struct span body_of(const struct listing *listing, const struct statement *statement)
{
    struct span text = statement_text(listing, statement);
    struct piece piece;
    return take_operation(&(struct lexer){text, true}, &piece) ? piece.body : text;
}

bool parse_body(const struct listing *listing, struct span body, struct parsed_instruction *parsed)
{
    const struct mnemonic *mnemonic = mnemonic_find(listing, take_word(&body));
    return parse_instruction(listing, mnemonic, body, parsed);
}

static int32_t operand_value(const struct riscv_instruction *decoded, enum role role)
{
    const int32_t values[ROLE_COUNT] = {decoded->destination, decoded->source1, decoded->source2,
                                        decoded->source3, decoded->immediate};
    return values[role];
}

/* Follows the old spelling: `x10` or `a0`, hexadecimal or decimal. */
static void put_operand(struct listing_writer *writer, enum role role, int32_t value,
                        struct span old)
{
    char text[sizeof "-0x80000000"];
    if (role == ROLE_OFFSET) {
        old.begin += span_starts_with(old, "-");
        (void)snprintf(text, sizeof text, span_starts_with(old, "0x") ? "%s0x%x" : "%s%u",
                       value < 0 ? "-" : "", (unsigned)magnitude(value));
    } else if (old.begin[0] == 'x' || (old.begin[0] == 'f' && is_digit(old.begin[1]))) {
        (void)snprintf(text, sizeof text, "%c%d", old.begin[0], value % RISCV_FIRST_FLOAT);
    } else {
        (void)snprintf(text, sizeof text, "%s", riscv_register_name((unsigned)value));
    }
    write_text(writer, span_of(text));
}

/* The changed operand that is spelled first among those not yet done, or ROLE_COUNT. */
static enum role next_change(const struct parsed_instruction *parsed,
                             const struct riscv_instruction *wanted, unsigned done_roles)
{
    enum role next = ROLE_COUNT;
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        const char *position = parsed->spellings[role].begin;
        if (position && !(done_roles >> role & 1) &&
            operand_value(&parsed->decoded, role) != operand_value(wanted, role) &&
            (next == ROLE_COUNT || position < parsed->spellings[next].begin)) {
            next = role;
        }
    }
    return next;
}

void write_instruction(struct listing_writer *writer, const struct statement *statement,
                       const struct riscv_instruction *wanted, struct span text)
{
    struct parsed_instruction parsed;
    if (memcmp(wanted, &statement->decoded, sizeof *wanted) != 0 &&
        parse_body(writer->listing, body_of(writer->listing, statement), &parsed)) {
        unsigned done_roles = 0;
        for (enum role role; (role = next_change(&parsed, wanted, done_roles)) != ROLE_COUNT;) {
            write_text(writer, (struct span){text.begin, parsed.spellings[role].begin});
            put_operand(writer, role, operand_value(wanted, role), parsed.spellings[role]);
            text.begin = parsed.spellings[role].end;
            done_roles |= 1U << role;
        }
    }
    write_text(writer, text);
}

static const char *move_mnemonic(const struct riscv_instruction *move)
{
    switch (move->opcode) {
    case RISCV_OP_ADD:
    case RISCV_OP_ADDI:
        return "mv";
    case RISCV_OP_FSGNJ_S:
        return "fmv.s";
    case RISCV_OP_FSGNJ_D:
        return "fmv.d";
    default:
        return riscv_mnemonic(move);
    }
}

void write_copy(struct listing_writer *writer, const struct riscv_instruction *copy)
{
    char text[sizeof "\tfsd\tfs11, -2147483648(zero) # 255-byte Folded Reload"];
    bool is_spill = copy->unit == RISCV_UNIT_STORE;
    if (copy->access_bytes > 0) {
        (void)snprintf(text, sizeof text, "%s\t%s, %d(%s) # %d-byte Folded %s",
                       riscv_mnemonic(copy), riscv_register_name(data_register(copy)),
                       copy->immediate, riscv_register_name(copy->source1), copy->access_bytes,
                       is_spill ? "Spill" : "Reload");
    } else {
        (void)snprintf(text, sizeof text, "%s\t%s, %s", move_mnemonic(copy),
                       riscv_register_name(copy->destination),
                       riscv_register_name(copy->source1 ? copy->source1 : copy->source2));
    }
    write_text(writer, span_of(text));
}

/* Reads a written block back, so that the checker judges the text and not what was meant. */
#include "machine/routine.h"
#include "machine/text/spell.h"

static bool take_instruction(struct lexer *lexer, struct span *body)
{
    for (struct piece piece; take_operation(lexer, &piece);) {
        if (*piece.body.begin != '.') {
            *body = piece.body;
            return true;
        }
    }
    return false;
}

static bool reread(const struct listing *listing, struct span body,
                   struct machine_instruction *instruction)
{
    struct parsed_instruction parsed;
    if (!parse_body(listing, body, &parsed) || parsed.is_macro || parsed.is_verbatim) {
        return false;
    }
    instruction->decoded = parsed.decoded;
    return (parsed.modifier != 0) == (instruction->relocation != 0);
}

/* A macro that is defined later does not shadow an old instruction, but a new one is unsure. */
static bool is_shadowed(const struct listing *listing, struct span body)
{
    return mnemonic_find(listing, take_word(&body))->is_macro;
}

static bool reread_one(const struct listing *listing, const struct text_block *block,
                       struct span body, struct machine_instruction *instruction)
{
    if (instruction->origin == NO_ORIGIN) {
        return !is_shadowed(listing, body) && reread(listing, body, instruction);
    }

    const struct statement *original = block->members[instruction->origin].statement;
    if (spans_are_equal(body, body_of(listing, original))) {
        instruction->decoded = original->decoded;
        return true;
    }
    return reread(listing, body, instruction);
}

bool reread_block(const struct listing *listing, const struct text_block *block,
                  struct span written, const struct arrangement *arrangement)
{
    struct lexer lexer = {written, true};
    struct span body;
    for (size_t index = 0; index < arrangement->count; index++) {
        if (!take_instruction(&lexer, &body) ||
            !reread_one(listing, block, body, &arrangement->instructions[index])) {
            return false;
        }
    }
    return !take_instruction(&lexer, &body);
}

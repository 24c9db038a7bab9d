/*
 * Makes a statement of an instruction. It counts as one only if its every operand is understood and
 * it does nothing but what its operands say. Any other is an unknown statement.
 */
#include "machine/text/convention.h"
#include "machine/text/operands.h"
#include "machine/text/reach.h"
#include "machine/text/reader.h"
#include "machine/text/symbols.h"
#include "riscv/opcodes.h"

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
    struct statement *statement = reader_add_barrier(reader);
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

void read_instruction(struct reader *reader, const struct mnemonic *mnemonic, struct span word,
                      struct span operands)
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

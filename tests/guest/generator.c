#include "guest/generator.h"

#include "guest/operands.h"
#include "harness/suite.h"
#include "riscv/encoding.h"

_Static_assert(offsetof(struct state, memory) == STATE_MEMORY, "the offsets match the structure");

enum {
    CHOICES_PER_STREAM = 32,
    SKIPPED_BYTES = 4, /* Every jump leaps over one instruction. */
    T5 = 30,
    T6 = 31,
};

static uint64_t below(struct generator *generator, uint64_t bound)
{
    return random_below(&generator->random, bound);
}

static bool jumps_directly(const struct riscv_instruction *instruction)
{
    return instruction->unit == RISCV_UNIT_BRANCH || instruction->unit == RISCV_UNIT_JUMP;
}

static bool needs_base(const struct riscv_instruction *instruction)
{
    return instruction->access_bytes > 0 || instruction->opcode == RISCV_OP_JALR;
}

static bool is_usable(uint32_t encoding, struct riscv_instruction *instruction)
{
    if (!riscv_decode(encoding, instruction) || !is_comparable(instruction->opcode)) {
        return false;
    }
    if (jumps_directly(instruction)) {
        return instruction->immediate == instruction->length_bytes + SKIPPED_BYTES;
    }
    bool loses_base = riscv_opcodes[instruction->opcode].format == RISCV_FORMAT_RESERVE &&
                      instruction->destination == instruction->source1;
    return !needs_base(instruction) || (instruction->source1 != RISCV_ZERO && !loses_base);
}

static unsigned form_key(const struct riscv_instruction *instruction)
{
    return (instruction->encoding & 0xe003) << 8 | instruction->opcode;
}

size_t find_form(const struct generator *generator, const struct riscv_instruction *instruction)
{
    size_t index = 0;
    while (index < generator->form_count && generator->forms[index].key != form_key(instruction)) {
        index++;
    }
    return index;
}

void generator_initialize(struct generator *generator, uint64_t seed)
{
    generator->random = seed;
    for (uint32_t encoding = 0; encoding <= UINT16_MAX; encoding++) {
        struct riscv_instruction instruction;
        if (riscv_is_compressed(encoding) && is_usable(encoding, &instruction)) {
            size_t index = find_form(generator, &instruction);
            struct form *form = &generator->forms[index];
            generator->form_count += index == generator->form_count;
            form->key = form_key(&instruction);
            form->encodings[form->count++] = encoding;
        }
    }
}

static void emit(struct generator *generator, uint32_t encoding)
{
    if (generator->code_bytes + sizeof encoding > sizeof generator->stream->code) {
        ck_abort_msg("the stream is too long");
    }
    memcpy(&generator->stream->code[generator->code_bytes], &encoding, sizeof encoding);
    generator->code_bytes += riscv_is_compressed(encoding) ? 2 : 4;
}

static void emit_fields(struct generator *generator, enum riscv_opcode opcode, uint32_t rd,
                        uint32_t rs1, uint32_t top_twelve)
{
    emit(generator, riscv_opcodes[opcode].match | rd << 7 | rs1 << 15 | top_twelve << 20);
}

/* Always eight bytes. */
static void emit_constant(struct generator *generator, unsigned number, uint32_t value)
{
    emit(generator, riscv_opcodes[RISCV_OP_LUI].match | number << 7 | ((value + 0x800) & ~0xfffU));
    emit_fields(generator, RISCV_OP_ADDI, number, number, value);
}

static uint32_t with_field(uint32_t bits, unsigned low, unsigned width, uint32_t value)
{
    return (bits & ~(((1U << width) - 1) << low)) | value << low;
}

static uint32_t random_encoding(struct generator *generator, enum riscv_opcode opcode)
{
    const struct riscv_opcode_description *row = &riscv_opcodes[opcode];
    uint32_t bits = (uint32_t)random_bits(&generator->random);
    if (below(generator, 4) == 0) {
        bits = with_field(bits, 20, 12, random_integer(&generator->random) % 4096);
    }
    if (below(generator, 3) == 0) {
        bits = with_field(bits, below(generator, 2) ? 15 : 20, 5, generator->last_destination % 32);
    }

    if (row->format == RISCV_FORMAT_BRANCH) {
        bits = with_field(with_field(bits, 25, 7, 0), 7, 5, 4 + SKIPPED_BYTES);
    } else if (row->format == RISCV_FORMAT_JUMP) {
        bits = with_field(bits, 12, 20, (4 + SKIPPED_BYTES) << 8);
    } else if (row->format == RISCV_FORMAT_CSR || row->format == RISCV_FORMAT_CSR_IMMEDIATE) {
        bits = with_field(bits, 20, 12, RISCV_CSR_FFLAGS + below(generator, 3));
        bits = below(generator, 2) ? bits : with_field(bits, 15, 5, 0);
    }
    return row->match | (bits & ~row->mask);
}

static struct riscv_instruction choose_instruction(struct generator *generator)
{
    struct riscv_instruction instruction;
    uint32_t encoding;
    do {
        const struct form *form = &generator->forms[below(generator, generator->form_count)];
        encoding = below(generator, 6) == 0
                       ? form->encodings[below(generator, form->count)]
                       : random_encoding(generator, below(generator, RISCV_OPCODE_COUNT));
    } while (!is_usable(encoding, &instruction));
    return instruction;
}

static uint32_t choose_address(struct generator *generator,
                               const struct riscv_instruction *instruction)
{
    if (instruction->opcode == RISCV_OP_JALR) {
        size_t target = generator->code_bytes + 8 + instruction->length_bytes + SKIPPED_BYTES;
        return STREAM_CODE + target + below(generator, 2);
    }

    uint32_t offset = below(generator, sizeof generator->stream->state.memory - 7);
    offset -= instruction->unit == RISCV_UNIT_ATOMIC ? offset % instruction->access_bytes : 0;
    return STREAM_STATE + STATE_MEMORY + offset;
}

/* One chosen instruction, with what it needs before and after it. */
static void emit_choice(struct generator *generator)
{
    struct riscv_instruction chosen = choose_instruction(generator);
    enum riscv_format format = riscv_opcodes[chosen.opcode].format;
    if (needs_base(&chosen)) {
        emit_constant(generator, chosen.source1,
                      choose_address(generator, &chosen) - chosen.immediate);
    }
    emit(generator, chosen.encoding);
    generator->last_destination = chosen.destination;

    uint32_t other = 1 + below(generator, 29);
    if (jumps_directly(&chosen) || chosen.opcode == RISCV_OP_JALR) {
        emit_fields(generator, RISCV_OP_XORI, other, other, 0x555);
    } else if (format == RISCV_FORMAT_RESERVE) {
        /* Whether a reservation outlives a store is the implementation's choice. */
        emit_fields(generator, chosen.access_bytes == 4 ? RISCV_OP_SC_W : RISCV_OP_SC_D, other,
                    chosen.source1, below(generator, 32));
    } else if (format == RISCV_FORMAT_CSR || format == RISCV_FORMAT_CSR_IMMEDIATE) {
        /* It may have left a reserved rounding mode. */
        emit_fields(generator, RISCV_OP_CSRRWI, other, below(generator, 5), RISCV_CSR_FRM);
    }
}

/* Goes back to the start while rounds remain, and then leaves. */
static void emit_ending(struct generator *generator)
{
    emit_constant(generator, T6, STREAM_STATE + STATE_ROUNDS);
    emit_fields(generator, RISCV_OP_ADDI, T5, RISCV_ZERO, -1U);
    emit_fields(generator, RISCV_OP_AMOADD_D, T5, T6, T5);

    uint32_t back = -(uint32_t)generator->code_bytes;
    emit_fields(generator, RISCV_OP_BNE, riscv_bits(back, 4, 1) << 1 | riscv_bits(back, 11, 11), T5,
                1 << 11 | riscv_bits(back, 10, 5) << 5);
    emit_fields(generator, RISCV_OP_LD, T6, T6, STATE_EXIT - STATE_ROUNDS);
    emit_fields(generator, RISCV_OP_JALR, RISCV_ZERO, T6, 0);
}

static void choose_state(struct generator *generator, struct state *state)
{
    uint64_t *random = &generator->random;
    for (size_t number = 0; number < RISCV_FIRST_FLOAT; number++) {
        uint64_t floats[3];
        random_floats(random, below(generator, 2), floats);
        state->registers[number] = random_integer(random);
        state->registers[RISCV_FIRST_FLOAT + number] = floats[0];
        state->memory[number % COUNT_OF(state->memory)] =
            below(generator, 2) ? floats[1] : random_integer(random);
    }
    state->fcsr = below(generator, 2) ? 0 : below(generator, 5) << 5;
    state->rounds = below(generator, 3);
}

void generate_stream(struct generator *generator, struct stream *stream)
{
    *stream = (struct stream){0};
    generator->stream = stream;
    generator->code_bytes = 0;
    choose_state(generator, &stream->state);
    for (int choice = 0; choice < CHOICES_PER_STREAM; choice++) {
        emit_choice(generator);
    }
    emit_ending(generator);
}

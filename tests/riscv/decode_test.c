/*
 * LLVM's assembler is the oracle, in both directions: it must reject exactly the encodings that
 * we reject, and must assemble our text back to the encoding that we read it from.
 */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/files.h"
#include "harness/suite.h"
#include "riscv/encoding.h"
#include "riscv/instruction.h"
#include "riscv/opcodes.h"

#define FEATURES "-triple=riscv64 -mattr=+m,+a,+f,+d,+zba,+zbb,+zbs,+zicond,+zicbop"

enum {
    SAMPLES_PER_OPCODE = 64,
    MAX_SAMPLES = 1 << 17,
    LINE_BYTES = 256,
};

struct samples {
    uint32_t encodings[MAX_SAMPLES];
    size_t count;
};

static uint32_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state >> 32;
}

/* These have fields that hardware must ignore and that an assembler insists are zero. */
static bool is_loose_fence(uint32_t word)
{
    bool is_fence = (word & 0x707f) == 0x000f && (word & 0xf00f8f80) != 0;
    return is_fence || ((word & 0x707f) == 0x100f && word != 0x100f);
}

static void add_word(struct samples *samples, uint32_t word)
{
    bool is_32_bits = (word & 3) == 3 && (word & 0x1f) != 0x1f;
    bool is_privileged = (word & 0x707f) == 0x73 && word != 0x73 && word != 0x100073;
    if (is_32_bits && !is_privileged && !is_loose_fence(word)) {
        samples->encodings[samples->count++] = word;
    }
}

/* Every compressed encoding; every opcode with random operands and with one bit off; noise. */
static struct samples *make_samples(void)
{
    struct samples *samples = calloc(1, sizeof *samples);
    ck_assert_ptr_nonnull(samples);
    for (uint32_t half = 0; half <= UINT16_MAX; half++) {
        if (riscv_is_compressed(half)) {
            samples->encodings[samples->count++] = half;
        }
    }

    uint64_t state = 1;
    for (unsigned opcode = 0; opcode < RISCV_OPCODE_COUNT; opcode++) {
        const struct riscv_opcode_description *row = &riscv_opcodes[opcode];
        add_word(samples, row->match);
        for (unsigned sample = 0; sample < SAMPLES_PER_OPCODE; sample++) {
            uint32_t word = row->match | (next_random(&state) & ~row->mask);
            add_word(samples, word);
            add_word(samples, word ^ 1U << sample % 32);
            add_word(samples, next_random(&state) | 3);
        }
    }
    add_word(samples, 0x0ff0000f);
    add_word(samples, 0x0210000f);
    return samples;
}

/* Runs llvm-mc on `input` and yields what it prints, errors included. */
static FILE *run_llvm(const char *options, FILE *input)
{
    char command[1024];
    fflush(input);
    snprintf(command, sizeof command, "'%s' %s </dev/fd/%d 2>&1", LLVM_MC, options, fileno(input));
    FILE *output = popen(command, "r"); /* NOLINT(bugprone-command-processor) */
    ck_assert_ptr_nonnull(output);
    return output;
}

static void write_bytes(FILE *file, uint32_t encoding)
{
    fprintf(file, "[0x%x 0x%x", encoding & 0xff, encoding >> 8 & 0xff);
    if (!riscv_is_compressed(encoding)) {
        fprintf(file, " 0x%x 0x%x", encoding >> 16 & 0xff, encoding >> 24);
    }
    fputs("]\n", file);
}

/* LLVM names the all-zero illegal instruction, and some versions accept c.lui with a zero. */
static bool is_reserved_despite_llvm(uint32_t encoding)
{
    return encoding == 0 || (encoding & 0xfffff07f) == 0x6001;
}

START_TEST(exactly_the_encodings_that_llvm_rejects_are_illegal)
{
    struct samples *samples = make_samples();
    FILE *input = temporary_file();
    for (size_t index = 0; index < samples->count; index++) {
        write_bytes(input, samples->encodings[index]);
    }

    static bool rejected[MAX_SAMPLES];
    FILE *output = run_llvm("--disassemble -o /dev/null " FEATURES ",+c", input);
    for (char line[LINE_BYTES]; fgets(line, sizeof line, output);) {
        if (strstr(line, "invalid instruction encoding")) {
            rejected[strtoul(line + strlen("<stdin>:"), NULL, 10) - 1] = true;
        }
    }
    pclose(output);
    fclose(input);

    for (size_t index = 0; index < samples->count; index++) {
        uint32_t encoding = samples->encodings[index];
        struct riscv_instruction instruction;
        bool legal = !rejected[index] && !is_reserved_despite_llvm(encoding);
        if (riscv_decode(encoding, &instruction) != legal) {
            ck_abort_msg("0x%08x should be %s", encoding, legal ? "legal" : "illegal");
        }
    }
    free(samples);
}
END_TEST

/* Reads up to the next "# encoding: [0x13,0x00,0x00,0x00]". */
static uint32_t read_encoding(FILE *output)
{
    for (char line[LINE_BYTES]; fgets(line, sizeof line, output);) {
        if (strstr(line, "error")) {
            ck_abort_msg("%s", line);
        }

        char *cursor = strchr(line, '[');
        if (cursor) {
            uint32_t encoding = 0;
            for (unsigned shift = 0; shift < 32 && *cursor != ']'; shift += 8) {
                encoding |= (uint32_t)strtoul(cursor + 1, &cursor, 16) << shift;
            }
            return encoding;
        }
    }
    ck_abort_msg("llvm-mc printed too little");
    return 0;
}

/* Writes the text of each legal sample, and drops the others. At PC 0 a target is an offset. */
static FILE *disassemble_samples(struct samples *samples)
{
    FILE *file = temporary_file();
    size_t kept = 0;
    for (size_t index = 0; index < samples->count; index++) {
        struct riscv_instruction instruction;
        if (riscv_decode(samples->encodings[index], &instruction)) {
            char text[LINE_BYTES];
            riscv_disassemble(&instruction, 0, text, sizeof text);
            fprintf(file, "%s\n", text);
            samples->encodings[kept++] = samples->encodings[index];
        }
    }
    samples->count = kept;
    return file;
}

START_TEST(disassembly_assembles_to_the_same_instruction)
{
    struct samples *samples = make_samples();
    FILE *input = disassemble_samples(samples);
    FILE *output = run_llvm("--show-encoding " FEATURES, input);

    for (size_t index = 0; index < samples->count; index++) {
        uint32_t encoding = samples->encodings[index];
        uint32_t word = riscv_is_compressed(encoding) ? riscv_expand(encoding) : encoding;
        uint32_t assembled = read_encoding(output);
        if (assembled != word) {
            ck_abort_msg("0x%08x came back as 0x%08x", word, assembled);
        }
    }
    ck_assert_int_eq(pclose(output), 0);
    fclose(input);
    free(samples);
}
END_TEST

/* A hint changes no register; an assembler never chooses one. */
static bool is_hint(const struct riscv_instruction *instruction)
{
    bool in_place = instruction->source1 == instruction->destination &&
                    instruction->source2 == RISCV_ZERO && instruction->immediate == 0;
    return instruction->unit == RISCV_UNIT_ALU &&
           (instruction->destination == RISCV_DISCARD || in_place);
}

/* A few instructions have two compressed forms, so the two are compared by expansion. */
START_TEST(an_expansion_compresses_to_the_same_instruction)
{
    struct samples *samples = make_samples();
    FILE *input = disassemble_samples(samples);
    FILE *output = run_llvm("--show-encoding " FEATURES ",+c", input);

    for (size_t index = 0; index < samples->count; index++) {
        uint32_t encoding = samples->encodings[index];
        uint32_t assembled = read_encoding(output);
        struct riscv_instruction instruction;
        if (!riscv_is_compressed(encoding) || !riscv_decode(encoding, &instruction) ||
            is_hint(&instruction) || assembled == encoding) {
            continue;
        }

        bool adds_to_sp = instruction.opcode == RISCV_OP_ADDI && instruction.source1 == RISCV_SP;
        if (!adds_to_sp || riscv_expand(assembled) != riscv_expand(encoding)) {
            ck_abort_msg("0x%04x came back as 0x%04x", encoding, assembled);
        }
    }
    ck_assert_int_eq(pclose(output), 0);
    fclose(input);
    free(samples);
}
END_TEST

enum {
    FA0 = RISCV_FIRST_FLOAT + 10
};

static const struct {
    const char *text;
    struct riscv_instruction instruction;
} examples[] = {
    {"ld a0, 8(sp)", {0x6522, 8, RISCV_OP_LD, RISCV_UNIT_LOAD, 2, 8, RISCV_A0, RISCV_SP, 0, 0}},
    {"fsw fa0, -4(sp)",
     {0xfea12e27, -4, RISCV_OP_FSW, RISCV_UNIT_STORE, 4, 4, RISCV_DISCARD, RISCV_SP, FA0, 0}},
    {"prefetch.r -32(a0)",
     {0xfe156013, -32, RISCV_OP_PREFETCH_R, RISCV_UNIT_PREFETCH, 4, 0, RISCV_DISCARD, RISCV_A0, 0,
      0}},
    {"ori zero, a0, 2",
     {0x00256013, 2, RISCV_OP_ORI, RISCV_UNIT_ALU, 4, 0, RISCV_DISCARD, RISCV_A0, 0, 0}},
    {"jalr zero, 0(ra)",
     {0x8082, 0, RISCV_OP_JALR, RISCV_UNIT_INDIRECT_JUMP, 2, 0, RISCV_DISCARD, RISCV_RA, 0, 0}},
    {"lui a0, 0xfffff", {0xfffff537, -4096, RISCV_OP_LUI, RISCV_UNIT_ALU, 4, 0, RISCV_A0, 0, 0, 0}},
    {"fmadd.d fa0, fa1, fa2, fa3",
     {0x6ac5f543, 0, RISCV_OP_FMADD_D, RISCV_UNIT_FLOAT_FMA, 4, 0, FA0, FA0 + 1, FA0 + 2, FA0 + 3}},
    {"csrrwi a0, frm, 3",
     {0x0021d573, RISCV_CSR_FRM, RISCV_OP_CSRRWI, RISCV_UNIT_SYSTEM, 4, 0, RISCV_A0, 0, 0, 0}},
    {"beq a0, zero, 0xffe",
     {0xdd7d, -2, RISCV_OP_BEQ, RISCV_UNIT_BRANCH, 2, 0, RISCV_DISCARD, RISCV_A0, 0, 0}},
};

START_TEST(operands_take_the_shared_numbering)
{
    const struct riscv_instruction *expected = &examples[_i].instruction;
    uint32_t following = expected->length_bytes == 2 ? 0xabcd0000 : 0;
    struct riscv_instruction instruction;
    ck_assert(riscv_decode(expected->encoding | following, &instruction));
    ck_assert_mem_eq(&instruction, expected, sizeof instruction);

    char text[LINE_BYTES];
    riscv_disassemble(&instruction, 0x1000, text, sizeof text);
    ck_assert_str_eq(text, examples[_i].text);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, exactly_the_encodings_that_llvm_rejects_are_illegal);
    tcase_add_test(tests, disassembly_assembles_to_the_same_instruction);
    tcase_add_test(tests, an_expansion_compresses_to_the_same_instruction);
    add_table_test(tests, operands_take_the_shared_numbering, examples);
}

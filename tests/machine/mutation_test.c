/*
 * Random blocks take a random walk of mutations, and keep those that the checker accepts. Each
 * accepted mutant must behave like its block on a concrete machine, whose pointers often alias.
 */
#include <stdio.h>
#include <string.h>

#include "harness/random.h"
#include "harness/suite.h"
#include "machine/check/check.h"
#include "machine/shorthand.h"
#include "riscv/opcodes.h"

enum {
    BLOCKS = 1500,
    LENGTH = 10,
    MUTANTS_PER_BLOCK = 150,
    RUNS_PER_MUTANT = 4,

    /* Private slots lie just below ENTRY_SP. Pointers start near ENTRY_SP + SHARED. */
    ENTRY_SP = 0x10000,
    SHARED = 512,
    FRAME_BYTES = 32,
    POOL = 6, /* Blocks use a0 to a5, and may be allowed a6. */
};

/* All that can be seen of a run. The arrays by origin are zero where they do not apply. */
struct outcome {
    uint64_t registers[RISCV_REGISTER_COUNT];
    uint64_t registers_at_pin[LENGTH];
    uint64_t sp_at_access[LENGTH];
    uint64_t volatile_trace;

    struct {
        uint64_t address;
        uint8_t byte;
    } writes[LENGTH * 8];
    size_t write_count;
};

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0xd6e8feb86659fd93) + 1;
    return hash ^ hash >> 29;
}

static uint8_t read_byte(const struct outcome *run, uint64_t address)
{
    for (size_t index = run->write_count; index-- > 0;) {
        if (run->writes[index].address == address) {
            return run->writes[index].byte;
        }
    }
    return (uint8_t)mix(7, address);
}

static uint64_t access_memory(struct outcome *run, const struct riscv_instruction *decoded,
                              uint64_t address)
{
    uint64_t loaded = 0;
    for (unsigned byte = 0; byte < decoded->access_bytes; byte++) {
        if (decoded->unit == RISCV_UNIT_LOAD) {
            loaded |= (uint64_t)read_byte(run, address + byte) << 8 * byte;
        } else {
            run->writes[run->write_count].address = address + byte;
            run->writes[run->write_count++].byte =
                (uint8_t)(run->registers[decoded->source2] >> 8 * byte);
        }
    }
    return loaded;
}

static void step(struct outcome *run, const struct machine_block *block,
                 const struct machine_instruction *instruction)
{
    const struct riscv_instruction *decoded = &instruction->decoded;
    uint32_t origin = instruction->origin;
    uint32_t flags = block->instructions[origin].flags;
    uint64_t *registers = run->registers;
    uint64_t result = registers[decoded->source1] + (uint64_t)decoded->immediate;

    if (flags & MACHINE_PINNED && origin + 1 < LENGTH) {
        for (unsigned number = 0; number < RISCV_DISCARD; number++) {
            run->registers_at_pin[origin] = mix(run->registers_at_pin[origin], registers[number]);
        }
    }

    if (decoded->access_bytes) {
        if (!block->no_volatile && !(flags & MACHINE_SPILL)) {
            run->volatile_trace = mix(mix(run->volatile_trace, result), origin);
        }
        run->sp_at_access[origin] = registers[RISCV_SP];
        result = access_memory(run, decoded, result);
    } else if (decoded->opcode != RISCV_OP_ADDI) {
        /* Any function will do, and this one hides no difference. */
        result =
            mix(mix(mix(decoded->opcode, registers[decoded->source1]), registers[decoded->source2]),
                (uint64_t)decoded->immediate);
    }
    registers[decoded->destination] = result;
}

static struct outcome execute(const struct machine_block *block,
                              const struct machine_instruction *instructions, uint64_t seed)
{
    struct outcome run = {.registers[RISCV_SP] = ENTRY_SP};
    for (unsigned number = RISCV_A0; number <= RISCV_A0 + POOL; number++) {
        run.registers[number] = ENTRY_SP + SHARED + 4 * random_below(&seed, 5);
    }
    for (size_t position = 0; position < LENGTH; position++) {
        step(&run, block, &instructions[position]);
    }
    return run;
}

static bool has_the_writes_of(const struct outcome *run, const struct outcome *other)
{
    for (size_t index = 0; index < other->write_count; index++) {
        uint64_t address = other->writes[index].address;
        if (read_byte(run, address) != read_byte(other, address)) {
            return false;
        }
    }
    return true;
}

static bool agree(const struct outcome *before, const struct outcome *after, register_mask live)
{
    bool same = before->volatile_trace == after->volatile_trace &&
                has_the_writes_of(before, after) && has_the_writes_of(after, before);
    for (unsigned number = 0; number < RISCV_DISCARD; number++) {
        same &= !(live >> number & 1) || before->registers[number] == after->registers[number];
    }
    for (size_t origin = 0; origin < LENGTH; origin++) {
        same &= before->registers_at_pin[origin] == after->registers_at_pin[origin] &&
                before->sp_at_access[origin] >= after->sp_at_access[origin];
    }
    return same;
}

static uint8_t random_register(uint64_t *random, unsigned count)
{
    return (uint8_t)(RISCV_A0 + random_below(random, count));
}

static int32_t random_offset(uint64_t *random)
{
    return 4 * (int32_t)random_below(random, 5) - 8;
}

/* `depth` is how far sp is below ENTRY_SP. */
static struct machine_instruction random_instruction(uint64_t *random, int32_t *depth)
{
    static const char *const accesses[] = {"ld", "sd", "lwu", "sw", "lbu", "sb"};
    const char *access = accesses[random_below(random, COUNT_OF(accesses))];
    const char *data = riscv_register_name(random_register(random, POOL));
    const char *other = riscv_register_name(random_register(random, POOL));
    const char *base = riscv_register_name(random_register(random, 2));
    int32_t offset = random_offset(random);
    uint64_t kind = random_below(random, 20);

    char text[64];
    if (kind < 8) {
        snprintf(text, sizeof text, "%s %s, %d(%s)", access, data, offset, base);
    } else if (kind < 10) {
        snprintf(text, sizeof text, "%s %s, %d(sp)", access, data, *depth + SHARED + offset);
    } else if (kind < 12 && *depth > 0) {
        snprintf(text, sizeof text, "%s %s, %d(sp) @private @spill", access, data, offset + 8);
    } else if (kind < 13) {
        snprintf(text, sizeof text, "addi sp, sp, %d", *depth ? FRAME_BYTES : -FRAME_BYTES);
        *depth = FRAME_BYTES - *depth;
    } else if (kind < 17) {
        snprintf(text, sizeof text, "addi %s, %s, %d", kind % 2 ? base : data, base, offset);
    } else {
        snprintf(text, sizeof text, "sub %s, %s, %s %s", data, other, base,
                 kind == 19 && offset == 0 ? "@pinned" : "");
    }

    struct machine_instruction instruction;
    shorthand_block(text, &instruction);
    return instruction;
}

/* Gives a result another register, and follows it as far as a careless renamer would. */
static void rename_result(struct machine_instruction *schedule, size_t position, uint8_t to)
{
    uint8_t from = schedule[position].decoded.destination;
    schedule[position].decoded.destination = to;
    while (++position < LENGTH) {
        struct riscv_instruction *decoded = &schedule[position].decoded;
        decoded->source1 = decoded->source1 == from ? to : decoded->source1;
        decoded->source2 = decoded->source2 == from ? to : decoded->source2;
        if (decoded->destination == from) {
            break;
        }
    }
}

static void exchange(struct machine_instruction *left, struct machine_instruction *right)
{
    struct machine_instruction kept = *left;
    *left = *right;
    *right = kept;
}

enum mutation {
    EXCHANGE_NEIGHBOURS,
    EXCHANGE_ANY,
    EXCHANGE_AND_ADJUST,
    RENAME,
    REBASE,
    CHANGE_SOURCE,
    DOUBLE,
    MUTATION_COUNT,
};

static void mutate(struct machine_instruction *schedule, enum mutation mutation, uint64_t *random)
{
    size_t position = random_below(random, LENGTH - 1);
    struct machine_instruction *first = &schedule[position];
    struct machine_instruction *second = first + 1;

    switch (mutation) {
    case EXCHANGE_NEIGHBOURS:
        exchange(first, second);
        break;
    case EXCHANGE_ANY:
        exchange(first, &schedule[(position + 1 + random_below(random, LENGTH - 1)) % LENGTH]);
        break;
    case EXCHANGE_AND_ADJUST:
        if (first->decoded.opcode == RISCV_OP_ADDI) {
            second->decoded.immediate += first->decoded.immediate;
        } else {
            first->decoded.immediate -= second->decoded.immediate;
        }
        exchange(first, second);
        break;
    case RENAME:
        rename_result(schedule, position, random_register(random, POOL + 1));
        break;
    case REBASE:
        second->decoded.source1 = random_register(random, POOL);
        second->decoded.immediate += random_offset(random);
        break;
    case CHANGE_SOURCE:
        second->decoded.source2 = random_register(random, POOL);
        break;
    default:
        *second = *first;
    }
}

struct tally {
    unsigned accepted[MUTATION_COUNT];
    unsigned rejected[MUTATION_COUNT];
};

static void confirm(const struct machine_block *block, const struct machine_instruction *mutant,
                    uint64_t seed, uint64_t *random)
{
    /* A register that the block neither writes nor may borrow can be reserved. */
    register_mask free = block->scratch;
    for (size_t index = 0; index < LENGTH; index++) {
        free |= register_bit(block->instructions[index].decoded.destination);
    }

    for (unsigned run = 0; run < RUNS_PER_MUTANT; run++) {
        uint64_t inputs = random_bits(random);
        struct outcome before = execute(block, block->instructions, inputs);
        struct outcome after = execute(block, mutant, inputs);
        if (!agree(&before, &after, block->live_out | ~free | register_bit(RISCV_SP))) {
            ck_abort_msg("an accepted mutant of block %u behaves differently", (unsigned)seed);
        }
    }
}

static void walk(struct checker *checker, uint64_t seed, struct tally *tally)
{
    uint64_t random = seed;
    struct machine_instruction instructions[LENGTH];
    int32_t depth = 0;
    for (uint32_t index = 0; index < LENGTH; index++) {
        instructions[index] = random_instruction(&random, &depth);
        instructions[index].origin = index;
    }

    struct machine_block block = {instructions, LENGTH, .no_volatile = seed % 4 != 0};
    block.live_out = random_bits(&random);
    block.scratch = random_bits(&random);

    struct machine_instruction schedule[LENGTH];
    memcpy(schedule, instructions, sizeof schedule);
    for (unsigned trial = 0; trial < MUTANTS_PER_BLOCK; trial++) {
        struct machine_instruction mutant[LENGTH];
        enum mutation mutation = trial % MUTATION_COUNT;
        memcpy(mutant, schedule, sizeof mutant);
        mutate(mutant, mutation, &random);

        struct diagnostic why;
        if (check_schedule(checker, &block, mutant, &why) != CHECK_PASSED) {
            tally->rejected[mutation]++;
        } else if (memcmp(mutant, schedule, sizeof mutant) != 0) {
            tally->accepted[mutation]++;
            confirm(&block, mutant, seed, &random);
            memcpy(schedule, mutant, sizeof schedule);
        }
    }
}

START_TEST(every_accepted_mutant_behaves_like_its_block)
{
    struct checker checker = {0};
    struct tally tally = {0};
    for (uint64_t seed = 1; seed <= BLOCKS; seed++) {
        walk(&checker, seed, &tally);
    }
    checker_release(&checker);

    for (unsigned mutation = 0; mutation < DOUBLE; mutation++) {
        ck_assert_uint_gt(tally.accepted[mutation], 20);
        ck_assert_uint_gt(tally.rejected[mutation], 1000);
    }
    ck_assert_uint_eq(tally.accepted[DOUBLE], 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_accepted_mutant_behaves_like_its_block);
}

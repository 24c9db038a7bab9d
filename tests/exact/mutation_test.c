/* The checker of routines on mutants, which concrete execution judges too. */
#include <string.h>

#include "exact/tiny.h"
#include "harness/random.h"
#include "harness/suite.h"
#include "machine/check/allocation.h"

enum {
    ROUTINES = 200,
    MUTANTS_PER_ROUTINE = 120,
    RUNS_PER_MUTANT = 3,
    LOOP_TRIPS = 4,
    MEMORY_WORDS = 8, /* So few that most pointers alias, though not two near offsets from one. */
};

struct machine {
    uint64_t locations[FIRST_SLOT + MOST_SLOTS];
    uint64_t memory[MEMORY_WORDS];
    uint64_t trace; /* A sum over all that operations read, so it ignores their order. */
};

static uint64_t mix(uint64_t hash, uint64_t value)
{
    uint64_t state = hash * UINT64_C(0xd6e8feb86659fd93) ^ value;
    return random_bits(&state);
}

static void step(struct machine *machine, const struct routine *routine,
                 const struct machine_instruction *instruction, uint64_t time)
{
    const struct riscv_instruction *decoded = &instruction->decoded;
    uint64_t *locations = machine->locations;
    if (instruction->flags & MACHINE_COPY) {
        locations[copy_destination(routine, instruction)] =
            locations[copy_source(routine, instruction)];
        return;
    }

    int32_t immediate = decoded->unit == RISCV_UNIT_BRANCH ? 0 : decoded->immediate;
    uint64_t first = locations[decoded->source1] + (uint64_t)immediate;
    uint64_t second = locations[decoded->source2];
    bool commutes = tiny_commutes(decoded->opcode);
    uint64_t result =
        commutes ? mix(min_u64(first, second), max_u64(first, second)) : mix(first, second);
    machine->trace += mix(mix(time, instruction->origin), result);

    uint64_t *word = &machine->memory[first / 8 % MEMORY_WORDS];
    if (decoded->unit == RISCV_UNIT_STORE) {
        *word = second;
    }
    for (register_mask left = instruction_results(instruction); left; left &= left - 1) {
        locations[__builtin_ctzll(left)] = mix(result, (uint64_t)__builtin_ctzll(left));
    }
    locations[decoded->destination] = decoded->unit == RISCV_UNIT_LOAD   ? *word
                                      : decoded->opcode == RISCV_OP_ADDI ? first
                                                                         : result + decoded->opcode;
}

static uint64_t execute(const struct routine *routine, uint64_t seed)
{
    struct machine machine = {0};
    for (unsigned location = 1; location < FIRST_SLOT + routine->slot_count; location++) {
        machine.locations[location] = random_bits(&seed);
    }
    for (unsigned word = 0; word < MEMORY_WORDS; word++) {
        machine.memory[word] = random_bits(&seed);
    }

    uint64_t time = 0;
    for (size_t number = 0; number < routine->block_count; number++) {
        const struct routine_block *block = &routine->blocks[number];
        uint64_t trips = block->successor_count > 1 ? 1 + random_below(&seed, LOOP_TRIPS) : 1;
        for (; trips > 0; trips--, time++) {
            for (size_t index = 0; index < block->count; index++) {
                step(&machine, routine, &block->instructions[index], time);
            }
        }
    }

    for (unsigned word = 0; word < MEMORY_WORDS; word++) {
        machine.trace = mix(machine.trace, machine.memory[word]);
    }
    return machine.trace;
}

static uint8_t random_register(const struct routine *routine, uint64_t *random)
{
    register_mask rest = routine->allocatable;
    for (uint64_t skip = random_below(random, (uint64_t)__builtin_popcountll(rest)); skip--;) {
        rest &= rest - 1;
    }
    return (uint8_t)__builtin_ctzll(rest);
}

static struct machine_instruction random_copy(const struct routine *routine, uint64_t *random)
{
    unsigned ends[2] = {random_register(routine, random), random_register(routine, random)};
    uint64_t slot = random_below(random, routine->slot_count + 1);
    if (slot < routine->slot_count) {
        ends[random_below(random, 2)] = FIRST_SLOT + (unsigned)slot;
    }
    return make_copy(routine, routine->blocks, ends[0], ends[1]);
}

static void change_operands(const struct routine *routine, struct riscv_instruction *decoded,
                            uint64_t *random)
{
    uint8_t *operands[] = {&decoded->destination, &decoded->source1, &decoded->source2};
    uint8_t *operand = operands[random_below(random, COUNT_OF(operands))];
    if (register_bit(*operand) & routine->allocatable) {
        *operand = random_register(routine, random);
    } else if (!decoded->access_bytes && decoded->source2 != RISCV_ZERO) {
        uint8_t first = decoded->source1;
        decoded->source1 = decoded->source2;
        decoded->source2 = first;
    }
}

static void mutate(struct tiny *tiny, uint64_t *random)
{
    size_t number = random_below(random, tiny->routine.block_count);
    size_t *count = &tiny->blocks[number].count;
    size_t index = random_below(random, *count);
    struct machine_instruction *at = &tiny->instructions[number][index];
    struct machine_instruction was = *at;

    uint64_t kind = random_below(random, 6);
    if (kind == 0 && *count < SHORTHAND_MOST) {
        memmove(at + 1, at, ((*count)++ - index) * sizeof *at);
        *at = random_copy(&tiny->routine, random);
    } else if (kind <= 2 && at->flags & MACHINE_COPY && *count > 1) {
        memmove(at, at + 1, (--*count - index) * sizeof *at);
    } else if (kind <= 3 && index > 0) {
        at[0] = at[-1];
        at[-1] = was;
    } else if (!(at->flags & MACHINE_OPAQUE)) {
        change_operands(&tiny->routine, &at->decoded, random);
    }
}

/* Each routine takes a random walk, of the steps that the checker accepts. */
START_TEST(an_accepted_mutant_behaves_like_its_routine)
{
    uint64_t random = test_seed();
    unsigned accepted = 0;
    unsigned wrong = 0;
    for (unsigned number = 0; number < ROUTINES; number++) {
        struct tiny original;
        struct tiny current;
        tiny_draw(&original, random_bits(&random));
        tiny_copy(&current, &original);

        for (unsigned attempt = 0; attempt < MUTANTS_PER_ROUTINE; attempt++) {
            struct tiny mutant;
            tiny_copy(&mutant, &current);
            mutate(&mutant, &random);
            bool agrees = true;
            for (unsigned run = 0; run < RUNS_PER_MUTANT; run++) {
                uint64_t seed = random_bits(&random);
                agrees &= execute(&original.routine, seed) == execute(&mutant.routine, seed);
            }
            wrong += !agrees;

            struct diagnostic why;
            if (check_routine(&original.routine, &mutant.routine, &why) != CHECK_PASSED) {
                continue;
            }
            if (!agrees) {
                tiny_print(&original.routine);
                tiny_print(&mutant.routine);
                ck_abort_msg("a wrong mutant passed");
            }
            accepted++;
            tiny_copy(&current, &mutant);
        }
    }
    ck_assert_uint_gt(accepted, ROUTINES * MUTANTS_PER_ROUTINE / 5);
    ck_assert_uint_gt(wrong, ROUTINES * MUTANTS_PER_ROUTINE / 5);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_accepted_mutant_behaves_like_its_routine);
}

/*
 * The planner against an interpreter. Each seed makes a block of loads, stores and arithmetic on
 * pointers that overlap, which must leave the same memory before and after its plan is applied.
 */
#include <stdio.h>
#include <stdlib.h>

#include "harness/random.h"
#include "ir/walk.h"
#include "outcome.h"
#include "support/map.h"

enum {
    SEEDS = 300,
    STATEMENTS = 40,
    WORDS = 8, /* That each pointer reaches. */
    MEMORY_WORDS = 4 * WORDS,
    LAYOUTS = 2 * WORDS + 1
};

/* Statement N defines %vN from recent values. %p and %q may overlap; %r is apart from both. */
static LLVMModuleRef make_block(uint64_t state)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    fprintf(out, "define void @f(ptr %%p, ptr %%q, ptr noalias %%r) { %%v0 = add i64 0, 1\n");
    for (unsigned next = 1; next <= STATEMENTS; next++) {
        unsigned one = next - 1 - random_choice(&state, min_u64(next, 3));
        unsigned other = random_choice(&state, next);
        unsigned kind = random_choice(&state, 10);
        fprintf(out, "%%i%u = and i64 %%v%u, %d\n", next, one, WORDS - 1);
        fprintf(out, "%%a%u = getelementptr i64, ptr %%%c, i64 ", next,
                "ppqrr"[random_choice(&state, 5)]);
        fprintf(out, kind == 0 ? "%%i%u\n" : "%u\n",
                kind == 0 ? next : random_choice(&state, WORDS));
        if (kind < 5) {
            fprintf(out, "%%v%u = load i64, ptr %%a%u\n", next, next);
            continue;
        }
        fprintf(out, "%%v%u = add i64 %%v%u, %%v%u\n", next, one, other);
        if (kind < 9) {
            fprintf(out, "store i64 %%v%u, ptr %%a%u\n", next, next);
        }
    }
    fprintf(out, "ret void }");
    fclose(out);

    LLVMModuleRef module = ir_parse(text);
    free(text);
    return module;
}

/* Pointers are byte offsets into `memory`. */
struct machine {
    struct arena arena;
    struct map values;
    uint64_t memory[MEMORY_WORDS];
};

static void define(struct machine *machine, LLVMValueRef value, uint64_t number)
{
    uint64_t *cell = ARENA_NEW(&machine->arena, uint64_t, 1);
    *cell = number;
    map_put(&machine->arena, &machine->values, pointer_key(value), cell);
}

static uint64_t operand(const struct machine *machine, LLVMValueRef user, unsigned index)
{
    LLVMValueRef value = LLVMGetOperand(user, index);
    return LLVMIsAConstantInt(value)
               ? LLVMConstIntGetZExtValue(value)
               : *(const uint64_t *)map_find(&machine->values, pointer_key(value));
}

static uint64_t execute(struct machine *machine, LLVMValueRef instruction)
{
    uint64_t first = operand(machine, instruction, 0);
    if (LLVMIsALoadInst(instruction)) {
        return machine->memory[first / 8];
    }

    uint64_t second = operand(machine, instruction, 1);
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMStore:
        return machine->memory[second / 8] = first;
    case LLVMGetElementPtr:
        return first + second * (LLVMGetIntTypeWidth(LLVMGetGEPSourceElementType(instruction)) / 8);
    case LLVMAnd:
        return first & second;
    default:
        return first + second;
    }
}

/* %q starts `layout` words into memory, so before, on or after %p. */
static void run(LLVMValueRef function, unsigned layout, uint64_t *memory)
{
    struct machine machine = {0};
    uint64_t state = layout;
    for (unsigned word = 0; word < MEMORY_WORDS; word++) {
        machine.memory[word] = random_choice(&state, INT32_MAX);
    }
    const uint64_t starts[] = {WORDS, layout, MEMORY_WORDS - WORDS};
    for (unsigned index = 0; index < COUNT_OF(starts); index++) {
        define(&machine, LLVMGetParam(function, index), 8 * starts[index]);
    }

    FOR_EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(function)) {
        if (!LLVMIsAReturnInst(instruction)) {
            define(&machine, instruction, execute(&machine, instruction));
        }
    }
    memcpy(memory, machine.memory, sizeof machine.memory);
    arena_release(&machine.arena);
}

struct totals {
    size_t planned;
    size_t made;
    size_t sunk;
};

static void count_pairs(caif_plan *plan, size_t *pairs, size_t *sunk)
{
    for (size_t index = 0; index < caif_plan_count(plan); index++) {
        caif_step step = {.size = sizeof step};
        ck_assert_int_eq(caif_plan_get_step(plan, index, &step), CAIF_OK);
        *pairs += step.action != CAIF_ACTION_LEAVE;
        *sunk += step.action != CAIF_ACTION_LEAVE && step.sinks;
    }
}

static void try_seed(unsigned seed, const caif_options *options, struct totals *totals)
{
    LLVMModuleRef module = make_block(seed);
    LLVMValueRef function = ir_find(module, "f");
    uint64_t before[LAYOUTS][MEMORY_WORDS];
    uint64_t after[LAYOUTS][MEMORY_WORDS];
    for (unsigned layout = 0; layout < LAYOUTS; layout++) {
        run(function, layout, before[layout]);
    }

    caif_plan *plan;
    ck_assert_int_eq(caif_plan_create(module, options, &plan), CAIF_OK);
    ck_assert_int_eq(caif_plan_build(plan, function), CAIF_OK);
    count_pairs(plan, &totals->planned, &(size_t){0});
    ck_assert_int_eq(caif_plan_apply(plan), CAIF_OK);
    count_pairs(plan, &totals->made, &totals->sunk);
    ir_verify(module);

    for (unsigned layout = 0; layout < LAYOUTS; layout++) {
        run(function, layout, after[layout]);
    }
    ck_assert_msg(memcmp(before, after, sizeof before) == 0, "seed %u changes memory", seed);
    caif_plan_destroy(plan);
    ir_dispose(module);
}

static struct totals try_seeds(const char *switched_off)
{
    caif_options *options = options_with(switched_off, "off");
    ck_assert_int_eq(caif_options_set(options, "pack", "off"), CAIF_OK);
    struct totals totals = {0};
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        try_seed(seed, options, &totals);
    }
    caif_options_destroy(options);
    ck_assert_uint_eq(totals.made, totals.planned);
    return totals;
}

START_TEST(every_planned_move_is_made_and_keeps_the_result_and_each_means_adds_pairs)
{
    struct totals all = try_seeds(NULL);
    struct totals unsunk = try_seeds("sink");
    ck_assert_uint_gt(all.sunk, 0);
    ck_assert_uint_eq(unsunk.sunk, 0);
    ck_assert_uint_gt(all.made, unsunk.made);
    ck_assert_uint_gt(all.made, try_seeds("matching").made);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests,
                   every_planned_move_is_made_and_keeps_the_result_and_each_means_adds_pairs);
}

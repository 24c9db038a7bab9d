#include "ise/suggest/code.h"

#include <stdlib.h>

#include "rules/opcode_set.h"

enum {
    PAIR_REACH = 8,     /* How far apart the halves of a scheduled pair may be. */
    READER_REACH = 12,  /* A result that nothing reads within this is in no hurry. */
    COUNT_TOLERANCE = 8 /* Counts in a run differ by an eighth at most, as under sampling. */
};

int executed_by_address(const void *left, const void *right)
{
    uint64_t left_address = ((const struct executed *)left)->address;
    uint64_t right_address = ((const struct executed *)right)->address;
    return (left_address > right_address) - (left_address < right_address);
}

static bool is_among(const struct executed *site, unsigned units)
{
    return units >> site->instruction.unit & 1;
}

static const struct executed *find_at(struct executed_program program, uint64_t address)
{
    struct executed key = {.address = address};
    return bsearch(&key, program.instructions, program.count, sizeof key, executed_by_address);
}

/* Follows every executed path from `site`, except through indirect jumps. */
static bool is_read_after(struct executed_program program, const struct executed *site,
                          unsigned number, unsigned reach)
{
    const struct executed *successors[2] = {NULL, NULL};
    if (!is_among(site, UNITS_CONTROL) || site->instruction.unit == RISCV_UNIT_BRANCH) {
        successors[0] = find_at(program, site->address + site->instruction.length_bytes);
    }
    if (is_among(site, 1U << RISCV_UNIT_BRANCH | 1U << RISCV_UNIT_JUMP)) {
        successors[1] = find_at(program, site->address + (uint64_t)site->instruction.immediate);
    }

    for (size_t way = 0; reach > 0 && way < COUNT_OF(successors); way++) {
        const struct executed *next = successors[way];
        if (next && (instruction_reads(&next->instruction, number) ||
                     (next->instruction.destination != number &&
                      is_read_after(program, next, number, reach - 1)))) {
            return true;
        }
    }
    return false;
}

static bool is_result_needed(struct executed_program program, const struct executed *head,
                             const struct executed *tail)
{
    unsigned result = head->instruction.destination;
    for (const struct executed *between = head + 1; between < tail; between++) {
        if (instruction_reads(&between->instruction, result)) {
            return true;
        }
    }
    return result != RISCV_DISCARD && result != tail->instruction.destination &&
           is_read_after(program, tail, result, READER_REACH);
}

/* No register is renamed, and no access passes a store. */
static bool may_swap(const struct executed *earlier, const struct executed *later)
{
    const struct riscv_instruction *first = &earlier->instruction;
    const struct riscv_instruction *second = &later->instruction;
    bool meet_in_memory = is_among(earlier, UNITS_ACCESS) && is_among(later, UNITS_ACCESS) &&
                          (is_among(earlier, UNITS_STORE) || is_among(later, UNITS_STORE));
    return !meet_in_memory && !is_among(later, UNITS_CONTROL) &&
           !instruction_reads(second, first->destination) &&
           !instruction_reads(first, second->destination) &&
           (first->destination != second->destination || first->destination == RISCV_DISCARD);
}

/* Whether the head can sink to the tail, or the tail rise to the head. */
static bool can_meet(const struct executed *head, const struct executed *tail)
{
    bool can_sink = true;
    bool can_rise = true;
    for (const struct executed *between = head + 1; between < tail; between++) {
        can_sink &= may_swap(head, between);
        can_rise &= may_swap(between, tail);
    }
    return can_sink || can_rise;
}

/* A scheduler seeks only a result and its reader, or two accesses through one base. */
static bool are_related(const struct executed *head, const struct executed *tail)
{
    return instruction_reads(&tail->instruction, head->instruction.destination) ||
           (is_among(head, UNITS_ACCESS) && is_among(tail, UNITS_ACCESS) &&
            head->instruction.source1 == tail->instruction.source1);
}

static void add_run(struct executed_code *code, struct arena *arena,
                    struct executed_program program, struct straight_run run)
{
    run.first_opportunity = code->opportunities.count;
    for (size_t distance = 1; distance <= PAIR_REACH; distance++) {
        for (size_t index = 0; index + distance < run.length; index++) {
            const struct executed *head = run.first + index;
            const struct executed *tail = head + distance;
            if (distance == 1 || (are_related(head, tail) && can_meet(head, tail))) {
                struct opportunity pair = {head, tail, code->runs.count,
                                           is_result_needed(program, head, tail)};
                (void)VECTOR_PUSH(arena, &code->opportunities, pair);
            }
        }
    }

    run.opportunity_count = code->opportunities.count - run.first_opportunity;
    code->longest_run = max_u64(code->longest_run, run.length);
    (void)VECTOR_PUSH(arena, &code->runs, run);
}

/* A profile shows no labels, but a join shows in the counts. */
static bool continues_run(const struct executed *site)
{
    const struct executed *previous = site - 1;
    uint64_t fewer = min_u64(site->executions, previous->executions);
    return previous->address + previous->instruction.length_bytes == site->address &&
           !is_among(previous, UNITS_CONTROL | UNITS_BARRIER) && !is_among(site, UNITS_BARRIER) &&
           max_u64(site->executions, previous->executions) - fewer <= fewer / COUNT_TOLERANCE;
}

void executed_code_add(struct executed_code *code, struct arena *arena,
                       struct executed_program program)
{
    const struct executed *end = program.instructions + program.count;
    double total = 0;
    for (const struct executed *site = program.instructions; site < end; site++) {
        total += (double)site->executions;
    }

    for (const struct executed *first = program.instructions; first < end;) {
        struct straight_run run = {.first = first, .length = 1, .program = code->program_count};
        uint64_t executions = first->executions;
        for (; first + run.length < end && continues_run(first + run.length); run.length++) {
            executions = min_u64(executions, first[run.length].executions);
        }
        run.weight = (double)executions / total;
        add_run(code, arena, program, run);
        first += run.length;
    }
    code->program_count++;
}

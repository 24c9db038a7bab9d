/*
 * The rules are not translated but tried: on stand-in registers, once for each answer to the two
 * questions that an allocation decides. A clause that asks anything else of the registers is taken
 * to hold, which makes its pairing inexact.
 */
#include "exact/pairing.h"

#include "machine/schedule/region.h"
#include "rules/opcode_set.h"
#include "support/vector.h"

/* A trial is a mask of these. */
enum {
    TRIAL_SAME_DESTINATION = 1 << 0,
    TRIAL_SWAPPED = 1 << 1,
    TRIAL_COUNT = 4,
};

enum stand_in {
    FIRST_DESTINATION = RISCV_T0,
    OTHER_DESTINATION,
    ANY_SOURCE,
};

/* Each conjunction of conditions, with the set of trials that meet it. The widest come first. */
static const struct {
    uint8_t conditions;
    uint8_t trials;
} conjunctions[] = {
    {0, 0xf},
    {PAIR_OTHER_DESTINATION, 0x5},
    {PAIR_SAME_DESTINATION, 0xa},
    {PAIR_UNSWAPPED, 0x3},
    {PAIR_SWAPPED, 0xc},
    {PAIR_OTHER_DESTINATION | PAIR_UNSWAPPED, 0x1},
    {PAIR_SAME_DESTINATION | PAIR_UNSWAPPED, 0x2},
    {PAIR_OTHER_DESTINATION | PAIR_SWAPPED, 0x4},
    {PAIR_SAME_DESTINATION | PAIR_SWAPPED, 0x8},
};

struct neighbours {
    const struct machine_instruction *first;
    const struct machine_instruction *second;
    unsigned fed_sources;
};

/* The different results of the trials, each with the set of those that gave it. */
struct outcomes {
    struct pairing pairings[PAIRING_LIMIT];
    uint8_t trials[PAIRING_LIMIT];
    unsigned count;
};

static bool names_register(const struct rule_term *term)
{
    return term->kind <= TERM_RS3 || term->kind == TERM_REGISTER;
}

static bool compares_first_result(const struct rule_term *one, const struct rule_term *other)
{
    return one->kind == TERM_RD && one->half == HALF_FIRST && other->kind <= TERM_RS3 &&
           other->half == HALF_SECOND;
}

/* Whether the stand-ins tell what any registers would. */
static bool trials_decide(const struct condition *clause)
{
    for (const struct condition *part = clause; part < clause + clause->size; part++) {
        if (condition_is_comparison(part) && names_register(&part->left) &&
            !compares_first_result(&part->left, &part->right) &&
            !compares_first_result(&part->right, &part->left)) {
            return false;
        }
    }
    return true;
}

static void replace(uint8_t *number, enum stand_in stand_in)
{
    if (register_bit(*number)) {
        *number = (uint8_t)((*number & RISCV_FIRST_FLOAT) + stand_in);
    }
}

static struct riscv_instruction with_stand_ins(struct riscv_instruction instruction,
                                               enum stand_in destination, unsigned fed_sources)
{
    replace(&instruction.destination, destination);
    replace(&instruction.source1, fed_sources & 1 ? FIRST_DESTINATION : ANY_SOURCE);
    replace(&instruction.source2, fed_sources & 2 ? FIRST_DESTINATION : ANY_SOURCE);
    replace(&instruction.source3, fed_sources & 4 ? FIRST_DESTINATION : ANY_SOURCE);
    return instruction;
}

static struct riscv_instruction second_in_trial(const struct neighbours *pair, unsigned trial)
{
    enum stand_in destination =
        trial & TRIAL_SAME_DESTINATION ? FIRST_DESTINATION : OTHER_DESTINATION;
    struct riscv_instruction second =
        with_stand_ins(pair->second->decoded, destination, pair->fed_sources);

    if (trial & TRIAL_SWAPPED && opcode_commutes(second.opcode)) {
        swap_sources(&second);
    }
    return second;
}

static void record_outcome(struct outcomes *outcomes, struct pairing pairing, unsigned trial)
{
    unsigned index = 0;
    for (; index < outcomes->count; index++) {
        const struct pairing *known = &outcomes->pairings[index];
        if (same_execution(known->execution, pairing.execution) &&
            known->is_exact == pairing.is_exact) {
            break;
        }
    }

    if (index == outcomes->count) {
        outcomes->pairings[outcomes->count] = pairing;
        outcomes->trials[outcomes->count++] = 0;
    }
    outcomes->trials[index] |= (uint8_t)(1U << trial);
}

static void run_trial(const struct rule_set *rules, const struct neighbours *pair, unsigned trial,
                      struct outcomes *outcomes)
{
    struct riscv_instruction first = with_stand_ins(pair->first->decoded, FIRST_DESTINATION, 0);
    struct riscv_instruction second = second_in_trial(pair, trial);
    unsigned unknown = unknown_immediates(pair->first, pair->second);
    bool follows_doubt = false; /* An earlier rule may match, and would win. */

    for (uint64_t left = rules_candidates(rules, first.opcode, second.opcode); left;
         left &= left - 1) {
        const struct rule *rule = &rules->rules[__builtin_ctzll(left)];
        bool may_hold = true;
        bool is_decided = true;
        FOR_EACH_CLAUSE (clause, rules, rule) {
            bool decides = trials_decide(clause);
            may_hold &= !decides || rule_clause_holds(clause, &first, &second, unknown);
            is_decided &= decides;
        }
        if (!may_hold) {
            continue;
        }

        struct pairing pairing = {
            .execution = pair_execution(rule, &first, &second, pair->fed_sources),
            .conditions = rule->is_memory_pair ? PAIR_SAME_BASE : 0,
            .is_exact = is_decided && !follows_doubt,
        };
        record_outcome(outcomes, pairing, trial);
        if (is_decided) {
            return;
        }
        follows_doubt = true;
    }
}

/* Covers a set of trials with conjunctions, and returns how many it took. */
static unsigned state_conditions(struct pairing pairing, unsigned trials, struct pairing *pairings)
{
    unsigned count = 0;
    unsigned uncovered = trials;
    for (size_t index = 0; index < COUNT_OF(conjunctions); index++) {
        unsigned covered = conjunctions[index].trials;
        if (!(covered & ~trials) && covered & uncovered) {
            uncovered &= ~covered;
            pairings[count] = pairing;
            pairings[count++].conditions |= conjunctions[index].conditions;
        }
    }
    return count;
}

static bool has_rule(const struct rule_set *rules, const struct machine_instruction *first,
                     const struct machine_instruction *second)
{
    return !((first->flags | second->flags) & MACHINE_OPAQUE) &&
           rules_candidates(rules, first->decoded.opcode, second->decoded.opcode);
}

unsigned list_pairings(const struct rule_set *rules, const struct machine_instruction *first,
                       const struct machine_instruction *second, unsigned fed_sources,
                       struct pairing pairings[PAIRING_LIMIT])
{
    if (!has_rule(rules, first, second)) {
        return 0;
    }

    struct outcomes outcomes;
    outcomes.count = 0;
    for (unsigned trial = 0; trial < TRIAL_COUNT; trial++) {
        run_trial(rules, &(struct neighbours){first, second, fed_sources}, trial, &outcomes);
    }

    unsigned count = 0;
    for (unsigned index = 0; index < outcomes.count; index++) {
        count +=
            state_conditions(outcomes.pairings[index], outcomes.trials[index], &pairings[count]);
    }
    return count;
}

/* Candidates. */

static bool may_be_one_value(const uint32_t *entry_classes, local_value one, local_value other)
{
    return one == other || (entry_classes && one < FIRST_RESULT && other < FIRST_RESULT &&
                            entry_classes[one] == entry_classes[other]);
}

static bool is_plausible(const struct rule_set *rules, const struct precedence *precedence,
                         const uint32_t *entry_classes, uint32_t first, uint32_t second)
{
    const struct machine_instruction *one = &precedence->block->instructions[first];
    const struct machine_instruction *other = &precedence->block->instructions[second];
    if ((one->flags | other->flags) & MACHINE_COPY || !has_rule(rules, one, other)) {
        return false;
    }
    if (is_access(&one->decoded) && is_access(&other->decoded) &&
        !may_be_one_value(entry_classes, precedence->dependents[first].sources[BASE_SOURCE],
                          precedence->dependents[second].sources[BASE_SOURCE])) {
        return false;
    }
    return may_be_neighbours(precedence, first, second);
}

unsigned sources_fed_by(const struct precedence *precedence, uint32_t first, uint32_t second)
{
    unsigned fed = 0;
    for (unsigned source = 0; source < SOURCE_COUNT; source++) {
        bool is_fed = producer_of(precedence->dependents[second].sources[source]) == first;
        fed |= (unsigned)is_fed << source;
    }
    return fed;
}

bool find_pair_candidates(struct arena *arena, const struct rule_set *rules,
                          const struct precedence *precedence, const uint32_t *entry_classes,
                          struct candidates *candidates)
{
    const struct routine_block *block = precedence->block;
    VECTOR(struct candidate) found = {0};
    struct pairing pairings[PAIRING_LIMIT];

    for (uint32_t first = 0; first < block->count; first++) {
        for (uint32_t second = 0; second < block->count; second++) {
            if (!is_plausible(rules, precedence, entry_classes, first, second)) {
                continue;
            }

            unsigned count =
                list_pairings(rules, &block->instructions[first], &block->instructions[second],
                              sources_fed_by(precedence, first, second), pairings);
            for (unsigned way = 0; way < count; way++) {
                (void)VECTOR_PUSH(arena, &found, (struct candidate){first, second, pairings[way]});
            }
        }
    }

    *candidates = (struct candidates){found.items, found.count};
    return !arena->exhausted;
}

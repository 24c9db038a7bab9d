/*
 * Fusion rules: which two neighbouring instructions a core fuses. docs/rules.md has the language.
 *
 * A set is plain data of a fixed size, with no pointers: assignment copies it, and nothing frees
 * it. Only rule_set_enable() changes a loaded set. A zeroed set fuses nothing.
 *
 * Whatever a rule says, these hold of every match:
 * - Neither instruction is an atomic or system one, and the first is no branch or jump.
 * - If both access memory, the rule is a memory pair: two loads or two stores through one base
 *   register, which the first does not overwrite. Any other rule is an idiom.
 * - An idiom never starts with a store, nor joins a load to a branch or a jump.
 */
#ifndef RULES_RULES_H
#define RULES_RULES_H

#include "riscv/instruction.h"
#include "rules/condition.h"
#include "support/diagnostic.h"

enum {
    RULE_LANGUAGE_VERSION = 1,
    RULE_NONE = -1,
    RULE_LIMIT = 64, /* A mask of rules is one word. */
    RULE_NAME_BYTES = 48,
    RULE_DESCRIPTION_BYTES = 128,
    RULE_CONDITIONS_PER_RULE = 64,
    RULE_CONDITION_LIMIT = 512,
    RULE_TEXT_LIMIT_BYTES = 1024 * 1024, /* Room for the canonical form of any set. */
    RULE_LATENCY_LIMIT = 100,
    RULE_DEFAULT_UNIT = RISCV_UNIT_COUNT,
    RULE_ANY_SPAN = 1 << 16, /* More than two offsets can be apart. */
};

struct rule {
    char name[RULE_NAME_BYTES];         /* Letters, digits, '-', '_' and '.'. */
    char llvm_feature[RULE_NAME_BYTES]; /* The subtarget feature that matches it, or empty. */
    struct opcode_set first;
    struct opcode_set second;
    uint16_t first_condition; /* Its conditions, all of which must hold, are a run of the set's. */
    uint16_t condition_count;
    uint8_t unit;           /* An enum riscv_unit, or RULE_DEFAULT_UNIT: see rule_unit(). */
    uint8_t latency_cycles; /* 0: the sum of the parts' if one feeds the other, else the longer. */

    /* The rest follows from the above. */
    bool is_memory_pair;
    bool is_dependent;   /* The second must read the first's result. */
    bool overwrites;     /* The second must write the first's destination. */
    uint8_t read_ports;  /* The most registers that the fused operation reads... */
    uint8_t write_ports; /* ...and writes. */

    /* What a memory pair needs at least; with `is_simple`, all that it needs. */
    bool is_simple;
    bool needs_contiguous;
    bool needs_ascending;
    int32_t span_bytes; /* Or RULE_ANY_SPAN. */
};

struct rule_set {
    /* By opcode, the enabled rules that take it as their first, and as their second. */
    uint64_t as_first[RISCV_OPCODE_COUNT];
    uint64_t as_second[RISCV_OPCODE_COUNT];
    uint64_t enabled;
    uint64_t memory_pairs; /* The enabled ones. */
    uint64_t idioms;       /* Likewise. */

    char name[RULE_NAME_BYTES];
    char description[RULE_DESCRIPTION_BYTES];
    size_t count;
    size_t condition_count;
    struct rule rules[RULE_LIMIT];
    struct condition conditions[RULE_CONDITION_LIMIT];
};

static inline const struct opcode_set *rule_opcodes(const struct rule *rule, enum rule_half half)
{
    return half == HALF_FIRST ? &rule->first : &rule->second;
}

/* Visits a rule's outermost conditions. */
#define FOR_EACH_CLAUSE(name, set, rule)                                   \
    FOR_EACH_CONDITION (name, &(set)->conditions[(rule)->first_condition], \
                        &(set)->conditions[(rule)->first_condition + (rule)->condition_count])

/* Loading. A failure leaves the set as it was. */

enum rule_status {
    RULES_OK,
    RULES_INVALID, /* An unknown name, an unreadable file, or a mistake in the text. */
    RULES_OUT_OF_MEMORY,
};

enum {
    SHIPPED_SET_DEFAULT = 1, /* cons-sbr64 */
    SHIPPED_SET_COUNT = 15,
};

/* The names of the shipped sets, then NULL. */
extern const char *const shipped_set_names[SHIPPED_SET_COUNT + 1];

/* Cannot fail. */
void rule_set_load_shipped(struct rule_set *set, int index);

/* A shipped set's position among those names, or RULE_NONE. */
int shipped_set_find(const char *name);

/* `source` is a shipped set's name, a file (its last set), or FILE:SET. Only a file allocates. */
enum rule_status rule_set_load(struct rule_set *set, const char *source, struct diagnostic *error);

/* Reads the set called `wanted`, or for NULL the last. Messages call the text `file_name`. */
bool rule_set_parse(struct rule_set *set, const char *text, size_t text_bytes,
                    const char *file_name, const char *wanted, struct diagnostic *error);

/* A rule's index; or RULE_NONE, with a suggestion in `error` unless that is NULL. */
int rule_set_find(const struct rule_set *set, const char *name, struct diagnostic *error);

/* Also brings the tables up to date with the rule. */
void rule_set_enable(struct rule_set *set, int index, bool enabled);

static inline bool rule_is_enabled(const struct rule_set *set, int index)
{
    return set->enabled >> index & 1;
}

/* Writes a file in canonical form that reads back as the same set. It behaves as snprintf does. */
size_t rule_set_show(const struct rule_set *set, char *text, size_t text_bytes);

/* Matching. It reads every field of an instruction but `encoding` and `length_bytes`. */

/* The mask of the enabled rules that two opcodes might match. */
static inline uint64_t rules_candidates(const struct rule_set *set, unsigned first, unsigned second)
{
    return set->as_first[first] & set->as_second[second];
}

/* A condition on an unknown immediate, or on an absent field, is neither true nor false. */
bool condition_is_certainly(const struct condition *condition, bool wanted,
                            const struct riscv_instruction *first,
                            const struct riscv_instruction *second, unsigned unknown);

/* The first of `candidates` whose conditions hold. `unknown` is a mask of enum unknown. */
int rules_match_among(const struct rule_set *set, uint64_t candidates,
                      const struct riscv_instruction *first, const struct riscv_instruction *second,
                      unsigned unknown);

/* Whether one of a rule's outermost conditions holds. */
bool rule_clause_holds(const struct condition *clause, const struct riscv_instruction *first,
                       const struct riscv_instruction *second, unsigned unknown);

/* For assembly. A condition on an unknown immediate does not hold, negated or not. */
static inline int rules_match_symbolic(const struct rule_set *set,
                                       const struct riscv_instruction *first,
                                       const struct riscv_instruction *second, unsigned unknown)
{
    uint64_t candidates = rules_candidates(set, first->opcode, second->opcode);
    return candidates ? rules_match_among(set, candidates, first, second, unknown) : RULE_NONE;
}

/* The index of the first enabled rule that fuses two neighbours, or RULE_NONE. */
static inline int rules_match(const struct rule_set *set, const struct riscv_instruction *first,
                              const struct riscv_instruction *second)
{
    return rules_match_symbolic(set, first, second, 0);
}

/* Whether the offsets of two accesses through one base are as a memory pair needs at least. */
static inline bool rule_admits_offsets(const struct rule *rule,
                                       const struct riscv_instruction *head,
                                       const struct riscv_instruction *tail)
{
    return accesses_span_bytes(head, tail) <= rule->span_bytes &&
           (!rule->needs_contiguous || accesses_are_contiguous(head, tail)) &&
           (!rule->needs_ascending || head->immediate < tail->immediate);
}

/* rules_match(), quicker, for two loads or two stores that are known to name one base register. */
static inline int rules_match_same_base(const struct rule_set *set,
                                        const struct riscv_instruction *head,
                                        const struct riscv_instruction *tail)
{
    uint64_t candidates = rules_candidates(set, head->opcode, tail->opcode) & set->memory_pairs;
    if (head->destination == tail->source1) {
        return RULE_NONE;
    }

    for (; candidates; candidates &= candidates - 1) {
        int index = __builtin_ctzll(candidates);
        const struct rule *rule = &set->rules[index];
        if (rule_admits_offsets(rule, head, tail)) {
            return rule->is_simple ? index : rules_match_among(set, candidates, head, tail, 0);
        }
    }
    return RULE_NONE;
}

/*
 * The unit of a fused pair: that of its access, branch or jump if it has one; else the rule's; else
 * that of the part that is not a plain ALU operation, the second for choice.
 */
enum riscv_unit rule_unit(const struct rule *rule, const struct riscv_instruction *first,
                          const struct riscv_instruction *second);

#endif

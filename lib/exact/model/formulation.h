/*
 * The model's parameters and variables for one stretch, under the names that Unison gives them.
 *
 *   V1 reg         temporary.reg       C1       no overlap        overlap.c
 *   V2 ins         form.is_chosen      C2       pre-assignment    allocation.c
 *   V3 temp        choice.is_chosen    C3       classes           allocation.c, forms.c
 *   V4 live        as V5               C4, C5   activation        order.c, allocation.c
 *   V5 active      operation.active    C6       congruence        congruences.c
 *   V6 issue       operation.issue     C7, C8   latency, units    timing.c
 *   V7 start, end  precedes()          C9, C10  live ranges       overlap.c
 *
 * Unison's targets issue bundles, and measure live ranges in cycles. Here the result is a text, in
 * which neighbours fuse, so live ranges are measured in its order (order.c), and cycles follow it.
 *
 * Each variable's guess is what the input does.
 */
#ifndef EXACT_MODEL_FORMULATION_H
#define EXACT_MODEL_FORMULATION_H

#include "exact/model/model.h"
#include "exact/model/place.h"
#include "exact/sat/counting.h"
#include "support/vector.h"

/* The delimiters of a stretch, which stand where the index of an operation may. */
#define ENTRY (UINT32_MAX - 1)
#define EXIT UINT32_MAX

enum {
    HALFWORD_BYTES = 2,
    SINGLE_BYTES = 4,
};

/* The register fields of an instruction, numbered as enum term_kind numbers them. */
enum field {
    FIELD_RESULT,
    FIELD_SOURCE1,
    FIELD_SOURCE2,
    FIELD_SOURCE3,
    FIELD_COUNT,
};

/* What a temporary and all its copies hold. */
struct value {
    VECTOR(struct temporary *) temporaries; /* In the input's order. */
    struct locations homes;                 /* Where a copy may put it. */
    struct locations fixed_uses;            /* Where pre-assigned operands want it. */
    bool is_named;                          /* By a verbatim instruction. */
    bool is_touched;                        /* By any other. */
    bool is_kept;                           /* No spare copy may carry it. */
    bool is_single;                         /* It may be in a slot of four bytes. */
    bool has_free_exit;                     /* It leaves through a port that is not fixed. */
    bool has_useless_copy;                  /* In the input, which must remain a solution. */
};

/* A temporary that an operand may use. */
struct choice {
    struct temporary *temporary;
    struct operand *operand;
    sat_literal is_chosen; /* V3 */
};

struct temporary {
    struct value *value; /* NULL for the result of a spare copy, which may carry any. */
    uint32_t definer;
    uint32_t input_location;
    uint32_t congruence; /* Of an entry; otherwise FIXED_PORT. */
    bool is_preassigned;
    bool is_used; /* In the input. */

    struct place reg; /* V1. It is nowhere unless the temporary is live (V4). */
    VECTOR(struct choice) uses;
};

struct operand {
    struct temporary *input; /* The one that the input uses; NULL in a spare copy. */
    uint32_t user;
    uint32_t congruence; /* Of an exit; otherwise FIXED_PORT. */
    bool is_preassigned;

    struct place reg; /* reg[temp(p)] */
    VECTOR(struct choice) choices;
};

/* An instruction that can implement an operation. */
struct form {
    struct machine_instruction instruction;
    const struct temporary *result;             /* Each is NULL where `instruction` has the say. */
    const struct operand *sources[FIELD_COUNT]; /* From FIELD_SOURCE1 on. */
    sat_literal is_chosen;                      /* V2 */
};

/* One way to execute. */
struct mode {
    struct execution execution;
    VECTOR(sat_literal) reasons;
    sat_literal holds; /* Any of the reasons does. */
};

typedef VECTOR(struct mode) mode_list;

/* An operation that may be the second half of another's pair. */
struct partner {
    uint32_t second;
    mode_list modes;        /* If the two were neighbours. */
    sat_literal is_offered; /* They are, and a rule matches. */
    sat_literal is_fused;
};

struct operation {
    const struct machine_instruction *input; /* NULL for a spare copy. */
    bool is_copy;
    bool is_verbatim;
    struct operand *operands;
    size_t operand_count;
    struct temporary *results;
    size_t result_count;

    sat_literal active;   /* V5 */
    sat_literal *carries; /* Of a spare copy, by value. */
    VECTOR(struct form) forms;

    VECTOR(struct partner) partners;
    VECTOR(sat_literal) pairs; /* Each `is_fused` that it is half of. */
    VECTOR(sat_literal) pairs_as_second;
    sat_literal is_second;
    mode_list modes; /* Alone or as half of a pair. */

    struct sat_integer issue; /* V6 */
};

struct formulation {
    struct sat *sat;
    struct arena *arena;
    const struct problem *problem;
    const struct stretch *stretch;
    const struct place *congruences; /* The problem's. */
    register_mask offered;           /* The allocatable registers, or a frugal choice of them. */
    struct block_cost input_cost;
    const struct issue *input_issues;

    struct operation *operations; /* The input's, in its order, and then the spare copies. */
    uint32_t operation_count;
    struct value *values;
    size_t value_count;
    struct temporary *temporaries; /* In the order of their definers, entries first. */
    size_t temporary_count;
    struct operand *operands;
    size_t operand_count;

    struct locations occupied; /* By one value each, from the entry to the exit. */
    sat_literal *order;        /* For precedes(). */
};

/* program.c: finds the operations, values, temporaries and operands. False when out of memory. */
bool formulate_program(struct formulation *model);

/* It enters at one location, and no copy can take it anywhere else. */
static inline bool stays_put(const struct formulation *model, const struct value *value)
{
    return value->temporaries.count == 1 && value->temporaries.items[0]->definer == ENTRY &&
           (value->is_kept || model->stretch->spare_copies == 0);
}

unsigned register_in_field(const struct riscv_instruction *instruction, enum field field);
void set_register_in_field(struct riscv_instruction *instruction, enum field field,
                           unsigned number);

/* The slots that a copy in the block can name, and that may hold a value of this kind. */
struct locations slots_in_reach(const struct routine *routine, const struct routine_block *block,
                                bool is_single);

/* order.c: V5 and the order of the text. False when out of memory. */
bool formulate_order(struct formulation *model);

static inline sat_literal precedes(const struct formulation *model, uint32_t one, uint32_t other)
{
    if (one == other || one == EXIT || other == ENTRY) {
        return SAT_FALSE;
    }
    if (one == ENTRY || other == EXIT) {
        return SAT_TRUE;
    }
    return model->order[(size_t)one * model->operation_count + other];
}

static inline sat_literal is_active(const struct formulation *model, uint32_t operation)
{
    return operation >= ENTRY ? SAT_TRUE : model->operations[operation].active;
}

/* False if the order of the two, or an operation between them, rules that out. */
bool may_be_adjacent(const struct formulation *model, uint32_t first, uint32_t second);

/* Both are active, and `second` comes directly behind `first`. */
sat_literal are_adjacent(const struct formulation *model, uint32_t first, uint32_t second);

/* congruences.c: a place for each, once the programs are known. NULL when out of memory. */
struct place *formulate_congruences(struct sat *sat, const struct problem *problem,
                                    struct formulation *models);

/* allocation.c: V1 and V3, and what constrains them. False when out of memory. */
bool formulate_allocation(struct formulation *model);

/* overlap.c */
void forbid_overlaps(const struct formulation *model);

/* forms.c: V2. */
void formulate_forms(struct formulation *model);

/* Where a form's field is, be it fixed or not. An absent destination is at RISCV_DISCARD. */
struct place place_of_field(const struct form *form, enum field field);

/* The stretch in the last solution. `rewritten` has room for every operation. */
void read_solution(const struct formulation *model, struct rewritten *rewritten);

/* lengths.c */
struct sat_integer count_halfwords(const struct formulation *model);

unsigned bytes_as_written(const struct formulation *model, const struct operation *operation,
                          const struct machine_instruction *instruction);

/* matching.c */

/* Two forms that are taken to be neighbours. */
struct neighbours {
    struct sat *sat;
    const struct form *halves[2];
};

sat_literal rule_matches(const struct neighbours *pair, const struct rule_set *rules,
                         const struct rule *rule);

/* The second reads the first's result. */
sat_literal is_fed(const struct neighbours *pair);

/* fusion.c. The pairs come first. */
void formulate_fusion(struct formulation *model);
void formulate_modes(struct formulation *model);
struct sat_integer count_slots(const struct formulation *model);

/* timing.c: V6, C7 and C8. Returns a number of cycles that the stretch does not exceed. */
struct sat_integer formulate_timing(struct formulation *model, uint64_t affordable_cycles);

#endif

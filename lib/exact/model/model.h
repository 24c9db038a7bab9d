/*
 * Unison's combined model of register allocation and instruction scheduling, with fusion, as
 * clauses (Castaneda Lozano, Carlsson, Hjort Blindell and Schulte, TOPLAS 41(3), 2019).
 *
 * A problem is a set of *stretches*: blocks, or runs of instructions cut from them. Values enter
 * and leave a stretch through *ports*, and the ports of one *congruence* have one location.
 *
 * The solutions are the rewritings of machine/routine.h in which:
 *
 *   - no access changes its base or offset, and only the sources that opcode_commutes() names swap;
 *   - each copy of the input may go, or carry the same value between any two locations;
 *   - each stretch gains at most `spare_copies` more copies, each of which is used;
 *   - a value takes only the register files that it has in the stretch, if it has any, and a slot
 *     of four bytes only if it has one there or is moved by fmv.s;
 *   - a congruence keeps the file of its register, and takes a slot of four bytes only for another;
 *   - no new copy carries a value that stays in one fixed slot throughout;
 *   - no new copy carries sp, a kept port's value, or a value fixed in a saved register or ra that
 *     only verbatim instructions name. Unwind information says where those are.
 */
#ifndef EXACT_MODEL_MODEL_H
#define EXACT_MODEL_MODEL_H

#include "exact/cost.h"
#include "exact/precedence.h"
#include "support/arena.h"

#define FIXED_PORT UINT32_MAX

/* The number for each block in the model to which `optimal` refers. */
enum {
    MODEL_SPARE_COPIES = 2
};

struct port {
    uint32_t location;   /* In the input. Two ports of one side may share it, and then may part. */
    uint32_t congruence; /* Below the problem's `congruence_count`, or FIXED_PORT to stay there. */
    uint32_t value;      /* Of an entry. Entries with one number certainly hold one value. */
    bool is_kept; /* Its value gets no new copy, as a caller's in a saved register must not. */
};

struct stretch {
    /* A routine's block, or one like it with fewer instructions. It is priced as a block. */
    const struct routine_block *block;

    /* Every live location has a port, but registers that are not allocatable need none. */
    const struct port *entries;
    size_t entry_count;
    const struct port *exits;
    size_t exit_count;

    unsigned spare_copies;
    bool keeps_order; /* The input's instructions keep their order. Copies still come and go. */

    /* What is known of every solution, for one run, or zeros. It spares the solver the proof. */
    uint32_t least_slots;
    uint32_t least_cycles;
};

/* Gives each location a number, which it shares with those that enter with the same value. */
void classify_entries(const struct stretch *stretch, uint32_t classes[LOCATION_LIMIT]);

struct problem {
    const struct cost_model *cost_model;
    const struct routine *routine; /* For its slots, registers and promises. */
    const struct stretch *stretches;
    size_t stretch_count;
    size_t congruence_count;

    /* For speed, count only the slots, which needs far fewer clauses. Cycles may then grow. */
    bool ignores_cycles;

    /*
     * Leave out what seldom helps, which also needs far fewer: a value takes only the slots that it
     * has, few registers are offered that the input does not name, a value that only passes through
     * gets no copy, and a stretch may grow by few cycles.
     */
    bool is_frugal;

    uint64_t lower_bound; /* The search stops when it gets there. */
};

/* A stretch as a solution has it. An operation's `origin` is its index in the stretch. */
struct rewritten {
    struct machine_instruction *instructions;
    size_t count;
};

/* A cost is the sum over the stretches of block_factor() times the total of cost_of_block(). */
struct solution {
    uint64_t cost;
    uint64_t lower_bound; /* For this problem. It equals `cost` if that is proved the least. */

    /* Both are NULL unless it is cheaper than the input. */
    struct rewritten *stretches;
    uint32_t *locations; /* Of each congruence. Two of one value may have come to share one. */
};

struct sat_budget;

/* Searches until it has a proof or the budget ends. False when out of memory. */
bool solve_problem(struct arena *arena, const struct problem *problem, struct sat_budget *budget,
                   struct solution *solution);

#endif

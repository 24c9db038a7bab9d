/* A program's executed code, cut into straight runs, with the pairs that each run offers. */
#ifndef ISE_SUGGEST_CODE_H
#define ISE_SUGGEST_CODE_H

#include "riscv/instruction.h"
#include "support/vector.h"

struct executed {
    uint64_t address;
    uint64_t executions;
    struct riscv_instruction instruction; /* An unknown one has the system unit. */
};

/* Two instructions of a run that are neighbours, or that a scheduler could make so. */
struct opportunity {
    const struct executed *head;
    const struct executed *tail;
    size_t run;
    bool is_result_needed; /* Something besides the tail soon reads the head's result. */
};

struct straight_run {
    const struct executed *first;
    size_t length;
    size_t program;
    double weight; /* Its executions, over all the instructions that its program executed. */

    /* In the order in which they get their instructions: the neighbours, then the nearest. */
    size_t first_opportunity;
    size_t opportunity_count;
};

/* Zeroed, it is empty. */
struct executed_code {
    VECTOR(struct straight_run) runs;
    VECTOR(struct opportunity) opportunities;
    size_t program_count;
    size_t longest_run;
};

/* In the order of addresses. Each instruction ran, and there is at least one. */
struct executed_program {
    const struct executed *instructions;
    size_t count;
};

/* Borrows the instructions. The caller checks the arena. */
void executed_code_add(struct executed_code *code, struct arena *arena,
                       struct executed_program program);

/* For qsort and bsearch. */
int executed_by_address(const void *left, const void *right);

static inline bool instruction_reads(const struct riscv_instruction *instruction, unsigned number)
{
    return instruction->source1 == number || instruction->source2 == number ||
           instruction->source3 == number;
}

#endif

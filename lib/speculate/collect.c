/*
 * All but the counts is known now: each branch's words, and what the other predictors say of it.
 * So the program carries the file's text, and fills in two counters for each branch.
 */
#include "speculate/collect.h"

#include "ir/walk.h"
#include "ir/weights.h"
#include "profile/outline.h"
#include "profile/runtime.h"
#include "speculate/hints/names.h"
#include "speculate/odds/odds.h"
#include "support/vector.h"

struct counted_branch {
    LLVMValueRef function;
    LLVMValueRef branch;
    size_t block_number;
    struct branch_words words;

    /* Opinions on the first successor. */
    double llvm;
    double heuristic;
    double expect;
};

struct collector {
    const struct ir_module *ir;
    const char *program;
    struct arena arena; /* Running out of memory shows here, and is checked once. */
    VECTOR(struct counted_branch) branches;
};

static bool is_two_way(LLVMValueRef terminator)
{
    return ir_is_conditional_branch(terminator) &&
           LLVMGetSuccessor(terminator, 0) != LLVMGetSuccessor(terminator, 1);
}

static double expectation_of(const struct ir_module *ir, LLVMValueRef branch)
{
    double weights[2];
    return weights_read(ir, branch, weights) ? weights[0] / (weights[0] + weights[1]) : NO_OPINION;
}

static void describe_function(struct collector *self, LLVMValueRef function)
{
    struct arena scratch = {0};
    struct odds odds;
    self->arena.exhausted |= !odds_find(&odds, &scratch, self->ir, NULL, function);

    size_t number = 0;
    FOR_EACH_BLOCK (block, function) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        if (is_two_way(branch) && !self->arena.exhausted) {
            struct counted_branch counted = {
                .function = function,
                .branch = branch,
                .block_number = number,
                .words = names_of_branch(&self->arena, branch),
                .llvm = odds_baseline(self->ir, branch),
                .heuristic = odds_guess(&odds, block),
                .expect = expectation_of(self->ir, branch),
            };
            (void)VECTOR_PUSH(&self->arena, &self->branches, counted);
        }
        number++;
    }
    arena_release(&scratch);
}

static void put_opinion(struct writer *writer, const char *name, double first, unsigned yes_edge)
{
    if (first >= 0) {
        put(writer, " %s ", name);
        put_decimal(writer, yes_edge == 0 ? first : 1 - first);
    }
}

static void put_branch(struct writer *writer, const struct counted_branch *counted)
{
    put(writer, "branch %zu yes " RUNTIME_COUNT " no " RUNTIME_COUNT, counted->block_number);
    put_opinion(writer, "llvm", counted->llvm, counted->words.yes_edge);
    put_opinion(writer, "heuristic", counted->heuristic, counted->words.yes_edge);
    put_opinion(writer, "expect", counted->expect, counted->words.yes_edge);

    put(writer, " words");
    for (size_t index = 0; index < counted->words.bag.count; index++) {
        put(writer, " %s", counted->words.bag.words[index]);
    }
    put(writer, "\n");
}

static void put_template(struct writer *writer, const void *subject)
{
    const struct collector *self = subject;
    put(writer, "caif-branches 1\nprogram ");
    put_quoted(writer, self->program);
    put(writer, "\n");

    for (size_t index = 0; index < self->branches.count; index++) {
        const struct counted_branch *counted = &self->branches.items[index];
        if (index == 0 || counted->function != counted[-1].function) {
            struct identity identity = outline_identify(counted->function);
            put(writer, "function ");
            put_quoted(writer, identity.name);
            if (*identity.file) {
                put(writer, " file ");
                put_quoted(writer, identity.file);
            }
            put(writer, "\n");
        }
        put_branch(writer, counted);
    }
    put(writer, "end\n");
}

static void count_branches(const struct collector *self, LLVMValueRef counters)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(self->ir->context);
    for (size_t index = 0; index < self->branches.count; index++) {
        const struct counted_branch *counted = &self->branches.items[index];
        LLVMValueRef if_true = runtime_counter(counters, 2 * index + counted->words.yes_edge);
        LLVMValueRef if_false = runtime_counter(counters, 2 * index + 1 - counted->words.yes_edge);

        LLVMPositionBuilderBefore(builder, counted->branch);
        runtime_build_increment(builder, LLVMBuildSelect(builder, LLVMGetCondition(counted->branch),
                                                         if_true, if_false, ""));
    }
    LLVMDisposeBuilder(builder);
}

static caif_status instrument(struct collector *self, const char *path, struct diagnostic *error)
{
    FOR_EACH_FUNCTION (function, self->ir->module) {
        if (outline_is_countable(function)) {
            describe_function(self, function);
        }
    }
    if (self->arena.exhausted) {
        return FAIL(error, CAIF_ERROR_MEMORY, "out of memory");
    }
    if (self->branches.count == 0) {
        return CAIF_OK;
    }

    struct runtime runtime = {
        .path = path,
        .noun = "training file",
        .put_template = put_template,
        .subject = self,
        .counter_count = 2 * self->branches.count,
        .model = self->branches.items[0].function,
    };
    LLVMValueRef counters;
    caif_status status = runtime_add(self->ir->module, &runtime, &counters, error);
    if (status == CAIF_OK) {
        count_branches(self, counters);
    }
    return status;
}

caif_status collect_instrument(const struct ir_module *ir, const char *path, const char *program,
                               struct diagnostic *error)
{
    struct collector self = {.ir = ir, .program = program};
    caif_status status = runtime_check(ir->module, error);
    if (status == CAIF_OK) {
        status = instrument(&self, path, error);
    }
    arena_release(&self.arena);
    return status;
}

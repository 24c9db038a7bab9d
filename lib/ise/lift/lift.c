/* Weighs each function in turn, jams and unrolls it, and describes the blocks that run. */
#include "ise/lift.h"

#include "fuse/loop/overlap.h"
#include "ir/walk.h"
#include "ise/lift/jam.h"
#include "ise/lift/lifter.h"
#include "ise/lift/unroll.h"

struct module_lifter {
    struct flow_program *program;
    const struct component_table *components;
    struct module_analysis analysis;
    struct labels labels;
    struct jam_budget jams;
    struct unroll_budget budget;
    struct report report; /* The loop passes need one. */
};

static const char *copy_name(struct arena *arena, LLVMValueRef value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return arena_copy_text(arena, length ? name : "", length);
}

static bool lift_block(struct lifter *lifter, struct flow_block *block)
{
    block->name = copy_name(lifter->arena, LLVMBasicBlockAsValue(block->block));
    bool succeeded = block->name && lift_nodes(lifter, block) && lift_order(lifter, block) &&
                     graph_link(block, lifter->arena) && lift_discount_addressing(lifter, block);
    arena_release(&lifter->scratch);
    return succeeded;
}

static bool lift_blocks(struct module_lifter *self, const struct block_weights *weights)
{
    static const char *const strict[] = {"strictfp", NULL};

    struct lifter lifter = {
        .ir = &self->analysis.ir,
        .components = self->components,
        .arena = self->labels.arena,
        .labels = &self->labels,
        .is_strict = function_has_any(weights->function, strict),
        .loops = weights->loops,
    };
    alias_initialize(&lifter.alias, &self->analysis);

    const char *function_name = copy_name(lifter.arena, weights->function);
    bool succeeded = function_name != NULL;
    FOR_EACH_BLOCK (each, weights->function) {
        struct flow_block block = {
            .weight = block_weight(weights, each), .function_name = function_name, .block = each};
        if (succeeded && block.weight > 0 && cfg_node_of(&lifter.loops.cfg, each)) {
            succeeded = lift_block(&lifter, &block) &&
                        VECTOR_PUSH(lifter.arena, &self->program->blocks, block);
        }
    }
    succeeded = succeeded && !alias_exhausted(&lifter.alias);
    alias_forget(&lifter.alias);
    return succeeded;
}

static bool lift_function(struct module_lifter *self, LLVMValueRef function)
{
    struct job job = job_for(&self->analysis, function, &self->report);
    struct arena arena = {0};
    struct block_weights weights = {.ir = job.ir,
                                    .arena = &arena,
                                    .function = function,
                                    .is_measured = self->program->is_measured};
    struct unrolling unrolling = {0};

    bool succeeded = block_weights_survey(&weights) &&
                     jam_for_search(&job, &weights, &self->jams) &&
                     unroll_for_search(&job, &weights, &self->budget, &unrolling);
    overlap_remove_notes(job.ir, function);
    succeeded = succeeded && lift_blocks(self, &weights);

    unroll_finish(&job, &unrolling);
    module_end_rewrite(&self->analysis, function);
    arena_release(&arena);
    return succeeded;
}

/* A body that is there only to be inlined never runs as it stands. */
static bool is_emitted(LLVMValueRef function)
{
    return !LLVMIsDeclaration(function) &&
           LLVMGetLinkage(function) != LLVMAvailableExternallyLinkage;
}

bool lift_program(struct flow_program *program, struct arena *arena, LLVMModuleRef module,
                  const struct settings *settings, const struct component_table *components,
                  unsigned unroll_factor)
{
    struct module_lifter self = {
        .program = program,
        .components = components,
        .analysis = module_analysis_of_all(module, settings),
        .labels.arena = arena,
        .jams.factor = unroll_factor,
        .budget.factor = unroll_factor,
    };
    *program = (struct flow_program){.is_measured = module_has_profile(&self.analysis.ir)};

    bool succeeded = true;
    FOR_EACH_FUNCTION (function, module) {
        succeeded = succeeded && (!is_emitted(function) || lift_function(&self, function));
    }
    program->nests_jammed = self.jams.nest_count;
    program->loops_unrolled = self.budget.loop_count;

    report_clear(&self.report);
    module_forget(&self.analysis);
    return succeeded;
}

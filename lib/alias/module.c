#include "alias/module.h"

#include <string.h>

#include "alias/points/points.h"
#include "ir/effects.h"
#include "ir/walk.h"

/* A location as the solution knows it. */
struct region {
    points_place place;
    uint64_t size_bytes;
};

static const caif_analysis analysis_of_stage[] = {
    [POINTS_STAGE_NONE] = CAIF_ANALYSIS_NONE,
    [POINTS_STAGE_ANDERSEN] = CAIF_ANALYSIS_POINTS_TO,
    [POINTS_STAGE_MOD_REF] = CAIF_ANALYSIS_SUMMARIES,
    [POINTS_STAGE_FLOW] = CAIF_ANALYSIS_FLOW_SENSITIVE,
};

struct module_analysis module_analysis_of_all(LLVMModuleRef module, const struct settings *settings)
{
    struct module_analysis analysis = module_analysis_for(module, settings);
    analysis.is_complete = true;
    return analysis;
}

void module_forget(struct module_analysis *module)
{
    points_destroy(module->points);
    arena_release(&module->arena);
    *module = (struct module_analysis){
        .ir = module->ir, .settings = module->settings, .is_complete = module->is_complete};
}

bool module_solve(struct module_analysis *module)
{
    const struct settings *settings = module->settings;
    if (module->is_complete && settings->points_to && !module->points && !module->is_exhausted) {
        struct points_options options = {
            .is_flow_sensitive = settings->flow_sensitive,
            .summarizes_calls = settings->mod_ref,
            .steps_per_instruction = settings->analysis_budget,
        };
        module->points = points_solve(&module->ir, options);
        module->is_exhausted = !module->points;
    }
    return !module->is_exhausted;
}

static bool has_solution(struct module_analysis *module)
{
    return module_solve(module) && module->points;
}

caif_analysis module_unfinished_analysis(const struct module_analysis *module)
{
    return module->points ? analysis_of_stage[points_unfinished_stage(module->points)]
                          : CAIF_ANALYSIS_NONE;
}

static bool is_rewritten(const struct module_analysis *module, LLVMValueRef function)
{
    return map_find(&module->rewritten, pointer_key(function)) != NULL;
}

/* The place of an access, or the summary of a call. Zero for any other instruction. */
static uint32_t look_up(const struct module_analysis *module, LLVMValueRef instruction)
{
    struct access access;
    if (access_describe(&module->ir, instruction, &access)) {
        return points_place_of(module->points, access.pointer);
    }
    return effects_is_call(instruction) ? points_call_of(module->points, instruction) : 0;
}

/* Zero removes the tag, so none that the input brought along is ever read. */
static void write_tag(const struct module_analysis *module, LLVMValueRef instruction,
                      uint32_t answer)
{
    LLVMContextRef context = module->ir.context;
    LLVMValueRef tag = NULL;
    if (answer != 0) {
        LLVMMetadataRef number =
            LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(context), answer, false));
        tag = LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &number, 1));
    }
    LLVMSetMetadata(instruction, module->tag_kind, tag);
}

static uint32_t read_tag(const struct module_analysis *module, LLVMValueRef instruction)
{
    LLVMValueRef tag = LLVMGetMetadata(instruction, module->tag_kind);
    return tag ? (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(tag, 0)) : 0;
}

static void write_tags(const struct module_analysis *module, LLVMValueRef function, bool is_known)
{
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            write_tag(module, instruction, is_known ? look_up(module, instruction) : 0);
        }
    }
}

bool module_begin_rewrite(struct module_analysis *module, LLVMValueRef function)
{
    static const char kind[] = "caif.points";

    if (!has_solution(module) || is_rewritten(module, function)) {
        return !module->is_exhausted;
    }
    if (!map_put(&module->arena, &module->rewritten, pointer_key(function), function)) {
        return false;
    }
    module->tag_kind = LLVMGetMDKindIDInContext(module->ir.context, kind, strlen(kind));
    write_tags(module, function, true);
    return true;
}

void module_end_rewrite(struct module_analysis *module, LLVMValueRef function)
{
    if (module->tag_kind != 0) {
        write_tags(module, function, false);
        module->tag_kind = 0;
    }
}

/* A tag tells where an access starts. Of any other pointer, it tells at best the objects. */
static struct region tagged_region(const struct module_analysis *module,
                                   const struct location *location)
{
    struct access access;
    if (!location->instruction || !access_describe(&module->ir, location->instruction, &access)) {
        return (struct region){0};
    }
    return (struct region){
        read_tag(module, access.instruction),
        access.pointer == location->pointer ? location->size_bytes : CAIF_SIZE_UNKNOWN,
    };
}

static struct region region_of(const struct module_analysis *module,
                               const struct location *location)
{
    if (module->tag_kind != 0) {
        return tagged_region(module, location);
    }
    LLVMValueRef value = location->instruction ? location->instruction : location->pointer;
    if (is_rewritten(module, ir_function_of(value))) {
        return (struct region){0};
    }
    return (struct region){points_place_of(module->points, location->pointer),
                           location->size_bytes};
}

static points_call summary_of(struct module_analysis *module, LLVMValueRef call)
{
    if (!module->settings->mod_ref || !has_solution(module)) {
        return 0;
    }
    if (module->tag_kind != 0) {
        return read_tag(module, call);
    }
    return is_rewritten(module, ir_function_of(call)) ? 0 : points_call_of(module->points, call);
}

caif_analysis module_separate(struct module_analysis *module, const struct location *first,
                              const struct location *second)
{
    if (!has_solution(module)) {
        return CAIF_ANALYSIS_NONE;
    }
    struct region left = region_of(module, first);
    struct region right = region_of(module, second);
    return analysis_of_stage[points_separate(module->points, left.place, left.size_bytes,
                                             right.place, right.size_bytes)];
}

caif_mod_ref module_mod_ref(struct module_analysis *module, LLVMValueRef call,
                            const struct location *location)
{
    points_call summary = summary_of(module, call);
    if (summary == 0) {
        return CAIF_MOD_REF_BOTH;
    }
    struct region region = region_of(module, location);
    return points_mod_ref(module->points, summary, region.place, region.size_bytes);
}

bool module_call_returns(struct module_analysis *module, LLVMValueRef call)
{
    points_call summary = summary_of(module, call);
    return summary != 0 && points_call_returns(module->points, summary);
}

bool module_call_is_unsynchronized(struct module_analysis *module, LLVMValueRef call)
{
    points_call summary = summary_of(module, call);
    return summary != 0 && points_call_is_unsynchronized(module->points, summary);
}

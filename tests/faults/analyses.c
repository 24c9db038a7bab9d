/* The jobs that ask about a module. */
#include <llvm-c/Core.h>

#include "faults/compiler.h"
#include "ir/walk.h"

static bool is_access(LLVMValueRef instruction)
{
    return LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction);
}

static bool relate(struct transcript *transcript, caif_alias *alias, LLVMValueRef instruction,
                   LLVMValueRef access)
{
    caif_alias_result result = CAIF_ALIAS_MAY;
    caif_mod_ref effect = CAIF_MOD_REF_BOTH;
    bool is_done = is_access(instruction)
                       ? STEP(caif_alias_query(alias, instruction, access, &result))
                       : STEP(caif_alias_mod_ref(alias, instruction, access, &effect));
    note(transcript, "%d %d %s\n", result, effect, caif_analysis_name(caif_alias_source(alias)));
    return is_done;
}

void query_aliases(struct transcript *transcript, const struct bench *bench)
{
    caif_alias *alias = NULL;
    bool is_going = STEP(caif_alias_create(bench->module, bench->options, &alias));
    LLVMBasicBlockRef block = LLVMGetEntryBasicBlock(bench->function);
    FOR_EACH_INSTRUCTION (instruction, block) {
        FOR_EACH_INSTRUCTION (access, block) {
            is_going =
                is_going && (!is_access(access) || relate(transcript, alias, instruction, access));
        }
    }
    caif_alias_destroy(alias);
}

static bool describe_block(struct transcript *transcript, caif_probability *probability,
                           LLVMBasicBlockRef block)
{
    caif_branch branch = {.size = sizeof branch};
    if (!STEP(caif_probability_branch(probability, block, &branch))) {
        return false;
    }
    note(transcript, "runs %g, %zu words\n", branch.frequency, branch.word_count);

    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(block));
    FOR_EACH_INSTRUCTION (load, block) {
        double need = 0;
        if (LLVMIsALoadInst(load) &&
            !STEP(caif_probability_need(probability, load, entry, CAIF_HORIZON_CALL, &need))) {
            return false;
        }
        note(transcript, "need %g\n", need);
    }
    return true;
}

void find_probabilities(struct transcript *transcript, const struct bench *bench)
{
    caif_probability *probability = NULL;
    bool is_going = STEP(caif_names_keep(bench->module)) &&
                    STEP(caif_probability_create(bench->module, bench->options, &probability)) &&
                    STEP(caif_probability_analyze(probability, bench->function));
    FOR_EACH_BLOCK (block, bench->function) {
        is_going = is_going && describe_block(transcript, probability, block);
    }
    caif_probability_destroy(probability);
}

void vouch_for_module(struct transcript *transcript, const struct bench *bench)
{
    unsigned facts =
        CAIF_FACT_NO_VOLATILE | CAIF_FACT_STANDARD_CONVENTION | CAIF_FACT_PRIVATE_FRAME;
    caif_assembly *assembly = NULL;
    caif_exact *exact = NULL;
    if (STEP(caif_assembly_create(bench->options, &assembly)) &&
        STEP(caif_assembly_vouch_module(assembly, bench->module, facts)) &&
        STEP(caif_exact_create(assembly, &exact)) &&
        STEP(caif_exact_choose_hot(exact, bench->module))) {
        (void)STEP(caif_exact_mark_counts(bench->module));
    }
    caif_exact_destroy(exact);
    caif_assembly_destroy(assembly);
}

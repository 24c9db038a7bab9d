/* The jobs of libcaif that need no module. */
#include <inttypes.h>

#include "faults/compiler.h"
#include "support/common.h"

static const uint32_t encodings[] = {
    0x00053283, /* ld t0, 0(a0) */
    0x00359593, /* slli a1, a1, 3 */
    0x00c585b3, /* add a1, a1, a2 */
    0x00853303, /* ld t1, 8(a0) */
    0x00008067, /* ret */
};

void use_rules(struct transcript *transcript, const struct bench *bench)
{
    caif_rules *rules = NULL;
    const char *text = NULL;
    const char *notes = NULL;
    if (STEP(caif_rules_create(&rules)) && STEP(caif_rules_load(rules, "inputs/mine.rules:mine")) &&
        STEP(caif_rules_parse(rules, "mine", bench->input.text, bench->input.bytes)) &&
        STEP(caif_rules_show(rules, &text))) {
        note(transcript, "%s", text);
        if (STEP(caif_rules_export(rules, &text, &notes))) {
            note(transcript, "%s%s", text, notes);
        }
    }
    caif_rules_destroy(rules);
}

void train_hints(struct transcript *transcript, const struct bench *bench)
{
    static const char other[] = "caif-branches 1\nprogram \"other\"\nfunction \"main\"\n"
                                "branch 0 yes 1 no 9 llvm 0.5 words error\n"
                                "branch 1 yes 9 no 1 llvm 0.5 words can\nend\n";
    caif_hints *hints = NULL;
    const char *text = NULL;
    if (STEP(caif_hints_create(&hints)) && STEP(caif_hints_set(hints, "min_cases", "1")) &&
        STEP(caif_hints_add(hints, "first", bench->input.text, bench->input.bytes)) &&
        STEP(caif_hints_add(hints, "other", other, sizeof other - 1)) &&
        STEP(caif_hints_train(hints)) && STEP(caif_hints_evaluate(hints, true)) &&
        STEP(caif_hints_show(hints, &text))) {
        note(transcript, "%s", text);
        caif_hint_score score = {.size = sizeof score};
        for (size_t index = 0; caif_hints_get_score(hints, index, &score) == CAIF_OK; index++) {
            note(transcript, "%s %" PRIu64 " %g\n", score.predictor, score.sites, score.site_brier);
        }
    }
    caif_hints_destroy(hints);
}

void schedule_assembly(struct transcript *transcript, const struct bench *bench)
{
    caif_assembly *assembly = NULL;
    caif_assembly_counts counts = {.size = sizeof counts};
    if (STEP(caif_assembly_create(bench->options, &assembly)) &&
        STEP(caif_assembly_vouch(assembly, "kernel", CAIF_FACT_NO_VOLATILE)) &&
        STEP(caif_assembly_schedule(assembly, "kernel.s", bench->input.text, bench->input.bytes)) &&
        STEP(caif_assembly_get_counts(assembly, &counts))) {
        promise(transcript, !caif_assembly_warning(assembly, 0), "there is no warning");
        note(transcript, "%spairs %" PRIu64 " to %" PRIu64 "\n", caif_assembly_text(assembly, NULL),
             counts.pairs_before, counts.pairs_after);
    }
    caif_assembly_destroy(assembly);
}

void schedule_encoded(struct transcript *transcript, const struct bench *bench)
{
    caif_block *block = NULL;
    caif_block_input input = {.size = sizeof input,
                              .code = encodings,
                              .code_bytes = sizeof encodings,
                              .live_out = UINT64_MAX};
    caif_block_result result = {.size = sizeof result};
    if (STEP(caif_block_create(bench->options, &block)) &&
        STEP(caif_block_schedule(block, &input, &result))) {
        note(transcript, "pairs %zu to %zu\n", result.pairs_before, result.pairs_after);
        for (size_t index = 0; index < input.code_bytes; index++) {
            note(transcript, "%02x", result.code[index]);
        }
    }
    caif_block_destroy(block);
}

void solve_exactly(struct transcript *transcript, const struct bench *bench)
{
    static const uint64_t runs[] = {5, 5, 5, 5};
    caif_assembly *assembly = NULL;
    caif_exact *exact = NULL;
    caif_exact_function function = {.size = sizeof function};
    if (STEP(caif_assembly_create(bench->options, &assembly)) &&
        STEP(caif_exact_create(assembly, &exact)) && STEP(caif_exact_choose(exact, "kernel")) &&
        STEP(caif_exact_add_runs(exact, "kernel", runs, 2)) &&
        ONCE(caif_exact_solve(exact, "kernel.s", bench->input.text, bench->input.bytes)) &&
        STEP(caif_exact_get_function(exact, 0, &function))) {
        promise(transcript, function.work > 0, "the solver has run");
        note(transcript, "%s%s%s\n", caif_exact_text(exact, NULL), caif_exact_remarks(exact),
             caif_outcome_name(function.outcome));
    }
    caif_exact_destroy(exact);
    caif_assembly_destroy(assembly);
}

/* The kernel has two stretches, so the counts of one do not fit it. */
void solve_with_stale_counts(struct transcript *transcript, const struct bench *bench)
{
    static const uint64_t runs[] = {5, 5};
    caif_assembly *assembly = NULL;
    caif_exact *exact = NULL;
    if (STEP(caif_assembly_create(bench->options, &assembly)) &&
        STEP(caif_exact_create(assembly, &exact)) && STEP(caif_exact_choose(exact, NULL)) &&
        STEP(caif_exact_add_runs(exact, "kernel", runs, 1)) &&
        ONCE(caif_exact_solve(exact, "kernel.s", bench->input.text, bench->input.bytes))) {
        const char *warning = caif_exact_warning(exact, 0);
        note(transcript, "%s\n", warning ? warning : "no warning");
    }
    caif_exact_destroy(exact);
    caif_assembly_destroy(assembly);
}

void suggest_rules(struct transcript *transcript, const struct bench *bench)
{
    (void)bench;
    static const uint64_t addresses[] = {0, 4, 8, 12, 16};
    static const uint64_t executions[] = {9, 9, 9, 9, 9};
    caif_suggest *suggest = NULL;
    if (STEP(caif_suggest_create(&suggest)) &&
        STEP(caif_suggest_add_program(suggest, addresses, encodings, executions,
                                      COUNT_OF(encodings))) &&
        STEP(caif_suggest_rank(suggest, 1))) {
        note(transcript, "%s", caif_suggest_text(suggest));
    }
    caif_suggest_destroy(suggest);
}

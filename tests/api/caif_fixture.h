/* One handle of each kind in libcaif, and IR to give them, for generate_calls.py. */
#ifndef API_CAIF_FIXTURE_H
#define API_CAIF_FIXTURE_H

#include <string.h>

#include "caif/caif.h"
#include "harness/ir.h"
#include "harness/suite.h"

#define ASSERT_OK(call) ck_assert_int_eq(call, CAIF_OK)

struct fixture {
    LLVMModuleRef module;
    LLVMValueRef function, head, tail;
    LLVMBasicBlockRef basic_block;
    caif_alias *alias;
    caif_assembly *assembly;
    caif_block *block;
    caif_exact *exact;
    caif_hints *hints;
    caif_hoist *hoist;
    caif_ise *ise;
    caif_optimizer *optimizer;
    caif_options *options;
    caif_pairs *pairs;
    caif_plan *plan;
    caif_probability *probability;
    caif_profile *profile;
    caif_rules *rules;
    caif_suggest *suggest;
};

/* Some functions look at their arguments only once the handle has results. */
static void use_handles(const struct fixture *with)
{
    static const char text[] = ".type f, @function\nf:\naddi a0, a0, 1\nret\n.size f, .-f\n";
    ASSERT_OK(caif_exact_solve(with->exact, "f.s", text, strlen(text)));
    ASSERT_OK(caif_pairs_scan(with->pairs, with->basic_block));
    ASSERT_OK(caif_plan_build(with->plan, with->function));
    ASSERT_OK(caif_probability_analyze(with->probability, with->function));
}

static struct fixture fixture_open(bool is_used)
{
    struct fixture with = {.module = ir_parse("target triple = \"riscv64-unknown-linux-gnu\"\n"
                                              "define i1 @f(ptr %p) {\n"
                                              "  %head = load ptr, ptr %p\n"
                                              "  %next = getelementptr i8, ptr %p, i64 8\n"
                                              "  %tail = load ptr, ptr %next\n"
                                              "  %same = icmp eq ptr %head, %tail\n"
                                              "  ret i1 %same }")};
    with.function = ir_find(with.module, "f");
    with.head = ir_find(with.module, "head");
    with.tail = ir_find(with.module, "tail");
    with.basic_block = LLVMGetInstructionParent(with.head);

    ASSERT_OK(caif_options_create(&with.options));
    ASSERT_OK(caif_alias_create(with.module, with.options, &with.alias));
    ASSERT_OK(caif_assembly_create(with.options, &with.assembly));
    ASSERT_OK(caif_block_create(with.options, &with.block));
    ASSERT_OK(caif_exact_create(with.assembly, &with.exact));
    ASSERT_OK(caif_hints_create(&with.hints));
    ASSERT_OK(caif_hoist_create(with.module, with.options, &with.hoist));
    ASSERT_OK(caif_ise_create(with.options, &with.ise));
    ASSERT_OK(caif_optimizer_create(with.options, &with.optimizer));
    ASSERT_OK(caif_pairs_create(with.module, with.options, &with.pairs));
    ASSERT_OK(caif_plan_create(with.module, with.options, &with.plan));
    ASSERT_OK(caif_probability_create(with.module, with.options, &with.probability));
    ASSERT_OK(caif_profile_create(&with.profile));
    ASSERT_OK(caif_rules_create(&with.rules));
    ASSERT_OK(caif_suggest_create(&with.suggest));
    if (is_used) {
        use_handles(&with);
    }
    return with;
}

static void fixture_close(const struct fixture *with)
{
    caif_suggest_destroy(with->suggest);
    caif_rules_destroy(with->rules);
    caif_profile_destroy(with->profile);
    caif_probability_destroy(with->probability);
    caif_plan_destroy(with->plan);
    caif_pairs_destroy(with->pairs);
    caif_optimizer_destroy(with->optimizer);
    caif_ise_destroy(with->ise);
    caif_hoist_destroy(with->hoist);
    caif_hints_destroy(with->hints);
    caif_exact_destroy(with->exact);
    caif_block_destroy(with->block);
    caif_assembly_destroy(with->assembly);
    caif_alias_destroy(with->alias);
    caif_options_destroy(with->options);
    ir_dispose(with->module);
}

#endif

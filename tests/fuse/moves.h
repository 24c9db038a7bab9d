/* What the tests of hoisting and sinking share: making a move, and judging what came of it. */
#ifndef FUSE_MOVES_H
#define FUSE_MOVES_H

#include <caif/hoist.h>
#include <stdio.h>
#include <string.h>

#include "harness/prelude.h"
#include "harness/suite.h"
#include "ir/walk.h"

/* Marks the instruction that a refusal must name, where that is not the one after the head. */
#define BLOCKS ", !blocker !{} "
#define DECLARE_SCOPE "call void @llvm.experimental.noalias.scope.decl(metadata !{!1})"

struct move_case {
    const char *reason;
    const char *body; /* It has a %head and a %tail. */
};

/* The type of caif_hoist_check, caif_hoist_apply and their counterparts for sinking. */
typedef caif_status move_function(caif_hoist *, LLVMValueRef, LLVMValueRef, caif_verdict *);

static inline caif_hoist *create_hoist(LLVMModuleRef module)
{
    caif_hoist *hoist;
    ck_assert_int_eq(caif_hoist_create(module, NULL, &hoist), CAIF_OK);
    return hoist;
}

static inline caif_verdict verdict_of(move_function *move, caif_hoist *hoist, LLVMModuleRef module,
                                      const char *head, const char *tail)
{
    caif_verdict verdict = {.size = sizeof verdict};
    ck_assert_int_eq(move(hoist, ir_find(module, head), ir_find(module, tail), &verdict), CAIF_OK);
    ir_verify(module);
    return verdict;
}

/* The check foresees the verdict. A move joins the pair, and a refusal changes nothing. */
static inline void assert_case(const struct move_case *example, move_function *check,
                               move_function *apply)
{
    LLVMModuleRef module = parse_body(example->body);
    LLVMValueRef head = ir_find(module, "head");
    char *before = ir_print(module);

    caif_hoist *hoist = create_hoist(module);
    caif_verdict foreseen = verdict_of(check, hoist, module, "head", "tail");
    caif_verdict verdict = verdict_of(apply, hoist, module, "head", "tail");
    const char *reason = caif_reason_name(verdict.reason);
    ck_assert_msg(strcmp(reason, example->reason) == 0, "%s in: %s", reason, example->body);
    ck_assert_int_eq(foreseen.reason, verdict.reason);

    char *after = ir_print(module);
    if (verdict.reason == CAIF_REASON_NONE) {
        ck_assert_ptr_null(verdict.blocker);
        ck_assert_ptr_eq(LLVMGetNextInstruction(head), ir_find(module, "tail"));
    } else {
        LLVMValueRef marked = ir_find_instruction(module, "blocker");
        ck_assert_ptr_eq(verdict.blocker, marked ? marked : LLVMGetNextInstruction(head));
        ck_assert_str_eq(before, after);
    }
    LLVMDisposeMessage(before);
    LLVMDisposeMessage(after);
    caif_hoist_destroy(hoist);
    ir_dispose(module);
}

/* The names in the block of %head, with a dot for each instruction that has none. */
static inline void assert_order(LLVMModuleRef module, const char *expected)
{
    char order[256] = "";
    FOR_EACH_INSTRUCTION (instruction, LLVMGetInstructionParent(ir_find(module, "head"))) {
        size_t length;
        const char *name = LLVMGetValueName2(instruction, &length);
        size_t used = strlen(order);
        snprintf(order + used, sizeof order - used, "%s%s", used > 0 ? " " : "",
                 length > 0 ? name : ".");
    }
    ck_assert_str_eq(order, expected);
    ir_verify(module);
}

#endif

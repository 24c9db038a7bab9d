/* Fails the Nth allocation of the three analysis handles, for every N. */
#include <caif/alias.h>
#include <caif/hoist.h>
#include <caif/pairs.h>

#include "harness/allocation.h"
#include "harness/prelude.h"
#include "harness/suite.h"

static const char body[] =
    "%slot = alloca [8 x i32] %loaded = load ptr, ptr %p "
    "%x = getelementptr i32, ptr %slot, i32 %k %head = load i32, ptr %x "
    "store i32 0, ptr %loaded "
    "%m = add nsw i32 %k, 1 %y = getelementptr i32, ptr %slot, i32 %m %tail = load i32, ptr %y";

/* A job gives its status, and tells through `is_done` whether it got the full result. */
typedef caif_status job(LLVMModuleRef module, LLVMValueRef head, LLVMValueRef tail, bool *is_done);

static caif_status query(LLVMModuleRef module, LLVMValueRef head, LLVMValueRef tail, bool *is_done)
{
    caif_alias *alias;
    caif_mod_ref effect = CAIF_MOD_REF_BOTH;
    caif_status status = caif_alias_create(module, NULL, &alias);
    if (status == CAIF_OK) {
        status = caif_alias_mod_ref(alias, LLVMGetNextInstruction(head), tail, &effect);
    }
    *is_done = effect == CAIF_MOD_REF_NONE;
    caif_alias_destroy(alias);
    return status;
}

static caif_status discover(LLVMModuleRef module, LLVMValueRef head, LLVMValueRef tail,
                            bool *is_done)
{
    caif_pairs *pairs;
    caif_status status = caif_pairs_create(module, NULL, &pairs);
    if (status == CAIF_OK) {
        status = caif_pairs_scan(pairs, LLVMGetInstructionParent(head));
    }
    caif_pair pair = {.size = sizeof pair};
    *is_done = caif_pairs_next(pairs, &pair) && pair.tail == tail;
    caif_pairs_destroy(pairs);
    return status;
}

static caif_status move(LLVMModuleRef module, LLVMValueRef head, LLVMValueRef tail, bool *is_done)
{
    caif_hoist *hoist;
    caif_verdict verdict = {.size = sizeof verdict};
    caif_status status = caif_hoist_create(module, NULL, &hoist);
    if (status == CAIF_OK) {
        status = caif_hoist_apply(hoist, head, tail, &verdict);
    }
    *is_done = LLVMGetNextInstruction(head) == tail;
    caif_hoist_destroy(hoist);
    return status;
}

static job *const jobs[] = {query, discover, move};

START_TEST(a_failed_allocation_is_an_error_and_leaves_a_valid_module)
{
    LLVMModuleRef module = parse_body(body);
    LLVMValueRef head = ir_find(module, "head");
    LLVMValueRef tail = ir_find(module, "tail");

    size_t failures = 0;
    for (bool has_failed = true; has_failed; failures += has_failed) {
        bool is_done;
        allocation_fail_at(failures + 1);
        caif_status status = jobs[_i](module, head, tail, &is_done);
        has_failed = allocation_stop_failing();

        ck_assert_int_eq(status, has_failed ? CAIF_ERROR_MEMORY : CAIF_OK);
        ck_assert(is_done != has_failed);
        ir_verify(module);
    }
    ck_assert_uint_ge(failures, 2);
    ir_dispose(module);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_failed_allocation_is_an_error_and_leaves_a_valid_module, jobs);
}

/* Lifts a module as each allocation fails in turn. The test must be linked with a wrapped calloc.
 */
#ifndef TESTS_ISE_LIFTED_ALLOCATION_H
#define TESTS_ISE_LIFTED_ALLOCATION_H

#include "harness/allocation.h"
#include "lifted.h"

static inline void lifted_fail_each_allocation(LLVMModuleRef (*parse)(void))
{
    size_t number = 0;
    for (bool has_failed = true; has_failed;) {
        struct lifted lifted = {.module = parse()};
        allocation_fail_at(++number);
        bool succeeded = lifted_try(&lifted, 2);
        has_failed = allocation_stop_failing();
        ck_assert_msg(succeeded != has_failed, "allocation %zu", number);
        ir_verify(lifted.module);
        lifted_release(&lifted);
    }
    ck_assert_uint_gt(number, 10);
}

#endif

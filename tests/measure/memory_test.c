/* Fails each allocation of a fully watched run in turn. */
#include <fcntl.h>
#include <unistd.h>

#include "api/handles.h"
#include "harness/allocation.h"
#include "measure/rig.h"

static fusesim_status watch(fusesim_core *core, const struct program *program, int descriptor)
{
    fusesim_region region = {
        .size = sizeof region,
        .scope = FUSESIM_SCOPE_FUNCTION,
        .function_address = CODE,
        .warmup_instructions = 10000,
    };
    fusesim_profile *profile = NULL;

    fusesim_status status = fusesim_core_set_region(core, &region);
    status = status ? status : fusesim_core_enable_profile(core);
    status = status ? status : fusesim_core_open_pipeline_log(core, descriptor, 0, 0);
    status = status ? status : core_consume(core, program->records.items, program->records.count);
    status = status ? status : fusesim_core_finish(core);
    status = status ? status : fusesim_core_close_pipeline_log(core, NULL);
    status = status ? status : fusesim_profile_create(core, NULL, &profile);
    fusesim_profile_destroy(profile);
    return status;
}

START_TEST(every_failed_allocation_is_reported)
{
    struct program program = {0};
    for (unsigned depth = 0; depth < 20; depth++) {
        emit_access(&program, RISCV_OP_LD, A, 0, BASE, DATA);
        emit_transfer(&program, RISCV_OP_JAL, RISCV_RA, X0, program.pc + 8);
    }
    int descriptor = open("/dev/null", O_WRONLY);

    size_t number = 0;
    for (bool has_failed = true; has_failed;) {
        fusesim_core *core = create_core("llc_banks=1");
        allocation_fail_at(++number);
        fusesim_status status = watch(core, &program, descriptor);
        has_failed = allocation_stop_failing();
        ck_assert_int_eq(status, has_failed ? FUSESIM_ERROR_MEMORY : FUSESIM_OK);
        fusesim_core_destroy(core);
    }
    ck_assert_uint_gt(number, 4);
    close(descriptor);
    arena_release(&program.arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_failed_allocation_is_reported);
}

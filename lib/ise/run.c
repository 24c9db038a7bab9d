#include "ise/run.h"

#include "ise/lift.h"
#include "ise/rewrite.h"

static struct scalar_limits limits_of(const struct settings *settings)
{
    return (struct scalar_limits){
        .read_ports = (uint32_t)settings->ise_read_ports,
        .write_ports = (uint32_t)settings->ise_write_ports,
        .instruction_count =
            settings->level == LEVEL_OFF ? 0 : (uint32_t)settings->ise_instructions,
        .area_milliadders = settings->ise_area_milliadders,
        .budget = settings->ise_budget,
    };
}

static struct simd_machine machine_of(const struct settings *settings)
{
    return (struct simd_machine){
        .width = (uint32_t)settings->vector_width,
        .allows_partial = settings->level == LEVEL_FULL && settings->partial_vectors,
        .read_ports = (uint32_t)settings->ise_read_ports,
        .write_ports = (uint32_t)settings->ise_write_ports,
        .shuffle_cycles = (uint32_t)settings->shuffle_cycles,
        .extract_cycles = (uint32_t)settings->extract_cycles,
        .has_free_transfers = settings->free_transfers,
        .circuit_penalty = (uint32_t)settings->circuit_penalty,
        .circuit_budget = settings->circuit_budget,
    };
}

static unsigned unroll_factor_of(const struct settings *settings)
{
    bool unrolls = settings->level == LEVEL_FULL && settings->unroll;
    return unrolls ? (unsigned)settings->ise_unroll_factor : 1;
}

caif_status ise_run(const struct ise_request *request, LLVMModuleRef module, bool rewrites,
                    struct ise_results *results, struct diagnostic *error)
{
    const struct settings *settings = &request->settings;
    struct discovery found = {.limits = limits_of(settings), .machine = machine_of(settings)};
    struct flow_program *program = &found.program;
    struct diagnostic fault = {0};
    struct arena arena = {0};

    bool done =
        lift_program(program, &arena, module, settings, &request->components,
                     unroll_factor_of(settings)) &&
        scalar_discover(&found.scalars, &arena, program, &found.limits) &&
        simd_discover(&found.vectors, &arena, program, &found.scalars, &found.machine) &&
        selection_check(&arena, program, &found.scalars, &found.vectors, &found.limits, &fault) &&
        results_fill(results, &found) &&
        (!rewrites || rewrite_program(&arena, module, program, &found.scalars, &found.vectors));
    bool is_exhausted = arena.exhausted;
    arena_release(&arena);

    if (is_exhausted || (!done && !fault.message[0])) {
        return FAIL(error, CAIF_ERROR_MEMORY, "out of memory");
    }
    return done ? CAIF_OK
                : FAIL(error, CAIF_ERROR_REFUSED,
                       "internal error: the selection fails its check: %s", fault.message);
}

/**
 * @file
 * The planner: chooses a function's pairs, lets the caller change its choices, and makes them.
 *
 * A pair is made in one of two ways. *Clustering* makes the accesses neighbours in the IR, on one
 * pointer, and trusts the back end to keep them so. *Packing* goes on to replace them with one
 * inline-assembly pseudo-instruction, so that they are neighbours with one base register in the
 * binary. Later passes cannot see into it, so apply a plan straight before code generation.
 *
 * @code
 * caif_step step = {.size = sizeof step};
 * caif_plan_build(plan, function);
 * for (size_t index = 0; index < caif_plan_count(plan); index++) {
 *     caif_plan_get_step(plan, index, &step);
 *     if (is_critical(step.head)) {
 *         caif_plan_set_action(plan, index, CAIF_ACTION_LEAVE, NULL);
 *     }
 * }
 * caif_plan_apply(plan);
 * @endcode
 */
#ifndef CAIF_PLAN_H
#define CAIF_PLAN_H

#include <llvm-c/Types.h>
#include <stdbool.h>

#include <caif/options.h>
#include <caif/reason.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Holds the plan for one function at a time. One thread at a time. */
typedef struct caif_plan caif_plan;

/** What to do with a pair. The values are permanent. */
typedef enum caif_action CAIF_ENUM_BASE {
    CAIF_ACTION_LEAVE = 0,   /**< Leave both accesses where they are. */
    CAIF_ACTION_CLUSTER = 1, /**< Make them neighbours in the IR. */
    CAIF_ACTION_PACK = 2,    /**< Make them one pseudo-instruction. */
} caif_action;

/** One pair of a plan. Its instructions are NULL once the plan is applied, since some are gone. */
typedef struct caif_step {
    size_t size;            /**< Set by the caller to `sizeof(caif_step)`. */
    LLVMValueRef head;      /**< The earlier access. */
    LLVMValueRef tail;      /**< The later access. */
    int64_t distance_bytes; /**< The tail's address minus the head's. */
    caif_action action;     /**< What will be done; afterwards, what was done. */
    caif_reason reason;     /**< Why it is left, or only clustered; ::CAIF_REASON_NONE if packed. */
    LLVMValueRef blocker;   /**< The instruction in the way, or NULL. */
    bool sinks;             /**< Whether the head sinks to the tail, instead of the tail rising. */
} caif_step;

/**
 * Creates an empty plan.
 * @param module It is borrowed, and must outlive the handle.
 * @param options The settings to copy, or NULL for the defaults.
 * @param[out] plan Receives the handle, which the caller owns; NULL on failure.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_MEMORY or ::CAIF_ERROR_VERSION.
 */
CAIF_API caif_status caif_plan_create(LLVMModuleRef module, const caif_options *options,
                                      caif_plan **plan);

/**
 * Frees a plan. What it has applied stays.
 * @param plan A handle, or NULL.
 */
CAIF_API void caif_plan_destroy(caif_plan *plan);

/**
 * Tells why the last failed call on this handle failed.
 * @param plan A handle.
 * @return A message, empty if nothing has failed. It lasts until the handle's next failure.
 */
CAIF_API const char *caif_plan_error(const caif_plan *plan);

/**
 * Analyses the whole module once, for all the plans that this handle makes from now on. Without
 * this call, each function is judged alone, and the module may change at any time.
 *
 * What is found about one function rests on all the others. So the module must be complete, and
 * after any change that this handle did not make, this must be called again before the next build,
 * edit or application. A function to which a plan has been applied is judged alone from then on.
 *
 * @param plan A handle. Its steps stay as they are.
 * @return ::CAIF_OK; or ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_INVALID_IR or ::CAIF_ERROR_MEMORY, and
 *         then each function is judged alone.
 */
CAIF_API caif_status caif_plan_analyze_module(caif_plan *plan);

/**
 * Plans a function, in place of the last one, and changes nothing in it.
 *
 * There is a step for each pair chosen, and one for the first refused candidate of each access
 * that is left without a partner. Unused loads get none. Steps come block by block, loads before
 * stores, in the order in which they will be made: one may be legal only after those before it.
 *
 * @param plan A handle.
 * @param function A function of the module. It must exist for as long as this plan is edited or
 *        applied, though its body may change.
 * @return ::CAIF_OK; or ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_INVALID_IR or ::CAIF_ERROR_MEMORY, and
 *         then the plan is empty.
 */
CAIF_API caif_status caif_plan_build(caif_plan *plan, LLVMValueRef function);

/**
 * Tells how many steps a plan has.
 * @param plan A handle.
 * @return The number of steps; zero for NULL.
 */
CAIF_API size_t caif_plan_count(const caif_plan *plan);

/**
 * Reads a step.
 * @param plan A handle.
 * @param index Below caif_plan_count().
 * @param[in,out] step A structure whose `size` is set.
 * @return ::CAIF_OK or ::CAIF_ERROR_ARGUMENT.
 */
CAIF_API caif_status caif_plan_get_step(caif_plan *plan, size_t index, caif_step *step);

/**
 * Changes what a step does. This overrules the planner on what pays, never on what is legal.
 * @param plan A handle whose plan is built and not yet applied.
 * @param index Below caif_plan_count().
 * @param action The new action.
 * @param[out] refusal Receives the reason for a refusal, or ::CAIF_REASON_NONE. May be NULL.
 * @return ::CAIF_OK; or ::CAIF_ERROR_REFUSED, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_STATE or
 *         ::CAIF_ERROR_MEMORY, and then the plan is unchanged.
 */
CAIF_API caif_status caif_plan_set_action(caif_plan *plan, size_t index, caif_action action,
                                          caif_reason *refusal);

/**
 * Appends a step for a pair of the caller's choice. To take an access from the pair that has it,
 * first set that pair's action to ::CAIF_ACTION_LEAVE. If the tail cannot rise, the head sinks
 * where the options allow that.
 * @param plan A handle whose plan is built and not yet applied.
 * @param head An instruction of the planned function, which must be valid.
 * @param tail The instruction that should follow it.
 * @param action What to do with them.
 * @param[out] refusal Receives the reason for a refusal, or ::CAIF_REASON_NONE. May be NULL.
 * @return As caif_plan_set_action().
 */
CAIF_API caif_status caif_plan_add(caif_plan *plan, LLVMValueRef head, LLVMValueRef tail,
                                   caif_action action, caif_reason *refusal);

/**
 * Verifies the function and carries out the plan, once.
 *
 * Each step is checked again when its turn comes. If an earlier step, or any change by the caller,
 * has made it wrong, it does less or nothing, and caif_plan_get_step() tells why. Address
 * arithmetic that is no longer used is left for the back end to delete.
 *
 * @param plan A handle whose plan is built and not yet applied.
 * @return ::CAIF_OK; ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_STATE or ::CAIF_ERROR_INVALID_IR, with
 *         nothing changed; or ::CAIF_ERROR_MEMORY, with the function correct but perhaps changed.
 */
CAIF_API caif_status caif_plan_apply(caif_plan *plan);

/**
 * Gives a remark for each step of an applied plan that was not stale, as caif_optimizer_remarks()
 * does.
 * @param plan A handle.
 * @return Text that lasts until the next build. It is empty unless the option `remarks` is on.
 */
CAIF_API const char *caif_plan_remarks(const caif_plan *plan);

#ifdef __cplusplus
}
#endif

#endif

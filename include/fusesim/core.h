/**
 * @file
 * A simulated core, and its statistics.
 *
 * A core takes executed instructions from fusesim_guest_run() and times them. With the parameter
 * `functional` it only counts them, and the pairs that an ideal decoder would find.
 */
#ifndef FUSESIM_CORE_H
#define FUSESIM_CORE_H

#include <stdbool.h>

#include <fusesim/config.h>

#ifdef __cplusplus
extern "C" {
#endif

/** An out-of-order core with its predictors and caches. */
typedef struct fusesim_core fusesim_core;

/** What a statistic means. Its strings are static. */
typedef struct fusesim_statistic_info {
    size_t size;         /**< Set by the caller to `sizeof(fusesim_statistic_info)`. */
    const char *name;    /**< The name that fusesim_core_statistic() takes; dots nest it in JSON. */
    const char *unit;    /**< Such as `"cycles"`. */
    const char *meaning; /**< A few words. */
    bool is_whole;       /**< Whether it is a count, rather than a ratio. */
} fusesim_statistic_info;

/**
 * Creates a core with empty caches and untrained predictors.
 * @param config Its parameters. If they do not fit together, or a rule needs more register ports
 *        than they give, the message is left there.
 * @param[out] core Receives the handle, which the caller owns; NULL on failure.
 * @return ::FUSESIM_OK, ::FUSESIM_ERROR_ARGUMENT, ::FUSESIM_ERROR_PARAMETER or
 *         ::FUSESIM_ERROR_MEMORY.
 */
FUSESIM_API fusesim_status fusesim_core_create(fusesim_config *config, fusesim_core **core);

/**
 * Frees a core.
 * @param core A handle, or NULL.
 */
FUSESIM_API void fusesim_core_destroy(fusesim_core *core);

/**
 * Tells why the last call on this handle failed.
 * @param core A handle.
 * @return A message, empty if nothing has failed. It lasts until the handle's next failure.
 */
FUSESIM_API const char *fusesim_core_error(const fusesim_core *core);

/**
 * Lets every instruction in flight commit, so that the statistics cover them all.
 * fusesim_guest_run() does this when its guest stops. More instructions may follow.
 * @param core A handle.
 * @return ::FUSESIM_OK, ::FUSESIM_ERROR_ARGUMENT, ::FUSESIM_ERROR_MEMORY or
 *         ::FUSESIM_ERROR_INTERNAL.
 */
FUSESIM_API fusesim_status fusesim_core_finish(fusesim_core *core);

/**
 * Reads a statistic as it stands. A count is exact up to 2^53.
 * @param core A handle.
 * @param name The statistic, such as `"cycles"` or `"pairs.sbr_contiguous"`; or `"rules."` and a
 *        rule's name, for the pairs that it fused.
 * @param[out] value Receives it.
 * @return ::FUSESIM_OK; ::FUSESIM_ERROR_STATE for one that this core does not measure, such as
 *         cycles when it is functional, or for any while its region has given nothing;
 *         ::FUSESIM_ERROR_ARGUMENT for an unknown name.
 */
FUSESIM_API fusesim_status fusesim_core_statistic(fusesim_core *core, const char *name,
                                                  double *value);

/**
 * Tells how many statistics there are. Safe on any thread.
 * @return One more than the highest index that fusesim_statistic_describe() takes.
 */
FUSESIM_API size_t fusesim_statistic_count(void);

/**
 * Describes a statistic. Safe on any thread.
 * @param index Below fusesim_statistic_count(). A statistic's index may differ between releases.
 * @param[in,out] info A structure whose `size` is set.
 * @return ::FUSESIM_OK or ::FUSESIM_ERROR_ARGUMENT.
 */
FUSESIM_API fusesim_status fusesim_statistic_describe(size_t index, fusesim_statistic_info *info);

#ifdef __cplusplus
}
#endif

#endif

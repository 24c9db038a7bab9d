/**
 * @file
 * Parameters of the core and the guest, reached by name.
 *
 * Cores and guests copy their configuration when they are created, so the caller may change or
 * destroy it afterwards. In names and choices, letter case is ignored and `-` stands for `_`.
 */
#ifndef FUSESIM_CONFIG_H
#define FUSESIM_CONFIG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <fusesim/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The newest format of core file that fusesim_config_load() reads. It reads all older ones. */
#define FUSESIM_CORE_FILE_VERSION 1

/** A value for every parameter. */
typedef struct fusesim_config fusesim_config;

/** What a parameter means and accepts. Its strings are static. */
typedef struct fusesim_parameter_info {
    size_t size;            /**< Set by the caller to `sizeof(fusesim_parameter_info)`. */
    const char *name;       /**< The name that fusesim_config_set() takes. */
    const char *help;       /**< A few words. A final `*` marks a modelling choice. */
    uint64_t default_value; /**< The value in a new configuration. */
    uint64_t minimum;       /**< The lowest value. */
    uint64_t maximum;       /**< The highest value. */
    /** The names of the values 0 to `maximum`, then NULL; or NULL if the value is a number. */
    const char *const *choices;
    bool describes_core; /**< Whether presets and core files set it; if not, it belongs to a run. */
} fusesim_parameter_info;

/**
 * Creates a configuration for the `gracemont` core with `cons-sbr64` fusion.
 * @param[out] config Receives the handle, which the caller owns; NULL on failure.
 * @return ::FUSESIM_OK, ::FUSESIM_ERROR_ARGUMENT or ::FUSESIM_ERROR_MEMORY.
 */
FUSESIM_API fusesim_status fusesim_config_create(fusesim_config **config);

/**
 * Frees a configuration.
 * @param config A handle, or NULL.
 */
FUSESIM_API void fusesim_config_destroy(fusesim_config *config);

/**
 * Tells why the last call on this handle failed, or why no core could be made from it.
 * @param config A handle.
 * @return A message, empty if nothing has failed. It lasts until the handle's next failure.
 */
FUSESIM_API const char *fusesim_config_error(const fusesim_config *config);

/**
 * Sets every parameter that describes the core, `fusion` among them, and its rules. Those that
 * belong to a run, such as `functional` and the guest's limits, stay. On failure nothing changes.
 * @param config A handle.
 * @param core A preset, `"gracemont"` or `"golden-cove"`; or else the path of a core file.
 * @return ::FUSESIM_OK; ::FUSESIM_ERROR_PARAMETER for an unknown name, a bad value or an impossible
 *         core; ::FUSESIM_ERROR_FORMAT for a malformed file; ::FUSESIM_ERROR_UNSUPPORTED for one of
 *         a later version; ::FUSESIM_ERROR_IO, ::FUSESIM_ERROR_ARGUMENT or ::FUSESIM_ERROR_MEMORY.
 */
FUSESIM_API fusesim_status fusesim_config_load(fusesim_config *config, const char *core);

/**
 * Sets a parameter from text. On failure it keeps its value.
 * @param config A handle.
 * @param name The parameter, such as `"rob_entries"`.
 * @param text One of its choices, or a number within its bounds. A number may end in K, M or G.
 * @return ::FUSESIM_OK, ::FUSESIM_ERROR_ARGUMENT or ::FUSESIM_ERROR_PARAMETER.
 */
FUSESIM_API fusesim_status fusesim_config_set(fusesim_config *config, const char *name,
                                              const char *text);

/**
 * Reads a parameter.
 * @param config A handle.
 * @param name The parameter.
 * @param[out] value Receives the number, or the position of the choice.
 * @return ::FUSESIM_OK, ::FUSESIM_ERROR_ARGUMENT or ::FUSESIM_ERROR_PARAMETER.
 */
FUSESIM_API fusesim_status fusesim_config_get(fusesim_config *config, const char *name,
                                              uint64_t *value);

/**
 * Tells how many parameters there are. Safe on any thread.
 * @return One more than the highest index that fusesim_parameter_describe() takes.
 */
FUSESIM_API size_t fusesim_parameter_count(void);

/**
 * Describes a parameter. Safe on any thread.
 * @param index Below fusesim_parameter_count(). A parameter's index may differ between releases.
 * @param[in,out] info A structure whose `size` is set.
 * @return ::FUSESIM_OK or ::FUSESIM_ERROR_ARGUMENT.
 */
FUSESIM_API fusesim_status fusesim_parameter_describe(size_t index, fusesim_parameter_info *info);

#ifdef __cplusplus
}
#endif

#endif

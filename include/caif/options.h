/**
 * @file
 * Settings, reached by name.
 *
 * A handle that takes options copies them when it is created, so the caller may change or destroy
 * them afterwards. In names and choices, letter case is ignored and `-` stands for `_`.
 * caif_option_describe() lists every option.
 */
#ifndef CAIF_OPTIONS_H
#define CAIF_OPTIONS_H

#include <stddef.h>
#include <stdint.h>

#include <caif/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A value for every option. Threads may share it while none of them changes it or fails on it. */
typedef struct caif_options caif_options;

/** What an option means and accepts. Its strings are static. */
typedef struct caif_option_info {
    size_t size;            /**< Set by the caller to `sizeof(caif_option_info)`. */
    const char *name;       /**< The name that caif_options_set() takes. */
    const char *help;       /**< One sentence. */
    uint64_t default_value; /**< The value in new options. */
    uint64_t minimum;       /**< The lowest value. */
    uint64_t maximum;       /**< The highest value. */
    /** The names of the values 0 to `maximum`, then NULL; or NULL if the option is a number. */
    const char *const *choices;
} caif_option_info;

/**
 * Creates options with their defaults.
 * @param[out] options Receives the handle, which the caller owns; NULL on failure.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_MEMORY.
 */
CAIF_API caif_status caif_options_create(caif_options **options);

/**
 * Frees options.
 * @param options A handle, or NULL.
 */
CAIF_API void caif_options_destroy(caif_options *options);

/**
 * Tells why the last call on this handle failed.
 * @param options A handle.
 * @return A message, empty if nothing has failed. It lasts until the handle's next failure.
 */
CAIF_API const char *caif_options_error(const caif_options *options);

/**
 * Sets an option from text. On failure the option keeps its value.
 * @param options A handle.
 * @param name The option, such as `"level"`.
 * @param text One of its choices, or a number within its bounds. `rules` also takes a file, as
 *     caif_rules_load() does, and `hints` takes a model's file. Either is read now.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_MEMORY or ::CAIF_ERROR_OPTION.
 */
CAIF_API caif_status caif_options_set(caif_options *options, const char *name, const char *text);

/**
 * Reads an option.
 * @param options A handle.
 * @param name The option.
 * @param[out] value Receives the number, or the position of the choice. For `rules` or `hints`
 *     from a file or a handle, it is one past the last choice.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_OPTION.
 */
CAIF_API caif_status caif_options_get(caif_options *options, const char *name, uint64_t *value);

/**
 * Tells how many options there are. Safe on any thread.
 * @return One more than the highest index that caif_option_describe() takes.
 */
CAIF_API size_t caif_option_count(void);

/**
 * Describes an option. Safe on any thread.
 * @param index Below caif_option_count(). An option's index may differ between releases.
 * @param[in,out] info A structure whose `size` is set.
 * @return ::CAIF_OK or ::CAIF_ERROR_ARGUMENT.
 */
CAIF_API caif_status caif_option_describe(size_t index, caif_option_info *info);

#ifdef __cplusplus
}
#endif

#endif

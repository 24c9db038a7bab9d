/**
 * @file
 * Name hints: decision trees that guess a branch's way from the words in its condition.
 *
 * A handle holds one model, and any number of branches from training files to learn or test it on.
 *
 * @code
 * caif_hints_add(hints, "zip.branches", text, size);
 * caif_hints_train(hints);
 * caif_options_set_hints(options, hints);
 * @endcode
 */
#ifndef CAIF_HINTS_H
#define CAIF_HINTS_H

#include <stdbool.h>

#include <caif/options.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A model, some branches, the settings for training, and the last scores. */
typedef struct caif_hints caif_hints;

/**
 * How well one predictor did on some branch sites. Where it prefers neither way it counts as half
 * right. Shares run from 0 to 1, and are 0 if there are no sites.
 */
typedef struct caif_hint_score {
    size_t size;         /**< Set by the caller to `sizeof(caif_hint_score)`. */
    const char *program; /**< NULL for all programs together. It lasts as long as the handle. */
    /**
     * A static string: `majority` (the commoner way in training), `llvm`, `heuristics` (CAIF's),
     * `hints` (the model alone), `combined` (what the optimizer uses) or `best` (hindsight).
     */
    const char *predictor;
    bool only_hinted;     /**< Whether the sites are just those the model has an opinion on. */
    bool was_trained_on;  /**< Whether the model saw the program, which flatters it. */
    uint64_t sites;       /**< How many of the sites ran. */
    uint64_t executions;  /**< How often they ran. */
    double site_accuracy; /**< The share of the sites whose commoner way it chose. */
    double site_coverage; /**< The share of the sites at which it preferred a way. */
    double site_brier;    /**< Its probability's mean squared error, each site counting once. */
    double execution_accuracy; /**< The share of the executions that went the way it chose. */
    double execution_coverage; /**< The share of the executions for which it preferred a way. */
    double execution_brier;    /**< Its probability's mean squared error over the executions. */
} caif_hint_score;

/**
 * Creates a handle with the shipped model and no branches.
 * @param[out] hints Receives the handle, which the caller owns; NULL on failure.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_MEMORY.
 */
CAIF_API caif_status caif_hints_create(caif_hints **hints);

/**
 * Frees a handle and the texts that it gave out.
 * @param hints A handle, or NULL.
 */
CAIF_API void caif_hints_destroy(caif_hints *hints);

/**
 * Tells why the last call on this handle failed.
 * @param hints A handle.
 * @return A message, empty if nothing has failed. It lasts until the handle's next failure.
 */
CAIF_API const char *caif_hints_error(const caif_hints *hints);

/**
 * Replaces the model with the one in a text. On failure the model is unchanged.
 * @param hints A handle.
 * @param name What messages call the file.
 * @param text Its content, borrowed for the call. It needs no terminator.
 * @param text_bytes The length of `text`.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_MEMORY or ::CAIF_ERROR_INVALID_HINTS
 *         (the message has the line).
 */
CAIF_API caif_status caif_hints_parse(caif_hints *hints, const char *name, const char *text,
                                      size_t text_bytes);

/**
 * Writes the model as the text of its file.
 * @param hints A handle.
 * @param[out] text Receives a string that lasts until the next such call.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_MEMORY.
 */
CAIF_API caif_status caif_hints_show(caif_hints *hints, const char **text);

/**
 * Adds the branches of a training file. On failure it adds nothing.
 * @param hints A handle.
 * @param name What messages call the file.
 * @param text Its content, borrowed for the call. It needs no terminator.
 * @param text_bytes The length of `text`.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_MEMORY or ::CAIF_ERROR_INVALID_HINTS
 *         (the message has the line).
 */
CAIF_API caif_status caif_hints_add(caif_hints *hints, const char *name, const char *text,
                                    size_t text_bytes);

/**
 * Changes a setting of the training. On failure it keeps its value.
 * @param hints A handle.
 * @param name `max_tests`, `min_cases`, `confidence` or `program_cases`.
 * @param text A whole number.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_OPTION.
 */
CAIF_API caif_status caif_hints_set(caif_hints *hints, const char *name, const char *text);

/**
 * Replaces the model with one learnt from the branches. On failure the model is unchanged.
 * @param hints A handle.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_MEMORY or ::CAIF_ERROR_STATE (no branch
 *         has run).
 */
CAIF_API caif_status caif_hints_train(caif_hints *hints);

/**
 * Scores the model and its rivals on the branches, for caif_hints_get_score().
 * @param hints A handle.
 * @param cross_validate Instead of the handle's model, use for each program one that is learnt
 *     from all the other programs.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_MEMORY or ::CAIF_ERROR_STATE (no branch
 *         has run, or one program is too few).
 */
CAIF_API caif_status caif_hints_evaluate(caif_hints *hints, bool cross_validate);

/**
 * Gives a score of the last evaluation. They come program by program, with all together last.
 * @param hints A handle.
 * @param index From zero.
 * @param[in,out] score A structure whose `size` is set.
 * @return ::CAIF_OK, or ::CAIF_ERROR_ARGUMENT past the last one.
 */
CAIF_API caif_status caif_hints_get_score(const caif_hints *hints, size_t index,
                                          caif_hint_score *score);

/**
 * Sets the option `hints` to a copy of a handle's model.
 * @param options A handle.
 * @param hints Borrowed for the call.
 * @return ::CAIF_OK or ::CAIF_ERROR_ARGUMENT.
 */
CAIF_API caif_status caif_options_set_hints(caif_options *options, const caif_hints *hints);

#ifdef __cplusplus
}
#endif

#endif

/**
 * @file
 * Allocates registers and schedules RISC-V assembly with a SAT solver, and tells what it proved.
 *
 * No function comes out with a higher cost than it had. Every rewritten one is checked; one that
 * fails is not used, and gets a warning. The options `goal`, `budget`, `file_budget` and
 * `time_limit_ms` steer it. Unless the last is set, the same input gives the same output.
 *
 * @code
 * caif_exact *exact;
 * if (caif_exact_create(assembly, &exact) == CAIF_OK) {
 *     if (caif_exact_solve(exact, "kernel.s", text, text_bytes) == CAIF_OK) {
 *         fputs(caif_exact_text(exact, NULL), stdout);
 *     }
 *     caif_exact_destroy(exact);
 * }
 * @endcode
 */
#ifndef CAIF_EXACT_H
#define CAIF_EXACT_H

#include <caif/assembly.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Solves any number of files in turn, and keeps the last one's text and results. */
typedef struct caif_exact caif_exact;

/** What became of a function. The values are permanent. */
typedef enum caif_outcome CAIF_ENUM_BASE {
    CAIF_OUTCOME_SKIPPED = 0,   /**< It was not solved, for a reason. */
    CAIF_OUTCOME_UNCHANGED = 1, /**< Nothing cheaper was found, and nothing cheaper ruled out. */
    CAIF_OUTCOME_IMPROVED = 2,  /**< It costs less than it did, and more than its bound. */
    CAIF_OUTCOME_OPTIMAL = 3,   /**< Its cost meets its bound, whether or not it changed. */
} caif_outcome;

/** One function's result. Costs are the model's; for the goal `size` they are bytes. */
typedef struct caif_exact_function {
    size_t size;             /**< Set by the caller to `sizeof(caif_exact_function)`. */
    const char *name;        /**< Its label, without quotes. */
    caif_outcome outcome;    /**< If it is skipped, the costs are zero where they are unknown. */
    const char *reason;      /**< Why it was skipped; otherwise NULL. */
    uint64_t instructions;   /**< In the input. */
    uint64_t cost_before;    /**< Of the input as it was written. */
    uint64_t cost_heuristic; /**< After caif_assembly_schedule(). */
    uint64_t cost_after;     /**< Of the output. */
    uint64_t lower_bound;    /**< No rewriting within the model costs less. */
    uint64_t work;           /**< The part of the budget that it took. */
    double seconds;          /**< The wall-clock time that it took. */
    size_t block_count;      /**< For caif_exact_get_block(). */
} caif_exact_function;

/** One block's result. Its costs are those of one execution, so they lack the weight. */
typedef struct caif_exact_block {
    size_t size;             /**< Set by the caller to `sizeof(caif_exact_block)`. */
    uint64_t weight;         /**< How often it runs: by a profile, or by its loop depth. */
    uint64_t instructions;   /**< Where the search started. */
    uint64_t cost_heuristic; /**< After caif_assembly_schedule(). */
    uint64_t cost_after;     /**< In the output. */
    /** Holds only while each value enters and leaves the block where it does in the output. */
    uint64_t local_bound;
    double seconds; /**< The wall-clock time spent on it alone. */
} caif_exact_block;

/** How far a run has come. */
typedef struct caif_exact_progress {
    size_t size;           /**< The library's `sizeof(caif_exact_progress)`. */
    const char *function;  /**< The one being solved. */
    size_t functions_done; /**< How many came before it. */
    size_t function_count; /**< How many there are to solve. */
    uint64_t cost_before;  /**< Its cost in the input. */
    uint64_t cost;         /**< The lowest found so far. */
    uint64_t lower_bound;  /**< The highest proved so far. */
    uint64_t work;         /**< What it has taken so far. */
    uint64_t budget;       /**< What it may take. */
} caif_exact_progress;

/**
 * Hears of a run's progress, often, on the thread of the run. It may not use the handle.
 * @param context The caller's own.
 * @param progress Lasts for the call.
 * @return Zero to go on. Anything else ends the search as a spent budget does: the run succeeds,
 *         with the best that it has found.
 */
typedef int caif_progress_callback(void *context, const caif_exact_progress *progress);

/**
 * Creates an exact solver.
 * @param assembly The scheduler whose options, facts and reserved registers it obeys, including
 *        those that are added later. It is borrowed until the solver is destroyed.
 * @param[out] exact Receives the handle, which the caller owns; NULL on failure.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_MEMORY.
 */
CAIF_API caif_status caif_exact_create(const caif_assembly *assembly, caif_exact **exact);

/**
 * Frees a solver, its text and its results.
 * @param exact A handle, or NULL.
 */
CAIF_API void caif_exact_destroy(caif_exact *exact);

/**
 * Tells why the last call on this handle failed.
 * @param exact A handle.
 * @return A message, empty if nothing has failed. It lasts until the handle's next failure.
 */
CAIF_API const char *caif_exact_error(const caif_exact *exact);

/**
 * Chooses a function for all later runs. Until the first call, every function is solved. After it,
 * those that are not chosen are only scheduled, and have no result.
 * @param exact A handle.
 * @param symbol The function's label, without quotes, or NULL to choose nothing more. It is copied.
 *        A symbol that a file does not define is ignored there.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_MEMORY.
 */
CAIF_API caif_status caif_exact_choose(caif_exact *exact, const char *symbol);

/**
 * Tells all later runs how often the parts of a function ran, in place of its loop depths.
 *
 * Its branches, jumps, calls and returns each end a stretch of its code. If the text has another
 * number of those, the counts are not used, and the run warns. A symbol may be given counts more
 * than once, as static functions share names: the first that fit are used.
 *
 * @param exact A handle.
 * @param symbol The function's label, without quotes. It is copied.
 * @param runs Two for each stretch, in order: the executions of its first instruction, and of its
 *        last. They are copied. fusesim's profile has them in this form.
 * @param stretch_count Half the length of `runs`.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_MEMORY.
 */
CAIF_API caif_status caif_exact_add_runs(caif_exact *exact, const char *symbol,
                                         const uint64_t *runs, size_t stretch_count);

/**
 * Sets the one callback that hears of all later runs.
 * @param exact A handle.
 * @param callback A function, or NULL for none.
 * @param context Its first argument.
 * @return ::CAIF_OK or ::CAIF_ERROR_ARGUMENT.
 */
CAIF_API caif_status caif_exact_listen(caif_exact *exact, caif_progress_callback *callback,
                                       void *context);

/**
 * Solves one file of GNU-syntax assembly. After a failure there is no text, warning or result.
 * @param exact A handle.
 * @param name What messages call the file.
 * @param text Its contents, borrowed for the call. They need no terminator, and may not be the
 *        handle's own text.
 * @param text_bytes Their length, below 2 GiB.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_MEMORY, or ::CAIF_ERROR_INVALID_ASSEMBLY
 *         if the input is not text or is not RISC-V assembly.
 */
CAIF_API caif_status caif_exact_solve(caif_exact *exact, const char *name, const char *text,
                                      size_t text_bytes);

/**
 * Gives the last run's output.
 * @param exact A handle.
 * @param[out] text_bytes Receives the length without the terminator. May be NULL.
 * @return Terminated text that lasts until the handle's next run.
 */
CAIF_API const char *caif_exact_text(const caif_exact *exact, size_t *text_bytes);

/**
 * Gives one of the last run's warnings.
 * @param exact A handle.
 * @param index Counts from zero.
 * @return One line, without a newline, that lasts until the handle's next run; NULL past the last.
 */
CAIF_API const char *caif_exact_warning(const caif_exact *exact, size_t index);

/**
 * Gives a remark for each function of the last run, if the option `remarks` is on.
 * @param exact A handle.
 * @return YAML like that of caif_optimizer_remarks(), which lasts until the handle's next run.
 */
CAIF_API const char *caif_exact_remarks(const caif_exact *exact);

/**
 * Gives the last run's result for one function. Its strings last until the handle's next run.
 * @param exact A handle.
 * @param index Counts from zero, in the order of the file.
 * @param[in,out] function A structure whose `size` is set.
 * @return ::CAIF_OK, or ::CAIF_ERROR_ARGUMENT, as past the last function.
 */
CAIF_API caif_status caif_exact_get_function(const caif_exact *exact, size_t index,
                                             caif_exact_function *function);

/**
 * Gives the last run's result for one block.
 * @param exact A handle.
 * @param function_index As for caif_exact_get_function().
 * @param index Below the function's `block_count`, in the order of the file.
 * @param[in,out] block A structure whose `size` is set.
 * @return ::CAIF_OK or ::CAIF_ERROR_ARGUMENT.
 */
CAIF_API caif_status caif_exact_get_block(const caif_exact *exact, size_t function_index,
                                          size_t index, caif_exact_block *block);

/**
 * Names an outcome.
 * @param outcome Any value.
 * @return A static string such as "optimal".
 */
CAIF_API const char *caif_outcome_name(caif_outcome outcome);

#ifdef __cplusplus
}
#endif

#endif

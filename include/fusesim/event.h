/**
 * @file
 * Watching instructions leave a core: callbacks, and a pipeline log for the Konata viewer.
 *
 * Both see only the instructions that the core measures, and neither changes a statistic.
 */
#ifndef FUSESIM_EVENT_H
#define FUSESIM_EVENT_H

#include <fusesim/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The cycle of a stage that was not reached, and of every stage on a functional core. */
#define FUSESIM_NEVER UINT64_MAX

/** A kind of pair, as in the statistics under `pairs`. The values are permanent. */
typedef enum fusesim_pair_kind FUSESIM_ENUM_BASE {
    FUSESIM_PAIR_NONE = 0,            /**< Not fused. */
    FUSESIM_PAIR_SBR_CONTIGUOUS = 1,  /**< Neighbours with one base and contiguous bytes. */
    FUSESIM_PAIR_SBR_64B = 2,         /**< Neighbours with one base, within the span. */
    FUSESIM_PAIR_DBR = 3,             /**< Neighbours with different bases. */
    FUSESIM_PAIR_NON_CONSECUTIVE = 4, /**< With other instructions between them. */
    FUSESIM_PAIR_IDIOM = 5,           /**< Neighbours other than two loads or two stores. */
} fusesim_pair_kind;

/** Why two accesses did not fuse. The values are permanent. */
typedef enum fusesim_reason FUSESIM_ENUM_BASE {
    FUSESIM_REASON_NONE = 0,                 /**< There is nothing to explain. */
    FUSESIM_REASON_FUSION_OFF = 1,           /**< `cons-sbr64` would fuse them; `none` does not. */
    FUSESIM_REASON_NOT_NEIGHBOURS = 2,       /**< Other instructions lie between them. */
    FUSESIM_REASON_BASES_DIFFER = 3,         /**< They have different base registers. */
    FUSESIM_REASON_HEAD_OVERWRITES_BASE = 4, /**< The head loads the tail's base register. */
    FUSESIM_REASON_NOT_CONTIGUOUS = 5,       /**< Their bytes do not adjoin, as the mode needs. */
    FUSESIM_REASON_HEAD_LEFT_QUEUE = 6,      /**< The head was renamed before the tail came. */
    FUSESIM_REASON_NOT_PREDICTED = 7,        /**< The fusion predictor was not confident. */
    FUSESIM_REASON_HEAD_UNSUITABLE = 8,      /**< The predicted head is paired, or another kind. */
    FUSESIM_REASON_TOO_MANY_OVERLAP = 9,     /**< Too many predicted pairs were open. */
    FUSESIM_REASON_DEPENDS_ON_HEAD = 10,     /**< The tail needs the head's result. */
    FUSESIM_REASON_SERIALIZING_BETWEEN = 11, /**< A fence or the like lies between them. */
    FUSESIM_REASON_STORE_BETWEEN = 12,       /**< A store lies between two stores. */
    FUSESIM_REASON_MEMORY_DEPENDENCE = 13,   /**< A load is expected to need a store of the pair. */
    FUSESIM_REASON_DEADLOCK = 14,            /**< The pair came to wait for itself. */
    FUSESIM_REASON_SPAN_TOO_WIDE = 15,       /**< The predicted pair spanned too many bytes. */
    FUSESIM_REASON_FLUSHED = 16,             /**< A flush fell between them. */
    FUSESIM_REASON_NO_RULE = 17,             /**< No enabled rule of the set takes them. */
} fusesim_reason;

/** An instruction that commits or is flushed. */
typedef struct fusesim_event {
    size_t size;          /**< The library's `sizeof(fusesim_event)`; fields are only ever added. */
    uint64_t number;      /**< Its place among all that the core was given, from 1. */
    uint64_t pc;          /**< Its address. */
    uint64_t address;     /**< The address of its data, or 0 if it accesses or prefetches none. */
    uint32_t encoding;    /**< The upper half is zero when it is compressed. */
    bool is_flushed;      /**< If so, it will come again under the same number. */
    bool is_mispredicted; /**< A branch or jump with a wrong direction or target. */
    fusesim_pair_kind pair_kind; /**< Set in both halves of a pair. */
    fusesim_reason reason;       /**< Under `cons` and `helios`, why an access is not fused. */
    uint64_t partner_number;     /**< The other half, or 0. The head has the lower number. */
    uint64_t fetch_cycle;        /**< When it was fetched. */
    uint64_t decode_cycle;       /**< When it entered the decode queue. */
    uint64_t rename_cycle;       /**< When it left that queue. */
    uint64_t issue_cycle;        /**< When it last issued. A tail issues with its head. */
    uint64_t done_cycle;         /**< When its result arrived. */
    uint64_t end_cycle;          /**< When it committed or was flushed. */
    int32_t rule; /**< The index of the rule that fused it; -1 if none did, as in a prediction. */
} fusesim_event;

/**
 * Receives an event. Commits come in program order, some time after the core was given the
 * instruction and at the latest in fusesim_core_finish(). It must not call functions on that core.
 * @param context As given with the listener.
 * @param event Valid during the call.
 */
typedef void fusesim_listener(void *context, const fusesim_event *event);

/**
 * Adds a listener for the core's lifetime. Listeners are called in the order of their adding.
 * Call it before the core's first instruction.
 * @param core A handle.
 * @param listener A function.
 * @param context Passed to it.
 * @return ::FUSESIM_OK, ::FUSESIM_ERROR_ARGUMENT, ::FUSESIM_ERROR_STATE or ::FUSESIM_ERROR_MEMORY.
 */
FUSESIM_API fusesim_status fusesim_core_add_listener(fusesim_core *core, fusesim_listener *listener,
                                                     void *context);

/**
 * Puts a reason in a few words. Safe on any thread.
 * @param reason Any value.
 * @return A static string such as "different base registers"; empty for ::FUSESIM_REASON_NONE.
 */
FUSESIM_API const char *fusesim_reason_text(fusesim_reason reason);

/**
 * Starts a pipeline log in the Kanata format, version 4. Call it before the core's first
 * instruction, once. A closed pipe or a full disk raises no signal: closing the log reports it.
 * @param core A handle that is not functional.
 * @param descriptor An open file or pipe. The core writes to a duplicate, so it stays the caller's.
 * @param skip_instructions Measured instructions to leave out first.
 * @param most_instructions Instructions to show after those; 0 for all.
 * @return ::FUSESIM_OK, ::FUSESIM_ERROR_ARGUMENT, ::FUSESIM_ERROR_STATE, ::FUSESIM_ERROR_IO or
 *         ::FUSESIM_ERROR_MEMORY.
 */
FUSESIM_API fusesim_status fusesim_core_open_pipeline_log(fusesim_core *core, int descriptor,
                                                          uint64_t skip_instructions,
                                                          uint64_t most_instructions);

/**
 * Writes the rest of the pipeline log and closes it. Call it after fusesim_core_finish().
 * fusesim_core_destroy() does this too, but cannot report a failure.
 * @param core A handle with an open log.
 * @param[out] instructions Receives how many committed instructions the log shows; or NULL.
 * @return ::FUSESIM_OK; ::FUSESIM_ERROR_IO or ::FUSESIM_ERROR_MEMORY if any part of the log was
 *         lost; ::FUSESIM_ERROR_ARGUMENT or ::FUSESIM_ERROR_STATE.
 */
FUSESIM_API fusesim_status fusesim_core_close_pipeline_log(fusesim_core *core,
                                                           uint64_t *instructions);

#ifdef __cplusplus
}
#endif

#endif

/**
 * @file
 * Where the cycles went, by instruction and by function, and which pairs were missed.
 *
 * Enable profiling on a core, run it, and create a profile from it. A profile covers what the core
 * measured. Under sampling it holds the samples' own counts, without scaling.
 */
#ifndef FUSESIM_PROFILE_H
#define FUSESIM_PROFILE_H

#include <fusesim/event.h>
#include <fusesim/guest.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Three sorted tables. It owns their strings, and needs neither its core nor its guest. */
typedef struct fusesim_profile fusesim_profile;

/** The tables of a profile. Ties are in the order of addresses. The values are permanent. */
typedef enum fusesim_profile_table FUSESIM_ENUM_BASE {
    FUSESIM_PROFILE_INSTRUCTIONS = 0, /**< A row per PC: most cycles, then executions, first. */
    FUSESIM_PROFILE_FUNCTIONS = 1,    /**< A row per function without its callees, likewise. */
    FUSESIM_PROFILE_MISSED_PAIRS = 2, /**< A row per head, tail and reason: commonest first. */
} fusesim_profile_table;

/** An instruction or a function. All code without a symbol is one function with an empty name. */
typedef struct fusesim_profile_row {
    size_t size;              /**< Set by the caller to `sizeof(fusesim_profile_row)`. */
    uint64_t pc;              /**< The instruction's address, or the function's. */
    const char *function;     /**< Its symbol, or empty. */
    uint64_t function_offset; /**< Bytes from that symbol to `pc`. */
    const char *text;         /**< The disassembly; empty for a function. */
    uint64_t instructions;    /**< Executions. */
    uint64_t cycles;          /**< Each cycle goes to the next instruction that commits. */
    uint64_t mem_ops;         /**< Executions of plain loads and stores. */
    uint64_t paired;          /**< Those that were half of a pair. */
    uint64_t missed;          /**< Those that were half of a missed pair. */
    uint64_t mispredictions;  /**< Of branches and jumps. */

    /**
     * A function's branches, jumps, calls and returns cut its code into stretches, which are the
     * same in its assembly. For each, in the order of addresses, this has two numbers: the
     * executions of its first instruction, and of its last. NULL for an instruction.
     */
    const uint64_t *stretch_runs;
    size_t stretch_count; /**< Zero for an instruction, and for code without a symbol. */

    uint32_t encoding; /**< As first fetched, a compressed one in the low half; 0 for a function. */
} fusesim_profile_row;

/**
 * Two unfused loads or two unfused stores, at most 64 instructions apart, whose bytes lay within
 * `pair_span_bytes`. An execution is half of at most one. It may not be legal to bring them
 * together.
 */
typedef struct fusesim_missed_pair {
    size_t size;           /**< Set by the caller to `sizeof(fusesim_missed_pair)`. */
    uint64_t count;        /**< How often it was missed for this reason. */
    fusesim_reason reason; /**< The first obstacle. */
    uint32_t distance;     /**< The fewest instructions from head to tail; 1 for neighbours. */
    size_t head_row;       /**< The earlier access, in ::FUSESIM_PROFILE_INSTRUCTIONS. */
    size_t tail_row;       /**< The later one; the same row if they are two trips of a loop. */
} fusesim_missed_pair;

/**
 * Makes a core keep a profile. Call it before the core's first instruction.
 * @param core A handle, functional or not.
 * @return ::FUSESIM_OK, ::FUSESIM_ERROR_ARGUMENT, ::FUSESIM_ERROR_STATE or ::FUSESIM_ERROR_MEMORY.
 */
FUSESIM_API fusesim_status fusesim_core_enable_profile(fusesim_core *core);

/**
 * Sorts what a core has gathered so far into tables.
 * @param core A handle with profiling enabled. A failure's message is left there.
 * @param guest The source of symbols, or NULL for none.
 * @param[out] profile Receives the handle, which the caller owns; NULL on failure.
 * @return ::FUSESIM_OK, ::FUSESIM_ERROR_ARGUMENT, ::FUSESIM_ERROR_STATE or ::FUSESIM_ERROR_MEMORY.
 */
FUSESIM_API fusesim_status fusesim_profile_create(fusesim_core *core, fusesim_guest *guest,
                                                  fusesim_profile **profile);

/**
 * Frees a profile and its strings.
 * @param profile A handle, or NULL.
 */
FUSESIM_API void fusesim_profile_destroy(fusesim_profile *profile);

/**
 * Tells the length of a table.
 * @param profile A handle.
 * @param table Which one.
 * @return Its rows; 0 for NULL or an unknown table.
 */
FUSESIM_API size_t fusesim_profile_count(const fusesim_profile *profile,
                                         fusesim_profile_table table);

/**
 * Reads an instruction or a function.
 * @param profile A handle.
 * @param table ::FUSESIM_PROFILE_INSTRUCTIONS or ::FUSESIM_PROFILE_FUNCTIONS.
 * @param index Below the table's count.
 * @param[in,out] row A structure whose `size` is set.
 * @return ::FUSESIM_OK or ::FUSESIM_ERROR_ARGUMENT.
 */
FUSESIM_API fusesim_status fusesim_profile_get_row(const fusesim_profile *profile,
                                                   fusesim_profile_table table, size_t index,
                                                   fusesim_profile_row *row);

/**
 * Reads a missed pair.
 * @param profile A handle.
 * @param index Below the count of ::FUSESIM_PROFILE_MISSED_PAIRS.
 * @param[in,out] pair A structure whose `size` is set.
 * @return ::FUSESIM_OK or ::FUSESIM_ERROR_ARGUMENT.
 */
FUSESIM_API fusesim_status fusesim_profile_get_missed_pair(const fusesim_profile *profile,
                                                           size_t index, fusesim_missed_pair *pair);

#ifdef __cplusplus
}
#endif

#endif

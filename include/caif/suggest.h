/**
 * @file
 * Suggests fusion rules from the instructions that programs executed.
 *
 * Add one or more programs, rank, and take the rule file. Every program counts equally, however
 * long it ran. Nothing here needs LLVM.
 */
#ifndef CAIF_SUGGEST_H
#define CAIF_SUGGEST_H

#include <caif/rules.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Programs, what the core has already, and the last ranking. */
typedef struct caif_suggest caif_suggest;

/**
 * One suggested rule. Its strings last until the next ranking. Its figures are means over the
 * programs, per executed instruction, of what it adds to the base and to the rules before it.
 */
typedef struct caif_suggestion {
    size_t size;             /**< Set by the caller to `sizeof(caif_suggestion)`. */
    const char *name;        /**< Unique in the rule file. */
    const char *definition;  /**< The rule's statement after its name and colon, on one line. */
    double gain;             /**< An estimate in pipeline slots, which ranks rules. Not a time. */
    double neighbour_pairs;  /**< Pairs that are neighbours already. */
    double scheduled_pairs;  /**< Pairs that a scheduler could bring together. */
    uint32_t programs;       /**< How many programs gain by it. */
    uint32_t latency_cycles; /**< The latency that the rule names, or 0 for the default. */
    uint32_t read_ports;     /**< The most registers that the fused operation reads. */
    uint32_t write_ports;    /**< The most registers that it writes. */
} caif_suggestion;

/**
 * Creates a handle with the base `cons-sbr64`, the shipped component table, 3 read ports and 2
 * write ports.
 * @param[out] suggest Receives the handle, which the caller owns; NULL on failure.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_MEMORY.
 */
CAIF_API caif_status caif_suggest_create(caif_suggest **suggest);

/**
 * Frees a handle and its strings.
 * @param suggest A handle, or NULL.
 */
CAIF_API void caif_suggest_destroy(caif_suggest *suggest);

/**
 * Tells why the last call on this handle failed.
 * @param suggest A handle.
 * @return A message, empty if nothing has failed. It lasts until the handle's next failure.
 */
CAIF_API const char *caif_suggest_error(const caif_suggest *suggest);

/**
 * Says what the core fuses already. Those pairs earn nothing, and the rule file keeps their rules.
 * @param suggest A handle.
 * @param rules The set, which is copied.
 * @return ::CAIF_OK or ::CAIF_ERROR_ARGUMENT.
 */
CAIF_API caif_status caif_suggest_set_base(caif_suggest *suggest, const caif_rules *rules);

/**
 * Bounds the registers of a suggested rule's fused operation.
 * @param suggest A handle.
 * @param read_ports The most that it may read; at least 1.
 * @param write_ports The most that it may write; at least 1.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_OPTION.
 */
CAIF_API caif_status caif_suggest_set_ports(caif_suggest *suggest, uint32_t read_ports,
                                            uint32_t write_ports);

/**
 * Replaces the table of components, whose delays decide which rules take a single cycle.
 * @param suggest A handle. On failure it keeps its table.
 * @param name What messages call the file.
 * @param text Its contents, borrowed for the call. Rows that they lack get their default values.
 * @param text_bytes Their length. They need no terminator.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_INVALID_COMPONENTS.
 */
CAIF_API caif_status caif_suggest_set_components(caif_suggest *suggest, const char *name,
                                                 const char *text, size_t text_bytes);

/**
 * Adds one program's executed instructions, in any order. The arrays are copied.
 * @param suggest A handle. On failure it keeps the programs that it had.
 * @param addresses Where each instruction is. No two may be equal.
 * @param encodings Its bits, a compressed one in the low half. An unknown one never pairs.
 * @param executions How often it ran. At least one must have.
 * @param count The length of each array.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_MEMORY or ::CAIF_ERROR_INVALID_PROFILE.
 */
CAIF_API caif_status caif_suggest_add_program(caif_suggest *suggest, const uint64_t *addresses,
                                              const uint32_t *encodings, const uint64_t *executions,
                                              size_t count);

/**
 * Chooses rules one by one, each the one that adds most to those before it. It stops early when no
 * rule gains anything, or the set is full.
 * @param suggest A handle with at least one program. A failure leaves it without a ranking.
 * @param most_rules How many to choose at most.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_MEMORY or ::CAIF_ERROR_STATE.
 */
CAIF_API caif_status caif_suggest_rank(caif_suggest *suggest, size_t most_rules);

/**
 * Tells how many rules the last ranking chose.
 * @param suggest A handle.
 * @return One more than the highest index of a suggestion.
 */
CAIF_API size_t caif_suggest_count(const caif_suggest *suggest);

/**
 * Reads a suggestion.
 * @param suggest A handle.
 * @param index Below caif_suggest_count(); 0 is the first choice.
 * @param[in,out] suggestion A structure whose `size` is set.
 * @return ::CAIF_OK or ::CAIF_ERROR_ARGUMENT.
 */
CAIF_API caif_status caif_suggest_get_suggestion(const caif_suggest *suggest, size_t index,
                                                 caif_suggestion *suggestion);

/**
 * Gives the rule file: the base's rules, then the suggestions, each under a comment.
 * @param suggest A handle.
 * @return Text that lasts until the next ranking; empty without one.
 */
CAIF_API const char *caif_suggest_text(const caif_suggest *suggest);

#ifdef __cplusplus
}
#endif

#endif

/**
 * @file
 * Fusion rules: which two neighbouring instructions a core fuses.
 *
 * A handle holds one set of named rules, each of which is on or off. Load a set, switch rules as
 * you like, and give it to caif_options_set_rules(). Nothing here needs LLVM. In names, letter case
 * is ignored and `-` stands for `_`.
 */
#ifndef CAIF_RULES_H
#define CAIF_RULES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <caif/options.h>
#include <caif/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/** What caif_rules_match() gives for two instructions that do not fuse. */
#define CAIF_NO_RULE SIZE_MAX

/** A set of rules. Threads may share it while they pass it only as `const`. */
typedef struct caif_rules caif_rules;

/** One rule. Its strings last until the handle is loaded again or destroyed. */
typedef struct caif_rule_info {
    size_t size;              /**< Set by the caller to `sizeof(caif_rule_info)`. */
    const char *name;         /**< Unique in its set. */
    const char *llvm_feature; /**< LLVM's subtarget feature for this pair, or NULL. */
    const char *unit;         /**< The unit that the rule names, or NULL for the default. */
    uint32_t latency_cycles;  /**< The latency that the rule names, or 0 for the default. */
    uint32_t read_ports;      /**< The most registers that the fused operation reads. */
    uint32_t write_ports;     /**< The most registers that it writes. */
    bool is_memory_pair;      /**< Two loads or two stores, rather than an idiom. */
    bool is_enabled;          /**< Whether the rule is on. */
} caif_rule_info;

/**
 * Names the sets that come with the library. Safe on any thread.
 * @param index From 0.
 * @return A static string, or NULL past the last set.
 */
CAIF_API const char *caif_rules_shipped(size_t index);

/**
 * Creates a handle that holds the default set, `cons-sbr64`.
 * @param[out] rules Receives the handle, which the caller owns; NULL on failure.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_MEMORY.
 */
CAIF_API caif_status caif_rules_create(caif_rules **rules);

/**
 * Frees a set.
 * @param rules A handle, or NULL.
 */
CAIF_API void caif_rules_destroy(caif_rules *rules);

/**
 * Tells why the last call on this handle failed. For a mistake in a rule file the message has three
 * lines: `FILE:LINE:COLUMN: cause`, the source line, and a caret.
 * @param rules A handle.
 * @return A message, empty if nothing has failed. It lasts until the handle's next failure.
 */
CAIF_API const char *caif_rules_error(const caif_rules *rules);

/**
 * Replaces the set with a shipped one or a file's. On failure the handle keeps its set.
 * @param rules A handle.
 * @param source A shipped set's name; a path, for the file's last set; or `PATH:SET`.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_MEMORY or ::CAIF_ERROR_INVALID_RULES.
 */
CAIF_API caif_status caif_rules_load(caif_rules *rules, const char *source);

/**
 * Replaces the set with the last one in a text. On failure the handle keeps its set.
 * @param rules A handle.
 * @param name What messages call the file.
 * @param text Its contents, borrowed for the call. They need no terminator.
 * @param text_bytes Their length.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_INVALID_RULES.
 */
CAIF_API caif_status caif_rules_parse(caif_rules *rules, const char *name, const char *text,
                                      size_t text_bytes);

/**
 * Tells the set's name.
 * @param rules A handle.
 * @return A string that lasts until the handle is loaded again or destroyed.
 */
CAIF_API const char *caif_rules_name(const caif_rules *rules);

/**
 * Tells what the set says of itself.
 * @param rules A handle.
 * @return One line, perhaps empty, that lasts until the handle is loaded again or destroyed.
 */
CAIF_API const char *caif_rules_description(const caif_rules *rules);

/**
 * Tells how many rules the set has, on or off.
 * @param rules A handle.
 * @return One more than the highest index of a rule.
 */
CAIF_API size_t caif_rules_count(const caif_rules *rules);

/**
 * Describes a rule.
 * @param rules A handle.
 * @param index Below caif_rules_count(). Of two rules that match, the lower index wins.
 * @param[in,out] info A structure whose `size` is set.
 * @return ::CAIF_OK or ::CAIF_ERROR_ARGUMENT.
 */
CAIF_API caif_status caif_rules_describe(const caif_rules *rules, size_t index,
                                         caif_rule_info *info);

/**
 * Asks whether the core fuses a pair.
 * @param rules A handle.
 * @param name A rule's name.
 * @return Whether the set has such a rule, and it is on.
 */
CAIF_API bool caif_rules_has(const caif_rules *rules, const char *name);

/**
 * Switches a rule on or off.
 * @param rules A handle.
 * @param name The rule.
 * @param enabled Whether it is to be on.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, or ::CAIF_ERROR_OPTION for an unknown rule.
 */
CAIF_API caif_status caif_rules_enable(caif_rules *rules, const char *name, bool enabled);

/**
 * Finds the rule that fuses two neighbouring instructions.
 * @param rules A handle.
 * @param first An encoding; a compressed one is in the low half.
 * @param second The encoding that follows it.
 * @return The index of the first enabled rule that matches, or ::CAIF_NO_RULE.
 */
CAIF_API size_t caif_rules_match(const caif_rules *rules, uint32_t first, uint32_t second);

/**
 * Writes the set as a rule file in canonical form, which reads back the same.
 * @param rules A handle.
 * @param[out] text Receives text that lasts until the handle's next show or export.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_MEMORY.
 */
CAIF_API caif_status caif_rules_show(caif_rules *rules, const char **text);

/**
 * Writes the enabled rules as TableGen `Fusion` records for LLVM's RISC-V back end.
 * @param rules A handle.
 * @param[out] text Receives the records. They last until the handle's next show or export.
 * @param[out] notes Receives a line, `RULE: ...`, for each thing that TableGen cannot express; it
 *     lasts as long. May be NULL.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_MEMORY.
 */
CAIF_API caif_status caif_rules_export(caif_rules *rules, const char **text, const char **notes);

/**
 * Sets the option `rules` to a copy of a set, with its switches.
 * @param options A handle.
 * @param rules The set.
 * @return ::CAIF_OK or ::CAIF_ERROR_ARGUMENT.
 */
CAIF_API caif_status caif_options_set_rules(caif_options *options, const caif_rules *rules);

/**
 * Copies the set that the option `rules` chose.
 * @param options A handle.
 * @param rules A handle, whose set is replaced.
 * @return ::CAIF_OK or ::CAIF_ERROR_ARGUMENT.
 */
CAIF_API caif_status caif_options_get_rules(const caif_options *options, caif_rules *rules);

#ifdef __cplusplus
}
#endif

#endif

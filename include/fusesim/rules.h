/**
 * @file
 * The fusion rules of a configuration: which neighbours its cores fuse.
 *
 * Unless a set is chosen, each mode of `fusion` has its own. A chosen set replaces that one, and
 * `cons` and `helios` add their predicted pairs to it. Under `none`, no rule applies.
 * fusesim_core_statistic() gives each rule's pairs, as `"rules.NAME"`.
 */
#ifndef FUSESIM_RULES_H
#define FUSESIM_RULES_H

#include <fusesim/config.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A set of rules. Its strings last until the configuration is next changed. */
typedef struct fusesim_rule_set_info {
    size_t size;        /**< Set by the caller to `sizeof(fusesim_rule_set_info)`. */
    const char *name;   /**< As the set gives it. */
    const char *source; /**< The name or file by which it was chosen; empty for the mode's own. */
    const char *file;   /**< The path that it was read from, or empty. */
    size_t rule_count;  /**< One more than the last index for fusesim_config_describe_rule(). */
} fusesim_rule_set_info;

/** One rule. Its name lasts until the configuration is next changed. */
typedef struct fusesim_rule_info {
    size_t size;          /**< Set by the caller to `sizeof(fusesim_rule_info)`. */
    const char *name;     /**< The name that fusesim_config_enable_rule() takes. */
    bool is_enabled;      /**< Its switch. */
    bool is_memory_pair;  /**< Two loads or two stores. Any other rule is an idiom. */
    uint32_t read_ports;  /**< The least `register_read_ports` that it needs. */
    uint32_t write_ports; /**< The least `register_write_ports` that it needs. */
} fusesim_rule_info;

/**
 * Chooses a set, and forgets earlier switches. On failure nothing changes.
 * @param config A handle.
 * @param source A shipped set such as `"veyron-v1"`, a rule file, or `FILE:SET`. NULL goes back to
 *        the mode's own.
 * @return ::FUSESIM_OK; ::FUSESIM_ERROR_PARAMETER for an unknown name, an unreadable file or a
 *         mistake in it; ::FUSESIM_ERROR_ARGUMENT or ::FUSESIM_ERROR_MEMORY.
 */
FUSESIM_API fusesim_status fusesim_config_load_rules(fusesim_config *config, const char *source);

/**
 * Chooses a set in a text, as fusesim_config_load_rules() does that of a file.
 * @param config A handle.
 * @param name What messages call the text, and its `source` in ::fusesim_rule_set_info. Not empty.
 * @param text Rules in the language of rule files, borrowed for the call. They need no terminator.
 * @param text_bytes Their length.
 * @param set_name One of its sets; NULL for the last.
 * @return ::FUSESIM_OK, ::FUSESIM_ERROR_ARGUMENT or ::FUSESIM_ERROR_PARAMETER.
 */
FUSESIM_API fusesim_status fusesim_config_parse_rules(fusesim_config *config, const char *name,
                                                      const char *text, size_t text_bytes,
                                                      const char *set_name);

/**
 * Switches one rule, for the cores that are created afterwards.
 * @param config A handle.
 * @param name The rule.
 * @param enabled Whether it fuses.
 * @return ::FUSESIM_OK, ::FUSESIM_ERROR_ARGUMENT, or ::FUSESIM_ERROR_PARAMETER for an unknown name.
 */
FUSESIM_API fusesim_status fusesim_config_enable_rule(fusesim_config *config, const char *name,
                                                      bool enabled);

/**
 * Describes the set.
 * @param config A handle.
 * @param[in,out] info A structure whose `size` is set.
 * @return ::FUSESIM_OK or ::FUSESIM_ERROR_ARGUMENT.
 */
FUSESIM_API fusesim_status fusesim_config_describe_rule_set(const fusesim_config *config,
                                                            fusesim_rule_set_info *info);

/**
 * Describes a rule.
 * @param config A handle.
 * @param index Its place in the set, which is also the `rule` of a ::fusesim_event.
 * @param[in,out] info A structure whose `size` is set.
 * @return ::FUSESIM_OK or ::FUSESIM_ERROR_ARGUMENT.
 */
FUSESIM_API fusesim_status fusesim_config_describe_rule(const fusesim_config *config, size_t index,
                                                        fusesim_rule_info *info);

#ifdef __cplusplus
}
#endif

#endif

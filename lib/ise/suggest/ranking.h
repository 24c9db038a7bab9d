/* Chooses the rules that add most to a base set. docs/suggestions.md explains the estimate. */
#ifndef ISE_SUGGEST_RANKING_H
#define ISE_SUGGEST_RANKING_H

#include <caif/suggest.h>

#include "ise/suggest/code.h"
#include "ise/suggest/shapes.h"

struct suggestion_request {
    struct rule_set base;
    struct component_table components;
    uint32_t read_ports;
    uint32_t write_ports;
    size_t most_rules;
};

struct ranking {
    caif_suggestion rules[RULE_LIMIT];
    size_t count;
    size_t program_count;
};

/* The strings live in the arena, which the caller checks. */
void rank_rules(struct ranking *ranking, struct arena *arena, const struct executed_code *code,
                const struct suggestion_request *request);

/* The base's rules and then the ranking's, as a rule file. NULL if the arena is exhausted. */
const char *rule_file_text(struct arena *arena, const struct ranking *ranking,
                           const struct rule_set *base);

#endif

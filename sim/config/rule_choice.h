/* Which fusion rules a core obeys: a set that was named, or else its mode's own. */
#ifndef CONFIG_RULE_CHOICE_H
#define CONFIG_RULE_CHOICE_H

#include <limits.h>

#include "config/settings.h"
#include "fusesim/status.h"
#include "rules/rules.h"

struct rule_choice {
    /* The modes' own sets name the same rules, so one of them holds the switches for all. */
    struct rule_set set;
    char source[PATH_MAX]; /* What chose it; empty for the mode's own. */
    char file[PATH_MAX];   /* Empty unless it was read from one. */
};

/* These leave the choice as it was if they fail. A NULL source chooses the mode's own set. */
fusesim_status rule_choice_load(struct rule_choice *choice, const char *source,
                                struct diagnostic *error);
fusesim_status rule_choice_parse(struct rule_choice *choice, const char *source, const char *text,
                                 size_t text_bytes, const char *wanted, struct diagnostic *error);
fusesim_status rule_choice_enable(struct rule_choice *choice, const char *name, bool enabled,
                                  struct diagnostic *error);

const char *rule_choice_name(const struct rule_choice *choice, const struct settings *settings);

/* Whether the core has the register ports for all that it is to fuse. */
bool rule_choice_check(const struct rule_choice *choice, const struct settings *settings,
                       struct diagnostic *error);

/* Gives the set that a core with these settings matches against. */
fusesim_status rule_choice_resolve(const struct rule_choice *choice,
                                   const struct settings *settings, struct rule_set *rules,
                                   struct diagnostic *error);

#endif

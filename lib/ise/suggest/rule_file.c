/* Writes a ranking as a rule file that needs no other file. */
#include "ise/suggest/ranking.h"

#include <string.h>

#include "support/writer.h"

/* To two places, with a point whatever the locale. */
static void put_percent(struct writer *out, double share)
{
    uint64_t hundredths = (uint64_t)((share < 0 ? -share : share) * 10000 + 0.5);
    put(out, "%s%u.%02u", share < 0 && hundredths > 0 ? "-" : "", (unsigned)(hundredths / 100),
        (unsigned)(hundredths % 100));
}

static void put_suggestion(struct writer *out, const caif_suggestion *rule, size_t program_count)
{
    put(out, "\n# Per 100 instructions: ");
    put_percent(out, rule->neighbour_pairs);
    put(out, " pairs, ");
    put_percent(out, rule->scheduled_pairs);
    put(out, " more if scheduled; estimated gain ");
    put_percent(out, rule->gain);
    put(out, " slots.\n");
    if (program_count > 1) {
        put(out, "# Programs that gain: %u of %zu.\n", rule->programs, program_count);
    }
    put(out, "rule %s: %s\n", rule->name, rule->definition);
}

static void put_file(struct writer *out, const struct ranking *ranking, const char *base_name,
                     const char *base_rules)
{
    put(out, "version %d\nset suggested \"%s, and rules suggested by %zu profile%s\"\n",
        RULE_LANGUAGE_VERSION, base_name, ranking->program_count,
        ranking->program_count == 1 ? "" : "s");
    put(out, "%s", base_rules);
    for (size_t index = 0; index < ranking->count; index++) {
        put_suggestion(out, &ranking->rules[index], ranking->program_count);
    }
}

const char *rule_file_text(struct arena *arena, const struct ranking *ranking,
                           const struct rule_set *base)
{
    size_t base_bytes = rule_set_show(base, NULL, 0) + 1;
    char *base_text = ARENA_NEW(arena, char, base_bytes);
    if (arena->exhausted) {
        return NULL;
    }
    rule_set_show(base, base_text, base_bytes);

    /* The canonical form opens with a line for the version and one for the set. */
    const char *base_rules = strchr(strchr(base_text, '\n') + 1, '\n') + 1;
    struct writer counter = {0};
    put_file(&counter, ranking, base->name, base_rules);

    char *text = ARENA_NEW(arena, char, counter.length + 1);
    if (text) {
        put_file(&(struct writer){.text = text, .text_bytes = counter.length + 1}, ranking,
                 base->name, base_rules);
    }
    return text;
}

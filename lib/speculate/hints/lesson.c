/*
 * The paper counts each execution as a case, which lets one hot loop own the tree. Here a site is
 * worth the logarithm of its runs, parted between its two ways, and a program's worth is capped.
 */
#include "speculate/hints/lesson.h"

#include <math.h>

#define FIELD(name) #name, offsetof(struct training, name)

static const struct parameter parameters[] = {
    {FIELD(max_tests), HINT_TEST_LIMIT, 0, HINT_TEST_LIMIT, NULL, "The most tests in the tree."},
    {FIELD(min_cases), 2, 1, 1000000, NULL, "The fewest cases on either side of a test."},
    {FIELD(confidence), 25, 1, 50, NULL, "The confidence factor in percent; less prunes more."},
    {FIELD(program_cases), 300, 1, 1000000, NULL, "The most cases that one program counts for."},
    {FIELD(residual), 0, 0, 100, NULL, ""},
    {FIELD(smooth), 2, 0, 1000, NULL, ""},
    {FIELD(hot), 1, 0, 1000, NULL, ""},
    {FIELD(minprog), 1, 0, 1000, NULL, ""},
};

const struct parameter_table training_table = {"setting", parameters, COUNT_OF(parameters)};

static bool is_left_out(const struct site *site, const char *left_out)
{
    return left_out && strcmp(site->program, left_out) == 0;
}

static bool fits_a_model(const char *word)
{
    return strlen(word) < HINT_WORD_BYTES;
}

/* No model has an opinion on any other site. */
static bool has_name(const struct site *site)
{
    for (size_t index = 0; index < site->bag.count; index++) {
        if (word_is_name(site->bag.words[index])) {
            return true;
        }
    }
    return false;
}

static bool gather_vocabulary(struct lesson *lesson, struct arena *arena, const struct sites *sites,
                              const char *left_out)
{
    VECTOR(const char *) words = {0};
    for (size_t index = 0; index < sites->all.count; index++) {
        const struct site *site = &sites->all.items[index];
        for (size_t word = 0; !is_left_out(site, left_out) && word < site->bag.count; word++) {
            if (fits_a_model(site->bag.words[word]) &&
                !VECTOR_PUSH(arena, &words, site->bag.words[word])) {
                return false;
            }
        }
    }
    lesson->vocabulary = bag_of(words.items, words.count);
    return true;
}

static struct cases cases_of(const struct site *site, const struct training *training)
{
    double worth = pow(log2(1 + site_runs(site)), (double)training->hot);
    struct cases cases = {worth * site_yes_share(site), worth * (1 - site_yes_share(site))};
    double known = site->opinions[ADVISER_HEURISTIC];
    if (known >= 0) {
        known = 0.5 + (known - 0.5) * training->residual / 100;
        cases.yes *= 2 * (1 - known);
        cases.no *= 2 * known;
    }
    return cases;
}

static bool add_example(struct lesson *lesson, struct arena *arena, struct bag bag,
                        struct cases cases)
{
    size_t *words = ARENA_NEW(arena, size_t, bag.count);
    size_t word_count = 0;
    for (size_t index = 0; words && index < bag.count; index++) {
        words[word_count] = bag_position(lesson->vocabulary, bag.words[index]);
        word_count += words[word_count] < lesson->vocabulary.count;
    }
    return words &&
           VECTOR_PUSH(arena, &lesson->examples, (struct example){cases, words, word_count});
}

static bool add_program(struct lesson *lesson, struct arena *arena, const struct site *first,
                        const struct site *end, const struct training *training)
{
    double worth = 0;
    for (const struct site *site = first; site < end; site++) {
        worth += has_name(site) ? cases_total(cases_of(site, training)) : 0;
    }
    double scale = (double)training->program_cases / fmax(worth, (double)training->program_cases);

    bool is_added = true;
    for (const struct site *site = first; is_added && site < end; site++) {
        struct cases cases = cases_of(site, training);
        cases = (struct cases){cases.yes * scale, cases.no * scale};
        is_added = !has_name(site) || add_example(lesson, arena, site->bag, cases);
    }
    return is_added;
}

bool lesson_prepare(struct lesson *lesson, struct arena *arena, const struct sites *sites,
                    const char *left_out, const struct training *training)
{
    const struct site *all = sites->all.items;
    bool is_ready = gather_vocabulary(lesson, arena, sites, left_out);
    for (size_t first = 0, end; is_ready && first < sites->all.count; first = end) {
        end = sites_program_end(sites, first);
        is_ready = is_left_out(&all[first], left_out) ||
                   add_program(lesson, arena, all + first, all + end, training);
    }
    return is_ready;
}

/* As the model's file will have it, so that a model and its file score alike. */
static double rounded_share(double part, double whole)
{
    return millionths_of(part / whole) / 1e6;
}

bool lesson_describe(struct hint_origin *origin, struct arena *arena, const struct sites *sites,
                     const char *left_out)
{
    struct cases by_site = {0};
    struct cases by_execution = {0};
    for (size_t first = 0, end; first < sites->all.count; first = end) {
        end = sites_program_end(sites, first);
        const struct site *site = &sites->all.items[first];
        if (is_left_out(site, left_out)) {
            continue;
        }

        const char *name = arena_copy_text(arena, site->program, strlen(site->program));
        if (!name || !VECTOR_PUSH(arena, &origin->programs, name)) {
            return false;
        }
        for (; site < sites->all.items + end; site++) {
            by_site =
                cases_sum(by_site, (struct cases){site_leaning(site), 1 - site_leaning(site)});
            by_execution = cases_sum(by_execution,
                                     (struct cases){(double)site->yes_runs, (double)site->no_runs});
        }
    }
    origin->site_yes = rounded_share(by_site.yes, cases_total(by_site));
    origin->execution_yes = rounded_share(by_execution.yes, cases_total(by_execution));
    return true;
}

/*
 * The paper counts each execution as a case, which lets one hot loop own the tree. Here a site is
 * worth the logarithm of its runs, parted between its two ways, and a program's worth is capped.
 */
#include "speculate/hints/lesson.h"

#include <math.h>

/* What a `min_cases` of 0 chooses. Little data must give a tree, and much must not overfit. */
enum {
    FEWEST_CASES = 2,
    FEWEST_CASES_PERCENT = 1,
};

#define FIELD(name) #name, offsetof(struct training, name)

static const struct parameter parameters[] = {
    {FIELD(max_tests), HINT_TEST_LIMIT, 0, HINT_TEST_LIMIT, NULL, "The most tests in the tree."},
    {FIELD(min_cases), 0, 0, 1000000, NULL,
     "The fewest cases on either side of a test; 0 chooses."},
    {FIELD(confidence), 10, 1, 50, NULL, "The confidence factor in percent; less prunes more."},
    {FIELD(program_cases), 300, 1, 1000000, NULL, "The most cases that one program counts for."},
};

const struct parameter_table training_table = {"setting", parameters, COUNT_OF(parameters)};

static bool is_left_out(const struct site *site, const char *left_out)
{
    return left_out && strcmp(site->program, left_out) == 0;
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

static bool gather_vocabulary(struct lesson *lesson, struct arena *arena, const struct sites *sites)
{
    VECTOR(const char *) words = {0};
    for (size_t index = 0; index < sites->all.count; index++) {
        struct bag bag = sites->all.items[index].bag;
        for (size_t position = 0; position < bag.count; position++) {
            const char *word = bag.words[position];
            bool is_taken = strlen(word) >= HINT_WORD_BYTES || VECTOR_PUSH(arena, &words, word);
            if (!is_taken) {
                return false;
            }
        }
    }
    lesson->vocabulary = bag_of(words.items, words.count);
    return true;
}

static double worth_of(const struct site *site)
{
    return has_name(site) ? log2(1 + site_runs(site)) : 0;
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
        worth += worth_of(site);
    }
    double scale = (double)training->program_cases / fmax(worth, (double)training->program_cases);

    bool is_added = true;
    for (const struct site *site = first; is_added && site < end; site++) {
        double count = worth_of(site) * scale;
        struct cases cases = {count * site_yes_share(site), count * (1 - site_yes_share(site))};
        is_added = !has_name(site) || add_example(lesson, arena, site->bag, cases);
    }
    return is_added;
}

static double choose_min_cases(const struct lesson *lesson)
{
    double total = 0;
    for (size_t index = 0; index < lesson->examples.count; index++) {
        total += cases_total(lesson->examples.items[index].cases);
    }
    return fmax(FEWEST_CASES, total * FEWEST_CASES_PERCENT / 100);
}

bool lesson_prepare(struct lesson *lesson, struct arena *arena, const struct sites *sites,
                    const char *left_out, const struct training *training)
{
    const struct site *all = sites->all.items;
    bool is_ready = gather_vocabulary(lesson, arena, sites);
    for (size_t first = 0, end; is_ready && first < sites->all.count; first = end) {
        end = sites_program_end(sites, first);
        is_ready = is_left_out(&all[first], left_out) ||
                   add_program(lesson, arena, all + first, all + end, training);
    }
    lesson->min_cases =
        training->min_cases ? (double)training->min_cases : choose_min_cases(lesson);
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
        bool is_listed = name && VECTOR_PUSH(arena, &origin->programs, name);
        if (!is_listed) {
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

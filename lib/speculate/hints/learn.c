/*
 * Grows a tree by gain ratio, prunes it on the way back by pessimistic error, and keeps the tests
 * that save the most errors. Recursion is no deeper than HINT_TEST_LIMIT.
 *
 * One thing is not C4.5's. A node is "mute" until a test above it has found a name, and a mute leaf
 * gives no opinion. So it errs as a coin does, and imaginary cases without words stand in it for
 * the names that training has not seen. Otherwise the commoner class would never get a word.
 */
#include "speculate/hints/learn.h"

#include <math.h>

/* Differences below this are rounding, which must not decide between two words. */
static const double tolerance = 1e-9;

struct node {
    struct example *examples;
    size_t example_count;
    bool is_mute;
    struct cases cases;
    double errors;       /* Expected of the subtree. */
    double saved_errors; /* Against a leaf in its place. */

    size_t word;
    struct node *with; /* NULL in a leaf. */
    struct node *without;
    bool is_kept; /* The test is within the limit on size. */
};

/* The cases of one node that have a word. */
struct tally {
    const struct node *node;
    struct cases cases;
};

struct learner {
    struct arena *arena;
    size_t max_depth;
    double min_cases;
    struct confidence confidence;
    struct bag vocabulary;
    struct tally *tallies; /* By word. */
    size_t *candidates;    /* The words that the node in hand may test. */
    size_t candidate_count;
};

static void tally_words(struct learner *learner, const struct node *node)
{
    learner->candidate_count = 0;
    for (size_t index = 0; index < node->example_count; index++) {
        const struct example *example = &node->examples[index];
        for (size_t position = 0; position < example->word_count; position++) {
            struct tally *tally = &learner->tallies[example->words[position]];
            if (tally->node != node) {
                *tally = (struct tally){.node = node};
                learner->candidates[learner->candidate_count++] = example->words[position];
            }
            tally->cases = cases_sum(tally->cases, example->cases);
        }
    }
}

static bool parts_enough_cases(const struct learner *learner, const struct node *node, size_t word)
{
    double fewest = learner->min_cases - tolerance;
    double passing = cases_total(learner->tallies[word].cases);
    bool leaves_unseen_names = node->is_mute && word_is_name(learner->vocabulary.words[word]);
    return passing >= fewest &&
           (leaves_unseen_names || cases_total(node->cases) - passing >= fewest);
}

/* Drops the candidates that would make too small a leaf. Returns the mean gain of the others. */
static double screen_candidates(struct learner *learner, const struct node *node,
                                struct cases whole)
{
    size_t kept = 0;
    double gains = 0;
    for (size_t index = 0; index < learner->candidate_count; index++) {
        size_t word = learner->candidates[index];
        if (parts_enough_cases(learner, node, word)) {
            learner->candidates[kept++] = word;
            gains += information_gain(whole, learner->tallies[word].cases);
        }
    }
    learner->candidate_count = kept;
    return kept > 0 ? gains / (double)kept : 0;
}

/* The best gain ratio among words of at least average gain; of equals, the first by spelling. */
static bool choose_word(struct learner *learner, struct node *node)
{
    double unseen = node->is_mute ? learner->min_cases / 2 : 0;
    struct cases whole = cases_sum(node->cases, (struct cases){unseen, unseen});
    tally_words(learner, node);
    double least_gain = fmax(screen_candidates(learner, node, whole) - tolerance, tolerance);

    double best_ratio = -1;
    for (size_t index = 0; index < learner->candidate_count; index++) {
        size_t word = learner->candidates[index];
        struct cases part = learner->tallies[word].cases;
        double margin = word < node->word ? -tolerance : tolerance;
        if (information_gain(whole, part) >= least_gain &&
            gain_ratio(whole, part) > best_ratio + margin) {
            best_ratio = gain_ratio(whole, part);
            node->word = word;
        }
    }
    return best_ratio >= 0;
}

static bool has_word(const struct example *example, size_t word)
{
    for (size_t position = 0; position < example->word_count; position++) {
        if (example->words[position] == word) {
            return true;
        }
    }
    return false;
}

/* Puts the examples that have the node's word first, and returns how many they are. */
static size_t partition(const struct node *node)
{
    size_t count = 0;
    for (size_t index = 0; index < node->example_count; index++) {
        struct example example = node->examples[index];
        if (has_word(&example, node->word)) {
            node->examples[index] = node->examples[count];
            node->examples[count++] = example;
        }
    }
    return count;
}

static bool split(const struct learner *learner, struct node *node)
{
    struct node *children = ARENA_NEW(learner->arena, struct node, 2);
    if (!children) {
        return false;
    }

    size_t count = partition(node);
    bool is_name = word_is_name(learner->vocabulary.words[node->word]);
    children[0] = (struct node){
        .examples = node->examples, .example_count = count, .is_mute = node->is_mute && !is_name};
    children[1] = (struct node){.examples = node->examples + count,
                                .example_count = node->example_count - count,
                                .is_mute = node->is_mute};
    node->with = &children[0];
    node->without = &children[1];
    return true;
}

static void prune(struct node *node)
{
    double errors = node->with->errors + node->without->errors;
    if (errors < node->errors - tolerance) {
        node->saved_errors = node->errors - errors;
        node->errors = errors;
    } else {
        node->with = node->without = NULL;
    }
}

static void grow(struct learner *learner, struct node *node, size_t depth)
{
    for (size_t index = 0; index < node->example_count; index++) {
        node->cases = cases_sum(node->cases, node->examples[index].cases);
    }
    node->errors = node->is_mute ? cases_total(node->cases) / 2
                                 : pessimistic_errors(node->cases, learner->confidence);

    if (depth < learner->max_depth && choose_word(learner, node) && split(learner, node)) {
        grow(learner, node->with, depth + 1);
        grow(learner, node->without, depth + 1);
        prune(node);
    }
}

/* Of the tests just below those that are kept, the one whose subtree saves most; or NULL. */
static struct node *best_unkept_test(struct node *node)
{
    if (!node->is_kept) {
        return node->with ? node : NULL;
    }
    struct node *first = best_unkept_test(node->with);
    struct node *second = best_unkept_test(node->without);
    return !first || (second && second->saved_errors > first->saved_errors + tolerance) ? second
                                                                                        : first;
}

static void keep_best_tests(struct node *root, size_t limit)
{
    for (struct node *test; limit > 0 && (test = best_unkept_test(root)) != NULL; limit--) {
        test->is_kept = true;
    }
}

/* As if the fewest cases of a leaf had also gone evenly. For two, this is Laplace's rule. */
static double smoothed_share(const struct learner *learner, struct cases cases)
{
    return (cases.yes + learner->min_cases / 2) / (cases_total(cases) + learner->min_cases);
}

static void emit(const struct learner *learner, const struct node *node, struct hint_model *model)
{
    struct hint_node *emitted = &model->nodes[model->node_count++];
    if (!node->is_kept) {
        emitted->yes_millionths =
            millionths_of(node->is_mute ? 0.5 : smoothed_share(learner, node->cases));
        emitted->sites = (uint32_t)min_u64(node->example_count, UINT32_MAX);
        return;
    }

    const char *word = learner->vocabulary.words[node->word];
    memcpy(emitted->word, word, strlen(word) + 1);
    emit(learner, node->with, model);
    emitted->otherwise = (uint16_t)model->node_count;
    emit(learner, node->without, model);
}

static bool learn_tree(struct hint_model *model, struct arena *arena, const struct lesson *lesson,
                       const struct training *training)
{
    struct learner learner = {
        .arena = arena,
        .max_depth = training->max_tests,
        .min_cases = lesson->min_cases,
        .confidence = confidence_of((double)training->confidence / 100),
        .vocabulary = lesson->vocabulary,
        .tallies = ARENA_NEW(arena, struct tally, lesson->vocabulary.count),
        .candidates = ARENA_NEW(arena, size_t, lesson->vocabulary.count),
    };
    if (arena->exhausted) {
        return false;
    }

    struct node root = {.examples = lesson->examples.items,
                        .example_count = lesson->examples.count,
                        .is_mute = true};
    grow(&learner, &root, 0);
    keep_best_tests(&root, training->max_tests);
    emit(&learner, &root, model);
    return !arena->exhausted;
}

bool learn_model(struct hint_file *file, const struct sites *sites, const char *left_out,
                 const struct training *training)
{
    struct arena arena = {0};
    struct lesson lesson = {0};
    bool is_learnt = lesson_describe(&file->origin, &file->arena, sites, left_out) &&
                     lesson_prepare(&lesson, &arena, sites, left_out, training) &&
                     learn_tree(&file->model, &arena, &lesson, training);
    arena_release(&arena);
    return is_learnt;
}

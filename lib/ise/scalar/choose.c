/*
 * A plan is a list of patterns, each of which takes all the occurrences that the earlier ones left.
 * Plans are built greedily, and the best is then improved by moving and replacing its patterns.
 */
#include "ise/scalar/choose.h"

enum {
    /* A revision may estimate every pattern. None starts after either limit is reached. */
    MOST_REVISIONS = 64,
    MOST_EFFORT = 40000000,
};

struct plan {
    const struct pattern **patterns;
    uint32_t count;
    uint64_t area_milliadders;
    double saved_cycles;
};

struct candidate {
    const struct pattern *pattern;
    uint64_t area_milliadders; /* A copy, so that a scan need not touch the pattern. */
    double bound_cycles;       /* What it saved when it was last estimated. */
};

struct chooser {
    const struct scalar_limits *limits;
    struct cover *cover;
    struct candidate *ranking; /* Estimated for an empty cover. */
    size_t ranking_count;
    struct candidate *candidates;
    size_t candidate_count;

    struct plan best;
    struct plan trial; /* What the cover holds. */
    uint32_t capacity;
    bool lacked_area;
};

/* Of two that save the same, prefer less area, and then fewer inputs. */
static bool is_cheaper(const struct pattern *left, const struct pattern *right)
{
    return left->area_milliadders != right->area_milliadders
               ? left->area_milliadders < right->area_milliadders
               : left->input_count < right->input_count;
}

static void start_trial(struct chooser *chooser)
{
    cover_clear(chooser->cover);
    chooser->trial = (struct plan){.patterns = chooser->trial.patterns};
}

static void append(struct chooser *chooser, const struct pattern *pattern)
{
    struct plan *trial = &chooser->trial;
    double saved_cycles = cover_place(chooser->cover, pattern);
    if (saved_cycles > 0) {
        trial->patterns[trial->count++] = pattern;
        trial->area_milliadders += pattern->area_milliadders;
        trial->saved_cycles += saved_cycles;
    }
}

/* Appends the best plan's patterns, but for the one at `skipped`. */
static void replay(struct chooser *chooser, uint32_t skipped)
{
    for (uint32_t index = 0; index < chooser->best.count; index++) {
        if (index != skipped) {
            append(chooser, chooser->best.patterns[index]);
        }
    }
}

static bool keep_if_better(struct chooser *chooser)
{
    struct plan best = chooser->best;
    const struct plan *trial = &chooser->trial;
    bool is_better = trial->saved_cycles != best.saved_cycles
                         ? trial->saved_cycles > best.saved_cycles
                         : trial->area_milliadders < best.area_milliadders;
    if (is_better) {
        chooser->best = *trial;
        chooser->trial = best;
    }
    return is_better;
}

/*
 * Finds the most cycles saved for a price, and drops the candidates that are of no more use. As the
 * cover fills, savings fall, so an old estimate that does not win needs no renewal.
 */
static struct candidate *best_candidate(struct chooser *chooser, double price_per_milliadder,
                                        bool displaces)
{
    uint64_t area_left = chooser->limits->area_milliadders - chooser->trial.area_milliadders;
    struct candidate *best = NULL;
    double best_score = 0;
    size_t kept_count = 0;

    for (size_t index = 0; index < chooser->candidate_count; index++) {
        struct candidate next = chooser->candidates[index];
        chooser->lacked_area |= next.area_milliadders > area_left;
        if (next.area_milliadders > area_left || next.bound_cycles == 0) {
            continue;
        }

        double price = 1 + price_per_milliadder * (double)next.area_milliadders;
        if (next.bound_cycles / price >= best_score) {
            next.bound_cycles = cover_estimate(chooser->cover, next.pattern, displaces);
        }
        double score = next.bound_cycles / price;
        if (score > best_score ||
            (best && score == best_score && is_cheaper(next.pattern, best->pattern))) {
            best = &chooser->candidates[kept_count];
            best_score = score;
        }
        chooser->candidates[kept_count++] = next;
    }
    chooser->candidate_count = kept_count;
    return best;
}

static void renew_candidates(struct chooser *chooser, const struct pattern *barred)
{
    chooser->candidate_count = 0;
    for (size_t index = 0; index < chooser->ranking_count; index++) {
        if (chooser->ranking[index].pattern != barred) {
            chooser->candidates[chooser->candidate_count++] = chooser->ranking[index];
        }
    }
}

/* Completes the trial, without `barred`. An instruction costs one, plus the price of its area. */
static void fill(struct chooser *chooser, double price_per_milliadder, const struct pattern *barred)
{
    renew_candidates(chooser, barred);
    while (chooser->trial.count < chooser->capacity) {
        struct candidate *best = best_candidate(chooser, price_per_milliadder, false);
        if (!best) {
            return;
        }
        append(chooser, best->pattern);
        best->bound_cycles = 0;
    }
}

static void build(struct chooser *chooser, double price_per_milliadder)
{
    start_trial(chooser);
    fill(chooser, price_per_milliadder, NULL);
    keep_if_better(chooser);
}

/* A frequent small pattern is chosen early, and may have broken up larger ones. */
static bool try_last(struct chooser *chooser, uint32_t index)
{
    start_trial(chooser);
    replay(chooser, index);
    append(chooser, chooser->best.patterns[index]);
    return keep_if_better(chooser);
}

static bool try_without(struct chooser *chooser, uint32_t index)
{
    start_trial(chooser);
    replay(chooser, index);
    fill(chooser, 0, chooser->best.patterns[index]);
    return keep_if_better(chooser);
}

/* Replaces a pattern by one that goes first, and so takes nodes from the others. */
static bool try_displacing(struct chooser *chooser, uint32_t index)
{
    start_trial(chooser);
    replay(chooser, index);
    renew_candidates(chooser, chooser->best.patterns[index]);
    const struct candidate *newcomer = best_candidate(chooser, 0, true);
    if (!newcomer) {
        return false;
    }

    start_trial(chooser);
    append(chooser, newcomer->pattern);
    replay(chooser, index);
    return keep_if_better(chooser);
}

static void revise(struct chooser *chooser)
{
    uint32_t index = 0;
    uint32_t failures = 0;
    for (uint32_t round = 0; round < MOST_REVISIONS && failures < chooser->best.count; round++) {
        if (chooser->cover->effort > MOST_EFFORT) {
            return;
        }
        index %= chooser->best.count;
        bool is_improved = try_last(chooser, index) || try_displacing(chooser, index) ||
                           try_without(chooser, index);
        failures = is_improved ? 0 : failures + 1;
        index += !is_improved;
    }
}

static void rank(struct chooser *chooser, const struct catalogue *catalogue)
{
    for (size_t index = 0; index < catalogue->patterns.count; index++) {
        const struct pattern *pattern = catalogue->patterns.items[index];
        if (pattern->occurrences) {
            chooser->ranking[chooser->ranking_count++] = (struct candidate){
                pattern, pattern->area_milliadders, cover_estimate(chooser->cover, pattern, false)};
        }
    }
}

bool choose_patterns(struct cover *cover, const struct catalogue *catalogue)
{
    struct arena *arena = catalogue->arena;
    const struct scalar_limits *limits = catalogue->limits;
    size_t pattern_count = catalogue->patterns.count;
    uint32_t capacity = min_u64(limits->instruction_count, pattern_count);
    struct chooser chooser = {.limits = limits,
                              .cover = cover,
                              .ranking = ARENA_NEW(arena, struct candidate, pattern_count),
                              .candidates = ARENA_NEW(arena, struct candidate, pattern_count),
                              .best.patterns = ARENA_NEW(arena, const struct pattern *, capacity),
                              .trial.patterns = ARENA_NEW(arena, const struct pattern *, capacity),
                              .capacity = capacity};
    if (arena->exhausted) {
        return false;
    }

    rank(&chooser, catalogue);
    build(&chooser, 0);
    if (chooser.lacked_area) {
        /* The two limits weigh the same; then area is nearly all that counts. */
        build(&chooser, capacity / ((double)limits->area_milliadders + 1));
        build(&chooser, 1);
    }
    revise(&chooser);

    start_trial(&chooser);
    replay(&chooser, chooser.best.count);
    return true;
}

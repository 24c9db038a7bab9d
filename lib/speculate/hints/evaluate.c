/* Every predictor is held to one rule: where it prefers neither way, it is right half the time. */
#include "speculate/hints/evaluate.h"

#include "speculate/hints/learn.h"

enum predictor {
    PREDICTOR_MAJORITY,
    PREDICTOR_LLVM,
    PREDICTOR_HEURISTICS,
    PREDICTOR_HINTS,
    PREDICTOR_COMBINED,
    PREDICTOR_BEST,
    PREDICTOR_COUNT,
};

static const char *const predictor_names[PREDICTOR_COUNT] = {"majority", "llvm",     "heuristics",
                                                             "hints",    "combined", "best"};

enum scope {
    SCOPE_ALL,
    SCOPE_HINTED,
    SCOPE_COUNT,
};

/* Sums over sites, or over executions. */
struct marks {
    double count;
    double right;
    double decided;
    double squared_error;
};

struct scorecard {
    const char *program;
    bool was_trained_on;
    struct marks by_site[SCOPE_COUNT][PREDICTOR_COUNT];
    struct marks by_execution[SCOPE_COUNT][PREDICTOR_COUNT];
};

/* A compiler believes __builtin_expect before any guess, with or without hints. */
static double unless_expected(const struct site *site, double guess)
{
    return site->opinions[ADVISER_EXPECT] >= 0 ? site->opinions[ADVISER_EXPECT] : guess;
}

static double predict(enum predictor predictor, const struct site *site, double hint, double prior)
{
    switch (predictor) {
    case PREDICTOR_MAJORITY:
        return prior;
    case PREDICTOR_LLVM:
        return unless_expected(site, site->opinions[ADVISER_LLVM]);
    case PREDICTOR_HEURISTICS:
        return unless_expected(site, site->opinions[ADVISER_HEURISTIC]);
    case PREDICTOR_HINTS:
        return hint;
    case PREDICTOR_COMBINED:
        return unless_expected(site, odds_combine(hint, site->opinions[ADVISER_HEURISTIC]));
    default:
        return site_yes_share(site);
    }
}

/* `rightness` is the credit for having preferred "yes". */
static void mark(struct marks *marks, const struct site *site, double chance, double weight,
                 double rightness)
{
    double yes = chance < 0 ? 0.5 : chance;
    double share = site_yes_share(site);
    bool is_decided = yes != 0.5;
    double credit = yes > 0.5 ? rightness : 1 - rightness;

    marks->count += weight;
    marks->right += weight * (is_decided ? credit : 0.5);
    marks->decided += is_decided ? weight : 0;
    marks->squared_error += weight * (share * (1 - yes) * (1 - yes) + (1 - share) * yes * yes);
}

static void mark_site(struct scorecard *card, const struct site *site, const struct hint_file *file)
{
    double hint;
    enum scope narrowest =
        hint_model_predict(&file->model, site->bag, &hint) ? SCOPE_HINTED : SCOPE_ALL;
    for (enum scope scope = SCOPE_ALL; scope <= narrowest; scope++) {
        for (enum predictor predictor = 0; predictor < PREDICTOR_COUNT; predictor++) {
            mark(&card->by_site[scope][predictor], site,
                 predict(predictor, site, hint, file->origin.site_yes), 1, site_leaning(site));
            mark(&card->by_execution[scope][predictor], site,
                 predict(predictor, site, hint, file->origin.execution_yes), site_runs(site),
                 site_yes_share(site));
        }
    }
}

static bool was_trained_on(const struct hint_origin *origin, const char *program)
{
    for (size_t index = 0; index < origin->programs.count; index++) {
        if (strcmp(origin->programs.items[index], program) == 0) {
            return true;
        }
    }
    return false;
}

static bool add_program(struct evaluation *evaluation, struct scorecard *overall,
                        const struct site *first, const struct site *end,
                        const struct hint_file *file)
{
    struct scorecard card = {.program = first->program,
                             .was_trained_on = was_trained_on(&file->origin, first->program)};
    overall->was_trained_on = overall->was_trained_on || card.was_trained_on;
    for (const struct site *site = first; site < end; site++) {
        mark_site(&card, site, file);
        mark_site(overall, site, file);
    }
    return VECTOR_PUSH(&evaluation->arena, &evaluation->cards, card);
}

bool evaluate(struct evaluation *evaluation, const struct sites *sites,
              const struct hint_file *file, const struct training *training)
{
    const struct site *all = sites->all.items;
    struct scorecard overall = {0};
    bool is_scored = true;
    for (size_t first = 0, end; is_scored && first < sites->all.count; first = end) {
        end = sites_program_end(sites, first);
        struct hint_file learnt = {0};
        is_scored =
            (file || learn_model(&learnt, sites, all[first].program, training)) &&
            add_program(evaluation, &overall, all + first, all + end, file ? file : &learnt);
        arena_release(&learnt.arena);
    }
    return is_scored && VECTOR_PUSH(&evaluation->arena, &evaluation->cards, overall);
}

static double mean(double sum, const struct marks *marks)
{
    return marks->count > 0 ? sum / marks->count : 0;
}

bool evaluation_score(const struct evaluation *evaluation, size_t index, caif_hint_score *score)
{
    size_t predictor = index % PREDICTOR_COUNT;
    size_t scope = index / PREDICTOR_COUNT % SCOPE_COUNT;
    size_t program = index / PREDICTOR_COUNT / SCOPE_COUNT;
    if (program >= evaluation->cards.count) {
        return false;
    }

    const struct scorecard *card = &evaluation->cards.items[program];
    const struct marks *sites = &card->by_site[scope][predictor];
    const struct marks *executions = &card->by_execution[scope][predictor];
    *score = (caif_hint_score){
        .size = sizeof *score,
        .program = card->program,
        .predictor = predictor_names[predictor],
        .only_hinted = scope == SCOPE_HINTED,
        .was_trained_on = card->was_trained_on,
        .sites = (uint64_t)sites->count,
        .executions = executions->count < 0x1p64 ? (uint64_t)executions->count : UINT64_MAX,
        .site_accuracy = mean(sites->right, sites),
        .site_coverage = mean(sites->decided, sites),
        .site_brier = mean(sites->squared_error, sites),
        .execution_accuracy = mean(executions->right, executions),
        .execution_coverage = mean(executions->decided, executions),
        .execution_brier = mean(executions->squared_error, executions),
    };
    return true;
}

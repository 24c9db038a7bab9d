#include "exact/search/search.h"

#include "exact/search/global.h"
#include "exact/search/local.h"
#include "exact/search/promote.h"
#include "exact/search/proof.h"

enum {
    /* A routine of this many instructions may use all of a share that goes by length. */
    FULL_LENGTH = 1000,
    LEAST_LENGTH = 100,

    MOST_REPEATS = 5,
};

/* Each step's work, in thousandths of the budget. */
struct round {
    unsigned reallocation_share;
    unsigned reallocation_length; /* Or zero for no such step. */
    unsigned global_share;
    unsigned neighbourhood_size;
    unsigned window_share;
    unsigned window_length;
    unsigned block_share;
    bool adds_copies;
};

/* Cheap steps come first, so that an early end loses little. */
static const struct round rounds[] = {
    {200, 96, 50, 40, 100, 12, 40, false},
    {350, 160, 150, 240, 200, 20, 40, false},
    {0, 0, 150, 40, 200, 28, 40, true},
    {0, 0, 300, 120, 300, 36, 40, true},
};

/* In thousandths of the budget. What a stage leaves before its end goes to the next. */
enum {
    ORDER_BOUND_SHARE = 40,
    ORDER_BOUND_END = 80,
    ROUNDS_END = 450,
    LONG_BLOCK_EXTENSION = 450, /* Long blocks get no proofs, so their rounds may go on. */
    BLOCK_PROOF_SHARE = 160,    /* The most for one attempt. */
    WHOLE_SHARE = 40,
    RELAXED_SHARE = 60,
};

/* The hottest blocks get more in each round of proofs, and colder ones join in. */
static const struct offer first_offer = {.work = 4000000, .most_work = 300000};

enum {
    LEAST_WHOLE_WORK = 600000, /* A small budget is better spent than shared out. */
    LEAST_PROOF_ROUNDS = 3,
    WORK_GROWTH = 8,
    MOST_WORK_GROWTH = 4,
};

static uint64_t share(const struct draft *draft, unsigned thousandths)
{
    uint64_t budget = draft->request->budget;
    return budget / 1000 * thousandths + budget % 1000 * thousandths / 1000;
}

static uint64_t share_by_length(const struct draft *draft, unsigned thousandths)
{
    uint64_t length = max_u64(LEAST_LENGTH, min_u64(draft->instruction_count, FULL_LENGTH));
    return share(draft, thousandths) / FULL_LENGTH * length;
}

static bool run_round(struct draft *draft, const struct round *round)
{
    bool has_gained = solve_neighbourhoods(draft, share_by_length(draft, round->global_share),
                                           round->neighbourhood_size, round->adds_copies);
    has_gained |= improve_blocks(draft, share(draft, round->block_share));
    has_gained |=
        improve_windows(draft, share_by_length(draft, round->window_share), round->window_length);
    return has_gained;
}

static void run_rounds(struct draft *draft)
{
    for (size_t index = 0; index < COUNT_OF(rounds); index++) {
        const struct round *round = &rounds[index];
        if (round->reallocation_length > 0) {
            reallocate_windows(draft, share_by_length(draft, round->reallocation_share),
                               round->reallocation_length);
        }

        bool has_gained = true;
        for (int repeats = 0; has_gained && repeats <= MOST_REPEATS; repeats++) {
            has_gained = run_round(draft, round);
            has_gained |= promote_slots(draft);
        }
    }
}

/* Tells whether every block is now the best between its ports. */
static bool run_proofs(struct draft *draft)
{
    uint64_t most_work = max_u64(share(draft, BLOCK_PROOF_SHARE), first_offer.most_work);
    struct offer offer = first_offer;
    for (int round = 1; is_worth_searching(draft); round++) {
        /* A block's gain may change a neighbour's ports, whose proof is then due again. */
        bool has_gained = true;
        while (has_gained) {
            has_gained = prove_blocks(draft, offer);
        }
        if (round >= LEAST_PROOF_ROUNDS && offer.most_work == most_work) {
            break;
        }
        offer.work = multiply_saturating(offer.work, WORK_GROWTH);
        offer.most_work =
            min_u64(multiply_saturating(offer.most_work, MOST_WORK_GROWTH), most_work);
    }
    return report_local_bounds(draft);
}

static void search_draft(struct draft *draft)
{
    bound_blocks(draft);
    draft->budget.limit = share(draft, ORDER_BOUND_END);
    prove_block_bounds(draft, share(draft, ORDER_BOUND_SHARE));

    draft->budget.limit =
        share(draft, ROUNDS_END) + share_for_long_blocks(draft, share(draft, LONG_BLOCK_EXTENSION));
    run_rounds(draft);
    draft->budget.limit = draft->request->budget;

    /* The whole is harder than any of its blocks, and its gain undoes their proofs. */
    uint64_t whole_work = max_u64(share(draft, WHOLE_SHARE), LEAST_WHOLE_WORK);
    bool has_gained = true;
    while (has_gained) {
        has_gained = run_proofs(draft) && solve_whole(draft, whole_work);
    }

    if (draft->cost > draft->lower_bound && refresh_boundaries(draft)) {
        prove_relaxed_bound(draft, share(draft, RELAXED_SHARE));
    }
    report_local_bounds(draft);
}

bool search_routine(struct arena *arena, const struct search_request *request,
                    struct search_result *result)
{
    struct draft draft;
    if (start_draft(&draft, arena, request)) {
        search_draft(&draft);
    }
    release_draft(&draft);

    *result = (struct search_result){
        .rewriting = draft.routine,
        .blocks = draft.reports,
        .cost = draft.cost,
        .lower_bound = draft.lower_bound,
        .work = draft.budget.spent,
    };
    return !arena->exhausted;
}

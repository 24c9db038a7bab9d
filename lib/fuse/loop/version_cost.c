#include "fuse/loop/version_cost.h"

#include "fuse/loop/growth.h"
#include "ir/counter.h"

enum {
    MOST_TESTS = 12,
    MOST_TESTS_FORCED = 64,
    CHECK_INSTRUCTIONS = 6, /* For the trip count and the branch. */
    TEST_INSTRUCTIONS = 6,
    FEWEST_TRIPS = 4,
    ORDINARY_TRIPS = 8,         /* Outside kernels, most loops of unknown length are short. */
    INSTRUCTIONS_PER_GAIN = 16, /* A larger loop would not feel one pair. */
    PAYBACK = 2,                /* How many times over a run of the loop must repay its check. */
    ROOM_FOR_COPIES = 2,
};

static double expected_trips(const struct job *job, const struct frequencies *frequencies,
                             const struct loop *loop, bool is_kernel)
{
    double trips = frequency_trips(frequencies, loop->header);
    if (!is_kernel && trips > ORDINARY_TRIPS) {
        trips = ORDINARY_TRIPS;
    }
    return counter_refine_trips(job->ir, loop, trips);
}

static uint64_t check_size(const struct proposal *proposal)
{
    return CHECK_INSTRUCTIONS + TEST_INSTRUCTIONS * proposal_test_count(proposal);
}

static bool repays_check(const struct job *job, const struct frequencies *frequencies,
                         const struct proposal *proposal)
{
    bool is_kernel = growth_is_kernel(job, frequencies, proposal->loop);
    double saved = proposal->gain;
    const struct loop *outside = proposal->dependences.nest.root->parent;
    for (const struct loop *loop = proposal->loop; loop != outside; loop = loop->parent) {
        saved *= expected_trips(job, frequencies, loop, is_kernel);
    }
    return expected_trips(job, frequencies, proposal->loop, is_kernel) >= FEWEST_TRIPS &&
           saved >= PAYBACK * (double)check_size(proposal);
}

static caif_reason reason_against(const struct job *job, const struct frequencies *frequencies,
                                  const struct proposal *proposal)
{
    size_t tests = proposal_test_count(proposal);
    bool weighs_costs = job->settings->cost_model;
    if (tests > (weighs_costs ? MOST_TESTS : MOST_TESTS_FORCED)) {
        return CAIF_REASON_TOO_MANY_CHECKS;
    }
    if (!weighs_costs) {
        return tests > 0 ? CAIF_REASON_NONE : CAIF_REASON_UNCHECKABLE;
    }
    if (proposal->dependences.has_other_effects) {
        return CAIF_REASON_LOOP_NO_GAIN;
    }
    if (tests == 0) {
        return proposal->is_checkable ? CAIF_REASON_LOOP_NO_GAIN : CAIF_REASON_UNCHECKABLE;
    }
    if ((uint64_t)proposal->gain * INSTRUCTIONS_PER_GAIN < growth_size(proposal->loop)) {
        return CAIF_REASON_LOOP_NO_GAIN;
    }
    return repays_check(job, frequencies, proposal) ? CAIF_REASON_NONE : CAIF_REASON_LOOP_SHORT;
}

uint64_t version_added_size(const struct proposal *proposal)
{
    return growth_size(proposal->loop) + check_size(proposal);
}

caif_reason version_cost_refusal(const struct job *job, const struct frequencies *frequencies,
                                 const struct proposal *proposal)
{
    caif_reason reason = growth_refusal(job, frequencies, proposal->loop, 0);
    if (reason == CAIF_REASON_NONE) {
        reason = reason_against(job, frequencies, proposal);
    }
    if (reason != CAIF_REASON_NONE) {
        return reason;
    }

    /* A fast version that could not then be unrolled would be wasted. */
    uint64_t added = version_added_size(proposal) + ROOM_FOR_COPIES * growth_size(proposal->loop);
    return growth_refusal(job, frequencies, proposal->loop, added);
}

#include "fuse/loop/jam_cost.h"

#include "fuse/loop/growth.h"
#include "fuse/loop/jam_estimate.h"

enum {
    MOST_STEPS = 2000,
    WIDEST_LONE_STAGE = 4,   /* Lanes. An unknown remainder of more gets a second stage. */
    LONG_PATH_CYCLES = 64,   /* A core can hardly overlap iterations with such a chain by itself. */
    SETUP_INSTRUCTIONS = 12, /* For each stage. */
    TEST_INSTRUCTIONS = 10,
};

/* The share of its time that a loop must save: estimates are rough, and code costs too. */
static const double least_gain = 0.15;

/* The share of time that a lane and an instruction must earn, so that small factors win ties. */
static const double lane_price = 0.006;
static const double instruction_price = 0.0001;

static const double cycles_per_instruction = 0.3;

struct option {
    const struct jam_order *order; /* NULL if there is no good one with so many lanes. */
    struct jam_estimate estimate;
};

struct chooser {
    const struct job *job;
    const struct frequencies *frequencies;
    struct jam_body *body;
    size_t test_count;
    uint64_t trips;
    bool is_exact;                             /* Whether `trips` is. */
    struct option options[JAM_MOST_LANES + 1]; /* By the number of lanes. */
};

static struct option try_order(const struct chooser *chooser, unsigned lanes, bool merges_loads)
{
    struct arena *arena = &chooser->body->dependences.arena;
    struct jam_order *order = ARENA_NEW(arena, struct jam_order, 1);
    if (!order) {
        return (struct option){0};
    }
    *order =
        (struct jam_order){.body = chooser->body, .lanes = lanes, .merges_loads = merges_loads};

    struct jam_estimate estimate;
    if (!jam_order_build(order, arena) || !jam_estimate(&estimate, order, chooser->frequencies)) {
        arena->exhausted = true;
        return (struct option){0};
    }
    bool is_bad = estimate.spills && lanes > 1 && jam_weighs_costs(chooser->job);
    return (struct option){is_bad ? NULL : order, estimate};
}

/*
 * An innermost loop is the unroller's, unless it slides a window over the same loads or has a long
 * chain. Merged loads wait in registers, so a wide window may have to load its elements again.
 */
static struct option find_option(const struct chooser *chooser, unsigned lanes)
{
    struct option option = try_order(chooser, lanes, true);
    if (chooser->body->root->children.count == 0 &&
        chooser->options[1].estimate.path_cycles < LONG_PATH_CYCLES) {
        return option.order && option.order->twin_count > 0 ? option : (struct option){0};
    }
    return option.order ? option : try_order(chooser, lanes, false);
}

/* Programs like sizes that are multiples of small powers of two. */
static void find_options(struct chooser *chooser)
{
    const struct jam_body *body = chooser->body;
    uint64_t factor = chooser->job->settings->jam_factor;
    uint64_t most = min_u64(body->most_lanes, factor ? factor : JAM_MOST_LANES);
    most =
        chooser->is_exact || jam_weighs_costs(chooser->job) ? min_u64(most, chooser->trips) : most;

    chooser->options[1] = try_order(chooser, 1, false);
    for (unsigned lanes = 2; lanes <= most; lanes++) {
        if (!chooser->is_exact && !factor && !is_power_of_two(lanes)) {
            continue;
        }
        struct option option = find_option(chooser, lanes);
        if (!option.order || option.order->count - option.order->twin_count > MOST_STEPS) {
            return;
        }
        chooser->options[lanes] = option;
    }
}

/* The second stage takes a known remainder whole, and about half of an unknown one. */
static struct jam_plan plan_for(const struct chooser *chooser, unsigned lanes)
{
    uint64_t likely_rest = lanes > WIDEST_LONE_STAGE ? (lanes + 1) / 2 : 0;
    uint64_t rest = chooser->is_exact ? chooser->trips % lanes : likely_rest;
    struct jam_plan plan = {.stages = {chooser->options[lanes].order}, .stage_count = 1};
    if (rest >= 2 && chooser->options[rest].order) {
        plan.stages[plan.stage_count++] = chooser->options[rest].order;
    }

    plan.added_instructions = chooser->test_count * TEST_INSTRUCTIONS;
    for (size_t index = 0; index < plan.stage_count; index++) {
        plan.added_instructions +=
            plan.stages[index]->count - plan.stages[index]->twin_count + SETUP_INSTRUCTIONS;
    }
    return plan;
}

static double cycles_for(const struct chooser *chooser, const struct jam_plan *plan, uint64_t trips)
{
    size_t setup = plan->stage_count > 0 ? chooser->test_count * TEST_INSTRUCTIONS : 0;
    setup += chooser->is_exact ? 0 : plan->stage_count * SETUP_INSTRUCTIONS;

    double cycles = (double)setup * cycles_per_instruction;
    for (size_t index = 0; index < plan->stage_count; index++) {
        unsigned lanes = plan->stages[index]->lanes;
        uint64_t groups = trips / lanes;
        cycles += (double)groups * chooser->options[lanes].estimate.cycles;
        trips %= lanes;
    }
    return cycles + (double)trips * chooser->options[1].estimate.cycles;
}

/* An inexact count stands for those around it, whose remainders differ. */
static double expected_cycles(const struct chooser *chooser, const struct jam_plan *plan)
{
    uint64_t spread = chooser->is_exact ? 0 : min_u64(chooser->trips / 2, JAM_MOST_LANES);
    double cycles = 0;
    for (uint64_t step = 0; step <= 2 * spread; step++) {
        cycles += cycles_for(chooser, plan, chooser->trips - spread + step);
    }
    return cycles / (double)(2 * spread + 1);
}

static caif_reason choose_plan(const struct chooser *chooser, struct jam_plan *best)
{
    const struct job *job = chooser->job;
    caif_reason reason = CAIF_REASON_LOOP_SPILLS;
    double best_price = 0;
    for (unsigned lanes = 2; lanes <= JAM_MOST_LANES; lanes++) {
        if (!chooser->options[lanes].order) {
            continue;
        }
        struct jam_plan plan = plan_for(chooser, lanes);
        reason =
            growth_refusal(job, chooser->frequencies, chooser->body->root, plan.added_instructions);
        double price =
            expected_cycles(chooser, &plan) *
            (1 + lane_price * lanes + instruction_price * (double)plan.added_instructions);
        bool is_better = !best->stage_count || price < best_price || job->settings->jam_factor;
        if (reason == CAIF_REASON_NONE && is_better) {
            *best = plan;
            best_price = price;
        }
    }
    return best->stage_count ? CAIF_REASON_NONE : reason;
}

caif_reason jam_choose(struct jam_plan *plan, const struct job *job,
                       const struct frequencies *frequencies, struct jam_body *body,
                       size_t test_count)
{
    uint64_t constant = counter_constant_trips(job->ir, &body->counter);
    double expected = jam_expected_trips(job->ir, frequencies, body->root);
    struct chooser chooser = {
        .job = job,
        .frequencies = frequencies,
        .body = body,
        .test_count = test_count,
        .trips = constant ? constant : (expected < UINT32_MAX ? (uint64_t)expected : UINT32_MAX),
        .is_exact = constant > 0,
    };
    if (chooser.trips < 2 && (chooser.is_exact || jam_weighs_costs(job))) {
        return CAIF_REASON_LOOP_SHORT;
    }

    *plan = (struct jam_plan){0};
    find_options(&chooser);
    caif_reason reason = choose_plan(&chooser, plan);
    if (reason != CAIF_REASON_NONE) {
        return reason;
    }
    plan->measured_trips = frequencies->is_measured ? chooser.trips : 0;

    double unjammed = expected_cycles(&chooser, &(struct jam_plan){0});
    bool gains = expected_cycles(&chooser, plan) <= unjammed * (1 - least_gain);
    return gains || !jam_weighs_costs(job) ? CAIF_REASON_NONE : CAIF_REASON_LOOP_NO_GAIN;
}

#include "fuse/loop/proposal.h"

#include "fuse/fusible.h"
#include "ir/trips.h"

enum {
    MOST_REFERENCES = 128, /* They are compared in pairs. */
    GAIN_PAIRED = 1,
    GAIN_LIFTED = 2,
};

enum conflict {
    CONFLICT_NONE, /* Or one at a constant distance, which no check would change. */
    CONFLICT_CHECKABLE,
    CONFLICT_LASTING,
};

/* One way of looking at the loop. The references' positions index the arrays. */
struct survey {
    const struct proposer *proposer;
    struct dependences dependences;
    size_t count;
    uint8_t *conflicts; /* For each ordered pair, an enum conflict. */
    uint8_t *gains;
    unsigned gain;
    bool is_in_doubt;
    bool is_checkable;
    bool is_unfounded; /* It rests on a hope that no check can confirm. */
};

static const struct reference *reference_at(const struct survey *survey, size_t position)
{
    return survey->dependences.references.items[position];
}

static enum conflict conflict_at(const struct survey *survey, size_t first, size_t second)
{
    return survey->conflicts[first * survey->count + second];
}

static bool is_steady(const struct survey *survey, const struct reference *reference)
{
    return map_find(&survey->dependences.nest.steady_loads,
                    pointer_key(reference->access.instruction));
}

static bool share_table(const struct reference *first, const struct reference *second)
{
    return (!first->is_affine || !second->is_affine) &&
           first->evolution.base == second->evolution.base;
}

static enum conflict find_conflict(struct survey *survey, const struct reference *first,
                                   const struct reference *second)
{
    if (!dependence_orders(&survey->dependences, first, second)) {
        return CONFLICT_NONE;
    }
    bool move_together = dependence_move_together(first, second);
    if (!move_together && first->has_range && second->has_range && !share_table(first, second)) {
        return CONFLICT_CHECKABLE;
    }
    survey->is_unfounded |= is_steady(survey, first) || is_steady(survey, second);
    return move_together ? CONFLICT_NONE : CONFLICT_LASTING;
}

static void find_conflicts(struct survey *survey)
{
    for (size_t second = 0; second < survey->count; second++) {
        for (size_t first = 0; first < second; first++) {
            enum conflict conflict =
                find_conflict(survey, reference_at(survey, first), reference_at(survey, second));
            survey->conflicts[first * survey->count + second] = conflict;
            survey->conflicts[second * survey->count + first] = conflict;
            survey->is_in_doubt |= conflict != CONFLICT_NONE;
            survey->is_checkable |= conflict == CONFLICT_CHECKABLE;
        }
    }
}

/* The worst conflict between a reference and those from `first` up to, but without, `end`. */
static enum conflict worst_conflict(const struct survey *survey, size_t position, size_t first,
                                    size_t end)
{
    uint64_t worst = CONFLICT_NONE;
    for (size_t other = first; other < end; other++) {
        worst = max_u64(worst, conflict_at(survey, position, other));
    }
    return (enum conflict)worst;
}

static bool would_fuse(const struct survey *survey, const struct reference *head,
                       const struct reference *tail, int64_t distance_bytes)
{
    return is_fusible(&survey->proposer->job->settings->rule_set,
                      &survey->proposer->alias->addresses, &head->access, &tail->access,
                      distance_bytes);
}

static bool are_partners(const struct survey *survey, const struct reference *head,
                         const struct reference *tail)
{
    return head->access.effect == tail->access.effect && dependence_move_together(head, tail) &&
           LLVMGetInstructionParent(head->access.instruction) ==
               LLVMGetInstructionParent(tail->access.instruction) &&
           would_fuse(survey, head, tail,
                      (int64_t)(tail->evolution.start.constant - head->evolution.start.constant));
}

/* The nearest access of the same iteration that it could pair with; or `position` itself. */
static size_t find_partner(const struct survey *survey, size_t position)
{
    const struct reference *reference = reference_at(survey, position);
    for (size_t gap = 1; gap < survey->count; gap++) {
        if (gap <= position &&
            are_partners(survey, reference_at(survey, position - gap), reference)) {
            return position - gap;
        }
        if (position + gap < survey->count &&
            are_partners(survey, reference, reference_at(survey, position + gap))) {
            return position + gap;
        }
    }
    return position;
}

static bool pairs_once_unrolled(const struct survey *survey, const struct reference *reference)
{
    const struct loop *loop = survey->dependences.nest.root;
    int64_t stride;
    return survey->proposer->job->settings->unroll && loop->blocks.count == 1 &&
           !loop_has_hint(loop, "llvm.loop.unroll.") &&
           evolution_constant_stride(&reference->evolution, 0, &stride) &&
           would_fuse(survey, reference, reference, stride);
}

/* Whether the check removes all that is in the way, and there is something to remove. */
static bool is_freed(const struct reference *reference, enum conflict conflict)
{
    return conflict == CONFLICT_CHECKABLE ||
           (conflict == CONFLICT_NONE && reference->evolution.needs_no_wrap);
}

static unsigned gain_of(const struct survey *survey, size_t position)
{
    const struct reference *reference = reference_at(survey, position);
    if (!reference->is_affine) {
        return 0;
    }
    bool is_free = is_freed(reference, worst_conflict(survey, position, 0, survey->count));
    if (is_free && evolution_is_fixed(&reference->evolution) &&
        survey->proposer->job->settings->lift &&
        dependence_always_runs(&survey->dependences, reference)) {
        return GAIN_LIFTED;
    }

    size_t partner = find_partner(survey, position);
    if (partner == position) {
        return is_free && pairs_once_unrolled(survey, reference) ? GAIN_PAIRED : 0;
    }
    enum conflict between =
        worst_conflict(survey, position, min_u64(position, partner), max_u64(position, partner));
    return is_freed(reference, between) ? GAIN_PAIRED : 0;
}

/* Whether a check can tell how far each narrow index goes. */
static bool narrow_indices_have_ranges(struct nest *nest)
{
    bool have = true;
    for (size_t index = 0; have && index < nest->narrow_indices.count; index++) {
        have = trips_are_known(nest, &nest->narrow_indices.items[index]->evolution);
    }
    return have;
}

/* Completes a survey whose dependences are open. */
static bool take_survey(struct survey *survey)
{
    struct dependences *dependences = &survey->dependences;
    if (dependences->references.count > MOST_REFERENCES) {
        survey->is_unfounded = true;
        return true;
    }
    survey->count = dependences->references.count;
    survey->conflicts = ARENA_NEW(&dependences->arena, uint8_t, survey->count * survey->count);
    survey->gains = ARENA_NEW(&dependences->arena, uint8_t, survey->count);
    if (!survey->conflicts || !survey->gains) {
        return false;
    }

    find_conflicts(survey);
    for (size_t position = 0; position < survey->count; position++) {
        survey->gains[position] = gain_of(survey, position);
        survey->gain += survey->gains[position];
    }

    survey->is_in_doubt |= dependences->nest.narrow_indices.count > 0;
    survey->is_unfounded |= !narrow_indices_have_ranges(&dependences->nest);
    return true;
}

static bool all_have_ranges(const struct survey *survey)
{
    for (size_t position = 0; position < survey->count; position++) {
        if (!reference_at(survey, position)->has_range) {
            return false;
        }
    }
    return true;
}

/* A hope must be confirmed. Any other conflict is left alone unless someone gains. */
static bool needs_test(const struct survey *survey, size_t first, size_t second)
{
    return conflict_at(survey, first, second) == CONFLICT_CHECKABLE &&
           (survey->gains[first] || survey->gains[second] ||
            is_steady(survey, reference_at(survey, first)) ||
            is_steady(survey, reference_at(survey, second)) ||
            !survey->proposer->job->settings->cost_model);
}

/*
 * Whether ranges over a wider nest still answer the question. Two parts of one array, such as
 * neighbouring rows, are apart in each run of the inner loop but overlap in the whole.
 */
static bool can_test_in(const struct survey *survey, const struct dependences *wider)
{
    for (size_t second = 0; second < survey->count; second++) {
        for (size_t first = 0; first < second; first++) {
            const struct reference *one = wider->references.items[first];
            const struct reference *other = wider->references.items[second];
            if (needs_test(survey, first, second) &&
                (!one->has_range || !other->has_range ||
                 one->evolution.base == other->evolution.base)) {
                return false;
            }
        }
    }
    return true;
}

static bool can_rule_out_wrapping(const struct survey *survey, struct dependences *wider)
{
    for (size_t position = 0; position < survey->count; position++) {
        const struct reference *reference = reference_at(survey, position);
        if (reference->is_affine && reference->evolution.needs_no_wrap &&
            !wider->references.items[position]->is_affine) {
            return false;
        }
    }
    return narrow_indices_have_ranges(&wider->nest);
}

static bool decides_alike_throughout(const struct loop *loop, LLVMBasicBlockRef block)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    return LLVMIsABranchInst(branch) &&
           (!LLVMIsConditional(branch) || !loop_defines(loop, LLVMGetCondition(branch)));
}

/* Whether a loop runs in all iterations of its parent or in none, so no range is overstated. */
static bool runs_regularly(const struct cfg *cfg, const struct loop *loop)
{
    const struct cfg_node *latch = cfg_node_of(cfg, loop->parent->latch);
    const struct cfg_node *node = cfg_node_of(cfg, loop->header);
    bool is_regular = !loop_leaves_before_latch(loop->parent);
    while (is_regular && !cfg_dominates(node, latch)) {
        node = node->dominator;
        is_regular = decides_alike_throughout(loop->parent, node->block);
    }
    return is_regular;
}

static bool may_check_before_parent(const struct proposer *proposer, const struct loop *loop)
{
    const struct loop *parent = loop->parent;
    return parent && parent->latch && loop_is_entered_by_branch(parent) &&
           runs_regularly(&proposer->loops->cfg, loop);
}

/* Moves the proposal's view outwards, loop by loop, for as long as the tests can follow. */
static bool widen_view(struct proposal *proposal, const struct survey *survey)
{
    const struct proposer *proposer = survey->proposer;
    const struct loop *root = proposal->loop;
    for (; may_check_before_parent(proposer, root); root = root->parent) {
        struct dependences wider;
        bool succeeded = dependences_open_part(&wider, proposer->alias, proposer->loops,
                                               root->parent, proposal->loop);
        if (!succeeded || !can_test_in(survey, &wider) || !can_rule_out_wrapping(survey, &wider)) {
            dependences_close(&wider);
            return succeeded;
        }
        dependences_close(&proposal->dependences);
        proposal->dependences = wider;
    }
    return true;
}

static bool collect_tests(struct overlap_check *check, const struct survey *survey)
{
    struct reference **references = check->dependences->references.items;
    for (size_t second = 0; second < survey->count; second++) {
        for (size_t first = 0; first < second; first++) {
            if (needs_test(survey, first, second) &&
                !overlap_require_apart(check, references[first], references[second])) {
                return false;
            }
        }
    }
    overlap_allow_in_place(check);
    return true;
}

static bool adopt(struct proposal *proposal, struct survey *survey)
{
    proposal->gain = survey->gain;
    bool loads_early = survey->dependences.nest.steady_loads.count > 0;
    bool may_pay = survey->gain > 0 || !survey->proposer->job->settings->cost_model;
    if (!loads_early && may_pay && !widen_view(proposal, survey)) {
        return false;
    }

    bool is_local = !proposal->dependences.nest.root;
    struct overlap_check *check = &proposal->check;
    check->dependences = is_local ? &survey->dependences : &proposal->dependences;
    bool succeeded = collect_tests(check, survey);
    if (is_local) {
        proposal->dependences = survey->dependences;
        survey->dependences = (struct dependences){0};
        check->dependences = &proposal->dependences;
    }
    return succeeded;
}

static bool is_better(const struct survey *hopeful, const struct survey *plain)
{
    return !hopeful->is_unfounded && hopeful->is_in_doubt &&
           (hopeful->gain > plain->gain || !hopeful->proposer->job->settings->cost_model);
}

bool proposal_make(struct proposal *proposal, const struct proposer *proposer,
                   const struct loop *loop)
{
    proposal->loop = loop;
    struct survey plain = {.proposer = proposer};
    struct survey hopeful = {.proposer = proposer};
    bool succeeded = dependences_open(&plain.dependences, proposer->alias, proposer->loops, loop) &&
                     take_survey(&plain);
    if (succeeded && !all_have_ranges(&plain)) {
        succeeded = dependences_open_hopefully(&hopeful.dependences, proposer->alias,
                                               proposer->loops, loop) &&
                    take_survey(&hopeful);
    }

    struct survey *best = is_better(&hopeful, &plain) ? &hopeful : &plain;
    proposal->is_in_doubt = best->is_in_doubt;
    proposal->is_checkable = best->is_checkable;
    succeeded = succeeded && (!best->is_in_doubt || adopt(proposal, best));
    dependences_close(&plain.dependences);
    dependences_close(&hopeful.dependences);
    return succeeded;
}

void proposal_release(struct proposal *proposal)
{
    dependences_close(&proposal->dependences);
    *proposal = (struct proposal){0};
}

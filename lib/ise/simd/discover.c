/* Runs the steps on each block, for each width that the machine allows, and keeps the best plan. */
#include "ise/simd/gains.h"
#include "ise/simd/legalize.h"

enum {
    LEAST_LANES = 2
};

/* One way to group a block's instances. */
struct plan {
    struct arena arena;
    struct ledger ledger;
    uint32_t removed_for_cycles;
    bool is_cut_short;
    bool has_full_vector;
    bool has_partial_vector;
};

struct block_search {
    const struct simd_machine *machine;
    struct arena arena;
    struct dependences dependences;
    struct ranking_list rankings;

    struct plan best;
    bool is_cut_short; /* In any plan. */
};

static bool form_candidates(struct plan *plan, const struct block_search *search,
                            uint32_t least_lanes, uint32_t width)
{
    struct candidate_list candidates = {0};
    for (size_t index = 0; index < search->rankings.of_instruction.count; index++) {
        const struct ranking *ranking = &search->rankings.of_instruction.items[index];
        if (!candidates_form(&candidates, &plan->arena, ranking, least_lanes, width)) {
            return false;
        }
    }

    for (size_t index = 0; index < candidates.lanes.count; index++) {
        plan->has_full_vector |= candidates.lanes.items[index].count == width;
        plan->has_partial_vector |= candidates.lanes.items[index].count < width;
    }
    return ledger_open(&plan->ledger, &plan->arena, &search->dependences, &candidates,
                       search->machine);
}

static bool break_circuits(struct plan *plan, const struct simd_machine *machine)
{
    struct ledger *ledger = &plan->ledger;
    struct verdict *verdicts = ARENA_NEW(&plan->arena, struct verdict, ledger->candidate_count);
    struct digraph graph;
    if (!verdicts || !digraph_create(&graph, &plan->arena, ledger->candidate_count)) {
        return false;
    }

    for (uint32_t candidate = 0; candidate < ledger->candidate_count; candidate++) {
        verdicts[candidate].gain_cycles = ledger_gain_cycles(ledger, candidate);
    }
    dependences_connect(ledger->dependences, ledger->candidate_of, &graph);
    if (!legalize_candidates(verdicts, &plan->is_cut_short, &plan->arena, &graph,
                             machine->circuit_penalty, machine->circuit_budget)) {
        return false;
    }

    for (uint32_t candidate = 0; candidate < ledger->candidate_count; candidate++) {
        if (verdicts[candidate].is_removed) {
            ledger_toggle(ledger, candidate);
            plan->removed_for_cycles++;
        }
    }
    return true;
}

/* Of equal plans the first stays. Afterwards only the flags of `plan` may be read. */
static bool try_plan(struct plan *plan, struct block_search *search, uint32_t least_lanes,
                     uint32_t width)
{
    *plan = (struct plan){0};
    if (!form_candidates(plan, search, least_lanes, width) ||
        !break_circuits(plan, search->machine) ||
        !ledger_drop_losses(&plan->ledger, &plan->arena)) {
        arena_release(&plan->arena);
        return false;
    }

    search->is_cut_short |= plan->is_cut_short;
    if (search->best.ledger.candidate_count == 0 ||
        plan->ledger.total_gain_cycles > search->best.ledger.total_gain_cycles) {
        arena_release(&search->best.arena);
        search->best = *plan;
    } else {
        arena_release(&plan->arena);
    }
    return true;
}

/*
 * No plan depends on the machine's width, so a wider machine only has more to choose from. The
 * plans with full vectors alone are among them, so allowing partial ones never loses either.
 */
static bool try_widths(struct block_search *search)
{
    const struct simd_machine *machine = search->machine;
    struct plan plan;
    if (!machine->allows_partial) {
        return try_plan(&plan, search, machine->width, machine->width);
    }

    for (uint32_t width = LEAST_LANES; width <= machine->width; width++) {
        if (!try_plan(&plan, search, LEAST_LANES, width)) {
            return false;
        }

        bool can_widen = plan.has_full_vector;
        if (plan.has_partial_vector) {
            if (!try_plan(&plan, search, width, width)) {
                return false;
            }
            can_widen |= plan.has_full_vector;
        }
        if (!can_widen) {
            break;
        }
    }
    return true;
}

static bool publish_group(struct simd_group *group, struct arena *arena,
                          const struct ledger *ledger, uint32_t candidate)
{
    struct node_set members = ledger->accounts[candidate].lanes;
    const struct instance **lanes = ARENA_NEW(arena, const struct instance *, members.count);
    if (!lanes) {
        return false;
    }

    for (uint32_t lane = 0; lane < members.count; lane++) {
        lanes[lane] = &ledger->dependences->instances[members.items[lane]];
    }
    *group = (struct simd_group){
        .lanes = lanes,
        .lane_count = members.count,
        .packing_cycles = (uint32_t)ledger_packing_cycles(ledger, candidate),
        .unpacking_cycles = (uint32_t)ledger_unpacking_cycles(ledger, candidate),
        .gain_cycles = ledger_gain_cycles(ledger, candidate),
    };
    return true;
}

static bool publish_groups(struct block_groups *groups, struct arena *arena,
                           const struct ledger *ledger)
{
    struct simd_group *items = ARENA_NEW(arena, struct simd_group, ledger->kept_count);
    if (!items) {
        return false;
    }

    groups->items = items;
    for (uint32_t candidate = 0; candidate < ledger->candidate_count; candidate++) {
        if (ledger->accounts[candidate].is_kept &&
            !publish_group(&items[groups->count++], arena, ledger, candidate)) {
            return false;
        }
    }
    return true;
}

static void add_figures(struct simd_selection *selection, const struct block_search *search,
                        double weight)
{
    const struct plan *best = &search->best;
    selection->saved_cycles += weight * (double)best->ledger.total_gain_cycles;
    selection->candidates += best->ledger.candidate_count;
    selection->removed_for_cycles += best->removed_for_cycles;
    selection->removed_for_loss +=
        best->ledger.candidate_count - best->removed_for_cycles - best->ledger.kept_count;
    selection->blocks_cut_short += search->is_cut_short;
}

static bool search_block(struct simd_selection *selection, struct block_groups *groups,
                         struct arena *arena, const struct flow_block *block,
                         const struct block_instances *instances,
                         const struct simd_machine *machine)
{
    struct block_search search = {.machine = machine};
    bool succeeded = dependences_find(&search.dependences, &search.arena, block, instances) &&
                     candidates_rank(&search.rankings, &search.arena, &search.dependences) &&
                     try_widths(&search) && publish_groups(groups, arena, &search.best.ledger);
    add_figures(selection, &search, block->weight);

    arena_release(&search.best.arena);
    arena_release(&search.arena);
    return succeeded;
}

bool simd_discover(struct simd_selection *selection, struct arena *arena,
                   const struct flow_program *program, const struct scalar_selection *scalars,
                   const struct simd_machine *machine)
{
    struct block_groups *groups = ARENA_NEW(arena, struct block_groups, program->blocks.count);
    *selection = (struct simd_selection){.of_block = groups};
    if (!groups) {
        return false;
    }

    for (size_t index = 0; index < program->blocks.count; index++) {
        const struct block_instances *instances = &scalars->of_block[index];
        if (machine->width >= LEAST_LANES && instances->count >= LEAST_LANES &&
            !search_block(selection, &groups[index], arena, &program->blocks.items[index],
                          instances, machine)) {
            arena->exhausted = true; /* It may have been a scratch arena that ran out. */
            return false;
        }
    }
    return true;
}

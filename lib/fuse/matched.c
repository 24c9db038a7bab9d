/*
 * Chooses a block's pairs by matching. Its vertices are the accesses, and its edges the candidates.
 *
 * Two pairs that are each legal may exclude one another, or together need too many registers. So
 * the matched pairs are tried again as they are made, in order, and the accesses of those that fail
 * are matched anew.
 */
#include "fuse/chooser.h"
#include "fuse/cost.h"
#include "fuse/matching.h"

enum {
    TAILS_PER_HEAD = 16,
    MOST_ROUNDS = 4
};

struct head {
    uint32_t first_tail;
    unsigned refusals;
    struct step *first_miss;
};

struct graph {
    struct chooser *chooser;
    const struct scanned_access *accesses;
    caif_mod_ref effect;
    struct head *heads; /* One for each access. */
    VECTOR(struct edge) edges;
};

static bool add_edges(struct graph *graph, const struct scanned_access *head)
{
    struct chooser *chooser = graph->chooser;
    struct candidate candidate = {.head = head};
    for (int count = 0; count < TAILS_PER_HEAD && chooser_next_tail(chooser, &candidate); count++) {
        struct preference preference = cost_preference(&chooser->alias.addresses, &candidate);
        struct edge edge = {
            .ends = {head - graph->accesses, candidate.tail - graph->accesses},
            .cost = preference.cost,
            .is_preferred = preference.is_contiguous,
        };
        if (count == 0) {
            graph->heads[edge.ends[0]].first_tail = edge.ends[1];
        }
        bool is_added = VECTOR_PUSH(&chooser->arena, &graph->edges, edge);
        if (!is_added) {
            return false;
        }
    }
    return true;
}

static bool is_available(const struct graph *graph, size_t vertex)
{
    return chooser_is_available(graph->chooser, &graph->accesses[vertex], graph->effect);
}

/* Running out of memory here loses only a miss, and shows in the arena. */
static struct step consider(struct graph *graph, const struct edge *edge)
{
    struct head *head = &graph->heads[edge->ends[0]];
    struct step step = chooser_consider(graph->chooser, &graph->accesses[edge->ends[0]],
                                        &graph->accesses[edge->ends[1]]);
    if (step.action == CAIF_ACTION_LEAVE && head->refusals++ == 0) {
        head->first_miss = ARENA_NEW(&graph->chooser->arena, struct step, 1);
        if (head->first_miss) {
            *head->first_miss = step;
        }
    }
    return step;
}

static bool confirm(void *context, const struct edge *edge)
{
    struct graph *graph = context;
    return is_available(graph, edge->ends[0]) && is_available(graph, edge->ends[1]) &&
           graph->heads[edge->ends[0]].refusals < CHOOSER_REFUSALS_PER_HEAD &&
           consider(graph, edge).action != CAIF_ACTION_LEAVE;
}

static bool make_pairs(struct graph *graph, const struct matching *matching, bool *has_failures)
{
    *has_failures = false;
    for (size_t vertex = 0; vertex < matching->vertex_count; vertex++) {
        struct edge *edge = matching->matched[vertex];
        if (!edge || edge->ends[0] != vertex) {
            continue;
        }
        edge->state = EDGE_UNUSABLE;
        struct step step = consider(graph, edge);
        step.advice.is_by_matching = edge->ends[1] != graph->heads[vertex].first_tail;
        if (step.action == CAIF_ACTION_LEAVE) {
            *has_failures = true;
        } else if (!chooser_accept(graph->chooser, &step)) {
            return false;
        }
    }
    return true;
}

/* What was usable may no longer be, now that the draft has changed. */
static bool match_once(struct graph *graph, bool *has_failures)
{
    for (size_t index = 0; index < graph->edges.count; index++) {
        struct edge *edge = &graph->edges.items[index];
        edge->state = edge->state == EDGE_USABLE ? EDGE_UNTRIED : edge->state;
    }
    struct matching matching = {
        .vertex_count = graph->chooser->scan.accesses.count,
        .edges = graph->edges.items,
        .edge_count = graph->edges.count,
        .confirm = confirm,
        .context = graph,
    };
    return matching_find(&matching, &graph->chooser->arena) &&
           make_pairs(graph, &matching, has_failures);
}

bool choose_by_matching(struct chooser *chooser, caif_mod_ref effect)
{
    size_t count = chooser->scan.accesses.count;
    struct graph graph = {.chooser = chooser,
                          .accesses = chooser->scan.accesses.items,
                          .effect = effect,
                          .heads = ARENA_NEW(&chooser->arena, struct head, count)};

    bool succeeded = graph.heads != NULL;
    for (size_t vertex = 0; succeeded && vertex < count; vertex++) {
        succeeded = !is_available(&graph, vertex) || add_edges(&graph, &graph.accesses[vertex]);
    }
    bool may_gain = graph.edges.count > 0;
    for (int round = 0; succeeded && may_gain && round < MOST_ROUNDS; round++) {
        succeeded = match_once(&graph, &may_gain);
    }
    for (size_t vertex = 0; succeeded && vertex < count; vertex++) {
        const struct step *miss = graph.heads[vertex].first_miss;
        succeeded = !miss || !is_available(&graph, vertex) || plan_append(chooser->plan, miss);
    }
    return succeeded && !chooser->arena.exhausted;
}

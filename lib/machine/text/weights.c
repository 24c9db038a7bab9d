#include "machine/text/weights.h"

static const char mark[] = "# %" COUNTED_BLOCK_PREFIX;

/*
 * The weight in what follows a mark, or 0. A block that the back end adds has its neighbour's name
 * with a suffix, as in "caif.runs.9..preheader", but not its count.
 */
static uint64_t weight_after_mark(struct span text)
{
    uint64_t count = 0;
    const char *digits = text.begin;
    for (; text.begin < text.end && is_digit(*text.begin); text.begin++) {
        count = min_u64(10 * count + (uint64_t)(*text.begin - '0'), MOST_WEIGHT);
    }
    if (text.begin == digits || !take(&text, '.')) {
        return 0;
    }

    while (text.begin < text.end && is_digit(*text.begin)) {
        text.begin++;
    }
    return text.begin < text.end && is_name_character(*text.begin) ? 0 : max_u64(count, 1);
}

/* That of the last mark in the text, or 0. */
static uint64_t marked_weight(struct span text)
{
    uint64_t weight = 0;
    for (const char *at; (at = memmem(text.begin, span_length(text), mark, strlen(mark)));) {
        text.begin = at + strlen(mark);
        weight = weight_after_mark(text);
    }
    return weight;
}

/* A node's mark stands between its first instruction and the one before that. */
static void read_marks(const struct listing *listing, uint64_t *weights)
{
    const char *previous_end = listing->text.begin;
    FOR_EACH_NODE (node, listing) {
        bool is_first = true;
        FOR_EACH_STATEMENT (statement, node) {
            if (statement->kind != STATEMENT_INSTRUCTION) {
                continue;
            }
            struct span text = statement_text(listing, statement);
            if (is_first && previous_end < text.begin) {
                weights[node - listing->nodes] =
                    marked_weight((struct span){previous_end, text.begin});
            }
            is_first = false;
            previous_end = text.end;
        }
    }
}

static bool is_transfer(const struct statement *statement)
{
    return statement->kind == STATEMENT_INSTRUCTION && statement->flow != FLOW_NEXT;
}

static size_t count_transfers(const struct function *function)
{
    size_t count = 0;
    FOR_EACH_NODE_OF (node, function) {
        FOR_EACH_STATEMENT (statement, node) {
            count += is_transfer(statement);
        }
    }
    return count;
}

/* The function's counts, or NULL. */
static const struct stretch_counts *find_counts(const struct names *counts,
                                                const struct function *function)
{
    const struct node *first = function->first;
    struct function_counts *named =
        counts && first->is_entry ? names_find(counts, first->begin->symbol->name) : NULL;
    if (!named) {
        return NULL;
    }

    size_t stretch_count = count_transfers(function);
    const struct stretch_counts *candidate = named->candidates;
    while (candidate && candidate->stretch_count != stretch_count) {
        candidate = candidate->next;
    }
    named->is_stale = !candidate;
    return candidate;
}

/* A node gets the highest count of its instructions that start or end a stretch, if it has any. */
static void apply_counts(const struct listing *listing, const struct function *function,
                         const struct stretch_counts *counts, uint64_t *weights)
{
    size_t stretch = 0;
    bool starts_stretch = true;
    FOR_EACH_NODE_OF (node, function) {
        uint64_t weight = 0;
        FOR_EACH_STATEMENT (statement, node) {
            if (statement->kind != STATEMENT_INSTRUCTION || stretch == counts->stretch_count) {
                continue;
            }
            if (is_transfer(statement) || starts_stretch) {
                uint64_t runs = counts->runs[2 * stretch + is_transfer(statement)];
                weight = max_u64(weight, max_u64(min_u64(runs, MOST_WEIGHT), 1));
            }
            starts_stretch = is_transfer(statement);
            stretch += starts_stretch;
        }
        weights[node - listing->nodes] = weight;
    }
}

struct flows {
    const struct node *nodes;
    uint64_t *weights;
    uint64_t *inflows; /* The sum of the weights that each node's predecessors have so far. */
};

enum {
    MOST_SUCCESSORS = 2
};

static size_t find_successors(const struct flows *flows, const struct node *node, size_t *indices)
{
    size_t count = 0;
    if (fallen_into(node)) {
        indices[count++] = (size_t)(node->next - flows->nodes);
    }
    if (node->target) {
        indices[count++] = (size_t)(node->target - flows->nodes);
    }
    return count;
}

static void send_weight(const struct flows *flows, const struct node *node)
{
    size_t successors[MOST_SUCCESSORS];
    for (size_t count = find_successors(flows, node, successors); count-- > 0;) {
        uint64_t *inflow = &flows->inflows[successors[count]];
        *inflow = min_u64(*inflow + flows->weights[node - flows->nodes], MOST_WEIGHT);
    }
}

/* A node runs no more often than those before it together, nor than those after it. */
static uint64_t estimate_weight(const struct flows *flows, const struct node *node)
{
    size_t successors[MOST_SUCCESSORS];
    size_t count = find_successors(flows, node, successors);
    uint64_t outflow = count == 0 ? MOST_WEIGHT : 0;
    while (count-- > 0) {
        uint64_t weight = flows->weights[successors[count]];
        outflow += weight != 0 ? weight : MOST_WEIGHT;
    }
    return max_u64(min_u64(flows->inflows[node - flows->nodes], outflow), 1);
}

static void fill_gaps(const struct flows *flows, const struct function *function)
{
    bool has_count = false;
    FOR_EACH_NODE_OF (node, function) {
        has_count |= flows->weights[node - flows->nodes] != 0;
        send_weight(flows, node);
    }
    FOR_EACH_NODE_OF (node, function) {
        if (has_count && flows->weights[node - flows->nodes] == 0) {
            flows->weights[node - flows->nodes] = estimate_weight(flows, node);
            send_weight(flows, node);
        }
    }
}

uint64_t *find_measured_weights(struct listing *listing, const struct names *counts)
{
    struct flows flows = {
        .nodes = listing->nodes,
        .weights = ARENA_NEW(&listing->arena, uint64_t, listing->node_count + 1),
        .inflows = ARENA_NEW(&listing->arena, uint64_t, listing->node_count + 1),
    };
    if (!flows.weights || !flows.inflows) {
        return NULL;
    }

    read_marks(listing, flows.weights);
    FOR_EACH_NODE (node, listing) {
        if (node != node->function->first) {
            continue;
        }
        const struct stretch_counts *found = find_counts(counts, node->function);
        if (found) {
            apply_counts(listing, node->function, found, flows.weights);
        }
        fill_gaps(&flows, node->function);
    }
    return flows.weights;
}

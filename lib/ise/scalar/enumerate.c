/*
 * A subgraph grows from its root. Each neighbour in turn is first included, with all that convexity
 * then demands, and then excluded. A port is firm once an exclusion has made it one, as no growth
 * can free it again; too many firm ports end the branch. This is the pruning of Atasu, Pozzi and
 * Ienne, "Automatic application-specific instruction-set extensions under microarchitectural
 * constraints", on a search that stays connected.
 */
#include "ise/scalar/enumerate.h"

enum {
    WORDS_PER_WORK = 16 /* Long rows cost more than one unit. */
};

/* A place among the neighbours of the members, in the order of their inclusion. */
struct cursor {
    uint32_t member;
    uint32_t operand;
    uint32_t index;
};

/* The part of the search's state that is copied, rather than undone. */
struct branch {
    struct tally tally;
    uint32_t lowest; /* The first member's position. */
    uint32_t level;  /* Its rows in the enumerator. */
    struct cursor edges;
    struct cursor siblings;
    bool has_siblings;
    bool was_forced; /* Convexity brought a member in, perhaps by order edges alone. */
};

struct enumerator {
    const struct window *window;
    const struct flow_node *nodes;
    const struct scalar_limits *limits;
    struct request request;
    enum outcome outcome;

    struct subgraph subgraph;
    uint64_t *ancestors; /* For each level, a row: of any member. */
    uint64_t *descendants;
};

struct enumerator *enumerator_create(struct arena *arena, const struct window *window,
                                     const struct scalar_limits *limits)
{
    struct enumerator *search = ARENA_NEW(arena, struct enumerator, 1);
    if (!search) {
        return NULL;
    }

    size_t word_count = (size_t)(MOST_STEPS + 1) * window->word_count;
    *search = (struct enumerator){.window = window,
                                  .nodes = window->block->nodes,
                                  .limits = limits,
                                  .ancestors = ARENA_NEW(arena, uint64_t, word_count),
                                  .descendants = ARENA_NEW(arena, uint64_t, word_count)};
    bool is_ready = search->ancestors && search->descendants &&
                    subgraph_start(&search->subgraph, arena, window);
    return is_ready ? search : NULL;
}

static bool spend(struct enumerator *search, uint64_t work)
{
    if (*search->request.work_left < work) {
        search->outcome = OUTCOME_INTERRUPTED;
        return false;
    }
    *search->request.work_left -= work;
    return true;
}

static bool may_fit(const struct enumerator *search, const struct branch *branch)
{
    return branch->tally.firm_inputs <= search->limits->read_ports &&
           branch->tally.firm_outputs <= search->limits->write_ports;
}

/* False if no subgraph of this branch and size can have the node. */
static bool admit(struct enumerator *search, struct branch *branch, uint32_t node)
{
    if (!subgraph_allows(&search->subgraph, node)) {
        return false;
    }
    if (branch->tally.size == search->request.most_members) {
        search->outcome = OUTCOME_TOO_SMALL;
        return false;
    }
    subgraph_add(&search->subgraph, &branch->tally, node);
    return may_fit(search, branch);
}

/* Admits the node, and all that lie on a path between it and a member. */
static bool include(struct enumerator *search, struct branch *branch, uint32_t node)
{
    const struct window *window = search->window;
    branch->lowest = min_u64(branch->lowest, node);
    uint32_t first_word = (branch->lowest - window->first) / WORD_BITS;
    uint32_t last_word = (search->request.root - window->first) / WORD_BITS;
    if (!admit(search, branch, node) || !spend(search, (last_word + 1) / WORDS_PER_WORK)) {
        return false;
    }

    const uint64_t *above = window_row(window, window->ancestors, node);
    const uint64_t *below = window_row(window, window->descendants, node);
    uint64_t *ancestors = search->ancestors + (size_t)branch->level * window->word_count;
    uint64_t *descendants = search->descendants + (size_t)branch->level * window->word_count;
    for (uint32_t word = first_word; word <= last_word; word++) {
        uint64_t between = (above[word] & descendants[word]) | (below[word] & ancestors[word]);
        for (; between; between &= between - 1) {
            uint32_t other = window->first + word * WORD_BITS + __builtin_ctzll(between);
            if (!search->subgraph.marks[other].is_member && !admit(search, branch, other)) {
                return false;
            }
        }
    }

    for (uint32_t word = 0; word <= last_word; word++) {
        ancestors[window->word_count + word] = ancestors[word] | above[word];
        descendants[window->word_count + word] = descendants[word] | below[word];
    }
    branch->level++;
    branch->was_forced |= search->subgraph.members[branch->tally.size - 1] != node;
    return true;
}

/* A member's users come before its operands, as they settle at once whether it is an output. */
static bool next_on_edge(const struct enumerator *search, struct branch *branch, uint32_t *node)
{
    struct cursor *at = &branch->edges;
    for (; at->member < branch->tally.size; *at = (struct cursor){.member = at->member + 1}) {
        const struct flow_node *member = &search->nodes[search->subgraph.members[at->member]];
        if (at->index < member->users.count &&
            member->users.items[at->index] < search->request.root) {
            *node = member->users.items[at->index++];
            return true;
        }
        if (at->operand < member->operands.count) {
            *node = member->operands.items[at->operand++];
            return true;
        }
    }
    return false;
}

static bool next_sibling(const struct enumerator *search, struct branch *branch, uint32_t *node)
{
    /* No edge is left to link a sibling to the members, so it would bring an output of its own. */
    if (branch->tally.firm_outputs >= search->limits->write_ports) {
        return false;
    }

    struct cursor *at = &branch->siblings;
    for (; at->member < branch->tally.size; *at = (struct cursor){.member = at->member + 1}) {
        struct node_set operands = search->nodes[search->subgraph.members[at->member]].operands;
        for (; at->operand < operands.count; at->operand++, at->index = 0) {
            uint32_t operand = operands.items[at->operand];
            const struct flow_node *input = &search->nodes[operand];
            if (input->role != ROLE_CONSTANT && !search->subgraph.marks[operand].is_member &&
                at->index < input->users.count &&
                input->users.items[at->index] < search->request.root) {
                *node = input->users.items[at->index++];
                return true;
            }
        }
    }
    return false;
}

static bool next_neighbour(struct enumerator *search, struct branch *branch, uint32_t *node)
{
    if (next_on_edge(search, branch, node)) {
        return true;
    }
    if (!next_sibling(search, branch, node)) {
        return false;
    }
    branch->has_siblings = true;
    if (!search->request.joins_siblings) {
        search->outcome = OUTCOME_TOO_SMALL;
    }
    return search->request.joins_siblings;
}

static void report(struct enumerator *search, const struct branch *branch)
{
    if (branch->tally.size < 2 || branch->tally.inputs > search->limits->read_ports ||
        branch->tally.outputs > search->limits->write_ports) {
        return;
    }

    struct members members;
    subgraph_list(&search->subgraph, branch->tally.size, &members);
    if ((!branch->was_forced || subgraph_is_connected(&search->subgraph, &members)) &&
        !search->request.listener(search->request.context, &members, branch->has_siblings)) {
        search->outcome = OUTCOME_INTERRUPTED;
    }
}

/* Once the write ports are taken, a new member must lead to an old one. */
static bool may_include(const struct enumerator *search, const struct branch *branch, uint32_t node)
{
    const struct window *window = search->window;
    const uint64_t *ancestors = search->ancestors + (size_t)branch->level * window->word_count;
    uint32_t bit = node - window->first;
    return branch->tally.firm_outputs < search->limits->write_ports ||
           (ancestors[bit / WORD_BITS] >> bit % WORD_BITS & 1);
}

static void grow(struct enumerator *search, struct branch *branch);

static void grow_with(struct enumerator *search, const struct branch *smaller, uint32_t node)
{
    struct branch branch = *smaller;
    if (include(search, &branch, node)) {
        report(search, &branch);
        grow(search, &branch);
    }
    subgraph_remove(&search->subgraph, smaller->tally.size, branch.tally.size);
}

static void grow(struct enumerator *search, struct branch *branch)
{
    /* One sign that the size was too small is enough. */
    bool is_full = branch->tally.size == search->request.most_members;
    uint32_t exclusion_count = search->subgraph.exclusion_count;
    uint32_t node;
    while (search->outcome < (is_full ? OUTCOME_TOO_SMALL : OUTCOME_INTERRUPTED) &&
           may_fit(search, branch) && next_neighbour(search, branch, &node) && spend(search, 1)) {
        if (subgraph_allows(&search->subgraph, node) && !search->subgraph.marks[node].is_member) {
            if (may_include(search, branch, node)) {
                grow_with(search, branch, node);
            }
            subgraph_exclude(&search->subgraph, &branch->tally, node);
        }
    }
    subgraph_undo_exclusions(&search->subgraph, exclusion_count);
}

enum outcome enumerate_root(struct enumerator *search, const struct request *request)
{
    search->request = *request;
    search->subgraph.root = request->root;
    search->outcome = OUTCOME_COMPLETE;
    if (spend(search, 1)) {
        grow_with(search, &(struct branch){.lowest = request->root}, request->root);
    }
    return search->outcome;
}

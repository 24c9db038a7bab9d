/*
 * Applies loads, stores and calls to each new target of their pointers, which adds edges to the
 * network, until nothing changes.
 *
 * An object's memory is a list of cells, one for each extent in which it is accessed. What is
 * written to a cell can be read from every cell that overlaps it, and from no other, so fields stay
 * apart without a layout. An object that has escaped needs no cells: its memory is the world.
 */
#include "alias/points/solver.h"

#include "alias/points/network.h"

enum {
    MOST_CELLS = 256 /* An object's further extents count as the whole of it. */
};

struct cell {
    struct cell *next;
    uint32_t object;
    uint32_t count; /* Of the list, from here on. */
    struct extent extent;
    node_id written;
    node_id read;
};

struct solver {
    const struct constraints *constraints;
    struct sets *sets;
    struct arena arena;
    struct network network;
    struct cell **cells; /* For each object. */
    struct map cells_by_hash;
};

static const struct cell world_cell = {.written = NODE_WORLD, .read = NODE_WORLD};

static void connect(struct solver *solver, node_id from, node_id to)
{
    network_connect(&solver->network, from, to, NULL);
}

static uint64_t hash_cell(uint32_t object, struct extent extent)
{
    return span_hash(extent.starts, (uint64_t)object << 32 | (uint32_t)extent.size_bytes);
}

static const struct cell *find_cell(const struct solver *solver, uint32_t object,
                                    struct extent extent)
{
    const struct cell *cell = map_find(&solver->cells_by_hash, hash_cell(object, extent));
    bool matches = cell && cell->object == object && cell->extent.size_bytes == extent.size_bytes &&
                   span_equals(cell->extent.starts, extent.starts);
    return matches ? cell : NULL;
}

static const struct cell *add_cell(struct solver *solver, uint32_t object, struct extent extent)
{
    struct cell *cell = ARENA_NEW(&solver->arena, struct cell, 1);
    if (!cell) {
        return &world_cell;
    }

    struct cell *older = solver->cells[object];
    *cell = (struct cell){older, object, older ? older->count + 1 : 1, .extent = extent};
    cell->written = network_add_node(&solver->network);
    cell->read = network_add_node(&solver->network);
    solver->cells[object] = cell;
    map_put(&solver->arena, &solver->cells_by_hash, hash_cell(object, extent), cell);
    budget_keep(solver->sets->budget, sizeof *cell + 2 * sizeof(struct node));
    budget_spend(solver->sets->budget, cell->count);

    connect(solver, cell->written, cell->read);
    for (const struct cell *other = older; other; other = other->next) {
        if (extents_overlap(extent, other->extent)) {
            connect(solver, cell->written, other->read);
            connect(solver, other->written, cell->read);
        }
    }
    if (solver->network.has_escaped[object]) {
        connect(solver, cell->written, NODE_WORLD);
    }
    return cell;
}

/* Whether outside code may have written an object, or the module does not know what it holds. */
static bool is_open(const struct solver *solver, uint32_t number)
{
    const struct object *object = &solver->constraints->objects.items[number];
    return number < OBJECT_FIRST || object->function ||
           (solver->network.has_escaped[number] && !object->is_constant);
}

static const struct cell *cell_at(struct solver *solver, struct target_span target,
                                  struct extent where)
{
    if (is_open(solver, target.object)) {
        return &world_cell;
    }

    struct extent extent = {span_add(target.span, where.starts), where.size_bytes};
    const struct cell *cell = find_cell(solver, target.object, extent);
    if (!cell && solver->cells[target.object] &&
        solver->cells[target.object]->count >= MOST_CELLS) {
        extent = (struct extent){SPAN_WHOLE, 1};
        cell = find_cell(solver, target.object, extent);
    }
    return cell ? cell : add_cell(solver, target.object, extent);
}

static void apply_escape(struct solver *solver, uint32_t number)
{
    const struct object *object = &solver->constraints->objects.items[number];
    for (uint32_t index = 0; index < object->signature.argument_count; index++) {
        connect(solver, NODE_WORLD, object->signature.arguments[index]);
    }
    connect(solver, object->signature.result, NODE_WORLD);

    for (const struct cell *cell = solver->cells[number]; cell; cell = cell->next) {
        connect(solver, cell->written, NODE_WORLD);
        if (!object->is_constant) {
            connect(solver, NODE_WORLD, cell->read);
        }
    }
}

static void apply_call(struct solver *solver, const struct signature *site, uint32_t callee)
{
    /* Where the types differ, only the calling convention knows which argument goes where. */
    const struct signature *function = &solver->constraints->objects.items[callee].signature;
    if (function->type != site->type) {
        network_escape(&solver->network, callee);
        function = &solver->constraints->objects.items[OBJECT_WORLD].signature;
    }

    /* Variadic arguments escape, and va_start makes its list lead to the world. */
    for (uint32_t index = 0; index < site->argument_count; index++) {
        connect(solver, site->arguments[index],
                index < function->argument_count ? function->arguments[index] : NODE_WORLD);
    }
    connect(solver, function->result, site->result);
    budget_spend(solver->sets->budget, site->argument_count);
}

/*
 * Programs move a pointer to another object by adding the difference of two addresses. C forbids
 * that, but it works with other compilers, so a pointer to such an object may be anything escaped.
 */
static void apply_exposure(struct solver *solver, uint32_t number)
{
    const struct object *object = &solver->constraints->objects.items[number];
    if (!object->function) {
        connect(solver, NODE_WORLD, object->origin);
    }
}

static void apply(struct solver *solver, const struct constraint *constraint,
                  struct target_span target)
{
    budget_spend(solver->sets->budget, 1);
    if (constraint->kind == CONSTRAINT_CALL) {
        apply_call(solver, &solver->constraints->call_sites.items[constraint->value],
                   target.object);
    } else if (constraint->kind == CONSTRAINT_EXPOSE) {
        apply_exposure(solver, target.object);
    } else if (constraint->kind == CONSTRAINT_LOAD) {
        connect(solver, cell_at(solver, target, constraint->where)->read, constraint->value);
    } else if (constraint->kind == CONSTRAINT_INITIALIZE ||
               !solver->constraints->objects.items[target.object].is_constant) {
        connect(solver, constraint->value, cell_at(solver, target, constraint->where)->written);
    }
}

/* Shows a node's watchers the targets that are new, or whose spans have grown. */
static void notify(struct solver *solver, node_id id)
{
    struct node *node = network_node(&solver->network, id);
    const struct watcher *watchers = node->watchers;
    const struct set *seen = sets_get(solver->sets, node->seen);
    const struct set *now = sets_get(solver->sets, node->targets);
    node->seen = node->targets;

    for (uint32_t index = 0, old = 0; watchers && index < now->count; index++) {
        struct target_span target = now->targets[index];
        while (old < seen->count && seen->targets[old].object < target.object) {
            old++;
        }
        bool is_new = old == seen->count || seen->targets[old].object != target.object ||
                      !span_equals(seen->targets[old].span, target.span);
        for (const struct watcher *watcher = watchers;
             is_new && watcher && !budget_is_spent(solver->sets->budget); watcher = watcher->next) {
            apply(solver, watcher->constraint, target);
        }
    }
}

static void install(struct solver *solver, const struct constraint *constraint)
{
    const struct span *shift = &constraint->where.starts;
    switch (constraint->kind) {
    case CONSTRAINT_ADDRESS:
        network_include(&solver->network, constraint->value,
                        sets_single(solver->sets, constraint->subject));
        break;
    case CONSTRAINT_COPY:
        network_connect(&solver->network, constraint->subject, constraint->value,
                        span_is_zero(*shift) ? NULL : shift);
        break;
    case CONSTRAINT_WITHDRAWN:
        break;
    default:
        if (constraint->subject == NODE_WORLD) {
            apply(solver, constraint, (struct target_span){OBJECT_WORLD, SPAN_WHOLE});
        } else {
            network_watch(&solver->network, constraint);
        }
    }
}

/* Escapes go first, since each spares the work of following an object. False at the end. */
static bool take_step(struct solver *solver)
{
    struct network *network = &solver->network;
    if (network->escapes.count > 0) {
        apply_escape(solver, network->escapes.items[--network->escapes.count]);
        return true;
    }

    node_id id = network_advance(network);
    if (id != NODE_WORLD) {
        notify(solver, id);
    }
    return id != NODE_WORLD || network->escapes.count > 0;
}

static bool may_go_on(const struct solver *solver)
{
    return outcome_so_far(solver->sets, &solver->arena) == OUTCOME_FINISHED;
}

static void solve(struct solver *solver, struct solution *solution)
{
    const struct constraints *constraints = solver->constraints;
    solution->has_escaped[OBJECT_WORLD] = true;
    solution->has_escaped[OBJECT_CONSTANTS] = true;

    for (size_t index = 0; index < constraints->all.count && may_go_on(solver); index++) {
        install(solver, &constraints->all.items[index]);
    }
    while (may_go_on(solver) && take_step(solver)) {
    }
    for (node_id id = 0; id < constraints->node_count; id++) {
        solution->targets[id] = network_node(&solver->network, id)->targets;
    }
}

enum outcome solver_run(const struct constraints *constraints, struct sets *sets,
                        struct solution *solution)
{
    solution->targets = ARENA_NEW(sets->arena, set_id, constraints->node_count);
    solution->has_escaped = ARENA_NEW(sets->arena, bool, constraints->objects.count);

    struct solver solver = {.constraints = constraints, .sets = sets};
    solver.cells = ARENA_NEW(&solver.arena, struct cell *, constraints->objects.count);
    solver.network = (struct network){&solver.arena, sets, .has_escaped = solution->has_escaped};
    if (network_initialize(&solver.network, constraints->node_count) && may_go_on(&solver)) {
        solve(&solver, solution);
    }

    enum outcome outcome = outcome_so_far(sets, &solver.arena);
    arena_release(&solver.arena);
    return outcome;
}

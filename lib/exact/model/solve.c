/* The objective, and the search for its least value: from the input down, by assumptions. */
#include "exact/model/formulation.h"
#include "exact/sat/sum.h"

enum {
    /* A stretch takes time and memory for each two of its instructions, even in a fixed order. */
    LONGEST_STRETCH = 2048,
    INSTRUCTION_PAIRS_PER_WORK = 32,

    /* What a frugal problem gets beyond the input's: registers of each file, and cycles. */
    FRUGAL_REGISTERS = 2,
    INSTRUCTIONS_PER_FRUGAL_REGISTER = 4,
    FRUGAL_CYCLES = 3,

    /* Winning back lost compression may take this much work for each clause. */
    SHORTENING_WORK_PER_CLAUSE = 3,
};

struct solver {
    struct sat *sat;
    struct sat_budget *budget;
    struct arena *arena; /* The formula's, which the solution outlives. */
    const struct problem *problem;
    struct formulation *models; /* One for each stretch. */
    const struct place *congruences;
    struct sat_sum objective;

    struct arena *solution_arena;
    struct solution *solution;
    uint64_t bytes; /* Of the solution. */

    /* The bytes beyond two for each instruction, which compression failed to save. */
    uint64_t excess;
    uint64_t input_excess;
};

static uint64_t counted_cost(const struct problem *problem, struct block_cost cost)
{
    bool is_speed = problem->cost_model->objective == OBJECTIVE_SPEED;
    return is_speed && problem->ignores_cycles ? cost.total - cost.cycles : cost.total;
}

static uint64_t weigh(const struct problem *problem, const struct stretch *stretch, uint64_t cost)
{
    return multiply_saturating(cost, block_factor(problem->cost_model, stretch->block));
}

static bool price_input(struct solver *solver)
{
    const struct problem *problem = solver->problem;
    solver->models = ARENA_NEW(solver->arena, struct formulation, problem->stretch_count + 1);

    for (size_t index = 0; solver->models && index < problem->stretch_count; index++) {
        const struct stretch *stretch = &problem->stretches[index];
        const struct routine_block *block = stretch->block;
        struct issue *issues = ARENA_NEW(solver->arena, struct issue, block->count + 1);
        struct block_cost cost =
            cost_of_block(problem->cost_model, block->instructions, block->count, issues);

        solver->models[index] = (struct formulation){
            .arena = solver->arena,
            .problem = problem,
            .stretch = stretch,
            .input_cost = cost,
            .input_issues = issues,
        };
        solver->solution->cost = add_saturating(
            solver->solution->cost, weigh(problem, stretch, counted_cost(problem, cost)));
        solver->input_excess += cost.bytes - min_u64(cost.bytes, HALFWORD_BYTES * block->count);
    }
    return !solver->arena->exhausted;
}

static uint64_t least_speed_cost(const struct problem *problem, const struct stretch *stretch)
{
    return speed_cost(problem->cost_model, stretch->least_slots, stretch->least_cycles);
}

/* How much of the input's cost is not known to be needed. No stretch can grow by more. */
static uint64_t find_slack(const struct solver *solver)
{
    const struct problem *problem = solver->problem;
    uint64_t slack = solver->solution->cost;
    for (size_t index = 0; index < problem->stretch_count; index++) {
        const struct stretch *stretch = &problem->stretches[index];
        slack -= min_u64(slack, weigh(problem, stretch, least_speed_cost(problem, stretch)));
    }
    return slack;
}

/* The same integer, given that it is at least `floor`. */
static struct sat_integer known_at_least(struct sat *sat, struct sat_integer integer, int32_t floor)
{
    if (floor <= integer.lowest || floor > integer.highest) {
        return integer;
    }
    SAT_CLAUSE(sat, sat_at_least(integer, floor));
    return (struct sat_integer){floor, integer.highest, integer.above + (floor - integer.lowest)};
}

/* With more, a solution would be dearer than the input. */
static uint64_t affordable_cycles(const struct formulation *model, struct sat_integer slots,
                                  uint64_t slack)
{
    const struct problem *problem = model->problem;
    const struct stretch *stretch = model->stretch;
    uint64_t most_cost =
        add_saturating(least_speed_cost(problem, stretch), slack / weigh(problem, stretch, 1));
    uint64_t slot_cost = speed_cost(problem->cost_model, (uint32_t)slots.lowest, 0);
    uint64_t cycles = most_cost - min_u64(slot_cost, most_cost);
    return problem->is_frugal ? min_u64(cycles, model->input_cost.cycles + FRUGAL_CYCLES) : cycles;
}

static void add_speed(struct solver *solver, struct formulation *model, uint64_t slack)
{
    const struct problem *problem = solver->problem;
    const struct stretch *stretch = model->stretch;

    formulate_fusion(model);
    struct sat_integer slots =
        known_at_least(solver->sat, count_slots(model), (int32_t)stretch->least_slots);
    sat_sum_add_integer(solver->sat, &solver->objective, slots,
                        weigh(problem, stretch, problem->cost_model->slot_weight));
    if (problem->ignores_cycles) {
        return;
    }

    formulate_modes(model);
    struct sat_integer cycles = formulate_timing(model, affordable_cycles(model, slots, slack));
    sat_sum_add_integer(solver->sat, &solver->objective, cycles, weigh(problem, stretch, 1));
}

static register_mask registers_of_ports(const struct port *ports, size_t count)
{
    register_mask registers = 0;
    for (size_t index = 0; index < count; index++) {
        registers |= register_bit(ports[index].location);
    }
    return registers;
}

/* Those that compress come first. */
static register_mask take_registers(register_mask among, size_t count)
{
    register_mask taken = 0;
    for (; count > 0 && among; count--) {
        register_mask best = among & POPULAR_REGISTERS ? among & POPULAR_REGISTERS : among;
        taken |= best & -best;
        among &= ~taken;
    }
    return taken;
}

static register_mask offer_registers(const struct problem *problem)
{
    register_mask named = 0;
    size_t longest = 0;
    for (size_t index = 0; index < problem->stretch_count; index++) {
        const struct stretch *stretch = &problem->stretches[index];
        named |= registers_of_ports(stretch->entries, stretch->entry_count);
        longest = max_u64(longest, stretch->block->count);
        for (size_t position = 0; position < stretch->block->count; position++) {
            const struct machine_instruction *input = &stretch->block->instructions[position];
            named |= input->flags & MACHINE_OPAQUE ? 0 : instruction_results(input);
        }
    }

    register_mask allocatable = problem->routine->allocatable;
    size_t more = FRUGAL_REGISTERS + longest / INSTRUCTIONS_PER_FRUGAL_REGISTER;
    register_mask frugal = named | take_registers(allocatable & ~named & INTEGER_FILE, more) |
                           take_registers(allocatable & ~named & FLOAT_FILE, more);
    return problem->is_frugal ? allocatable & frugal : allocatable;
}

/* False when out of memory. */
static bool formulate(struct solver *solver)
{
    const struct problem *problem = solver->problem;
    register_mask offered = offer_registers(problem);
    for (size_t index = 0; index < problem->stretch_count; index++) {
        solver->models[index].sat = solver->sat;
        solver->models[index].offered = offered;
        if (!formulate_program(&solver->models[index])) {
            return false;
        }
    }

    uint64_t slack = find_slack(solver);
    solver->congruences = formulate_congruences(solver->sat, problem, solver->models);
    for (size_t index = 0; index < problem->stretch_count && !sat_is_abandoned(solver->sat);
         index++) {
        struct formulation *model = &solver->models[index];
        model->congruences = solver->congruences;
        if (!formulate_order(model) || !formulate_allocation(model)) {
            return false;
        }

        formulate_forms(model);
        if (problem->cost_model->objective == OBJECTIVE_SPEED) {
            add_speed(solver, model, slack);
        } else {
            sat_sum_add_integer(solver->sat, &solver->objective, count_halfwords(model),
                                HALFWORD_BYTES);
        }
    }
    return !solver->arena->exhausted;
}

/* Takes the last solution found, at the cost of its text. False when out of memory. */
static bool keep_solution(struct solver *solver)
{
    const struct problem *problem = solver->problem;
    struct solution *solution = solver->solution;
    if (!solution->stretches) {
        struct arena *arena = solver->solution_arena;
        solution->stretches = ARENA_NEW(arena, struct rewritten, problem->stretch_count + 1);
        solution->locations = ARENA_NEW(arena, uint32_t, problem->congruence_count + 1);
        for (size_t index = 0; solution->stretches && index < problem->stretch_count; index++) {
            solution->stretches[index].instructions = ARENA_NEW(
                arena, struct machine_instruction, solver->models[index].operation_count + 1);
        }
        if (arena->exhausted) {
            return false;
        }
    }

    solution->cost = 0;
    solver->bytes = 0;
    solver->excess = 0;
    for (size_t index = 0; index < problem->stretch_count; index++) {
        struct rewritten *rewritten = &solution->stretches[index];
        read_solution(&solver->models[index], rewritten);
        struct block_cost cost =
            cost_of_block(problem->cost_model, rewritten->instructions, rewritten->count, NULL);
        solution->cost = add_saturating(solution->cost, weigh(problem, &problem->stretches[index],
                                                              counted_cost(problem, cost)));
        solver->bytes += cost.bytes;
        solver->excess += cost.bytes - min_u64(cost.bytes, HALFWORD_BYTES * rewritten->count);
    }
    for (size_t index = 0; index < problem->congruence_count; index++) {
        solution->locations[index] = place_value(solver->sat, &solver->congruences[index]);
    }
    return true;
}

static enum sat_answer solve_at_most(struct solver *solver, uint64_t bound)
{
    sat_literal is_cheap = sat_sum_at_most(solver->sat, &solver->objective, bound);
    return sat_solve(solver->sat, &is_cheap, 1);
}

/*
 * A refutation counts only if the clauses admit the input, and only while they price each solution
 * no lower than its text does. So a mistake in them is unlikely to pass for a proof.
 */
static bool tighten(struct solver *solver)
{
    struct solution *solution = solver->solution;
    if (solve_at_most(solver, solution->cost) != SAT_SATISFIABLE) {
        return true;
    }

    while (solution->cost > solution->lower_bound) {
        uint64_t bound = solution->cost - 1;
        enum sat_answer answer = solve_at_most(solver, bound);
        if (answer == SAT_UNSATISFIABLE) {
            solution->lower_bound = solution->cost;
        }
        if (answer != SAT_SATISFIABLE) {
            break;
        }
        if (!keep_solution(solver)) {
            return false;
        }
        if (solution->cost > bound) {
            solution->cost = UINT64_MAX;
            break;
        }
    }
    return true;
}

/* Speed is blind to compression, so a solution is apt to lose some for nothing. */
static bool shorten(struct solver *solver)
{
    struct sat *sat = solver->sat;
    struct sat_sum bytes = {0};
    for (size_t index = 0; index < solver->problem->stretch_count; index++) {
        sat_sum_add_integer(sat, &bytes, count_halfwords(&solver->models[index]), HALFWORD_BYTES);
    }

    uint64_t work = SHORTENING_WORK_PER_CLAUSE * sat_clause_count(sat);
    uint64_t end = add_saturating(solver->budget->spent, work);
    sat_literal is_as_fast = sat_sum_at_most(sat, &solver->objective, solver->solution->cost);
    while (solver->excess > solver->input_excess && solver->budget->spent < end) {
        uint64_t bound = solver->bytes - HALFWORD_BYTES;
        sat_literal wishes[] = {is_as_fast, sat_sum_at_most(sat, &bytes, bound)};
        if (sat_solve_within(sat, wishes, COUNT_OF(wishes), end - solver->budget->spent) !=
            SAT_SATISFIABLE) {
            break;
        }
        if (!keep_solution(solver)) {
            return false;
        }
    }
    return true;
}

static bool can_afford_stretches(const struct solver *solver)
{
    for (size_t index = 0; index < solver->problem->stretch_count; index++) {
        uint64_t count = solver->problem->stretches[index].block->count;
        if (count > LONGEST_STRETCH) {
            return false;
        }
        sat_budget_charge(solver->budget, count * count / INSTRUCTION_PAIRS_PER_WORK);
    }
    return sat_budget_left(solver->budget) > 0;
}

static bool search(struct solver *solver)
{
    struct solution *solution = solver->solution;
    uint64_t input_cost = solution->cost;
    if (!formulate(solver)) {
        return false;
    }
    if (sat_is_abandoned(solver->sat)) {
        return true;
    }
    if (!tighten(solver)) {
        return false;
    }

    if (solution->cost >= input_cost) {
        *solution = (struct solution){.cost = input_cost, .lower_bound = solution->lower_bound};
        return true;
    }
    bool may_shorten = solver->problem->cost_model->objective == OBJECTIVE_SPEED &&
                       solver->excess > solver->input_excess;
    return !may_shorten || shorten(solver);
}

bool solve_problem(struct arena *arena, const struct problem *problem, struct sat_budget *budget,
                   struct solution *solution)
{
    struct arena scratch = {0};
    struct solver solver = {
        .arena = &scratch,
        .budget = budget,
        .problem = problem,
        .solution_arena = arena,
        .solution = solution,
    };
    *solution = (struct solution){.lower_bound = problem->lower_bound};

    bool has_memory = price_input(&solver);
    if (has_memory && solution->cost > solution->lower_bound && solution->cost < UINT64_MAX &&
        can_afford_stretches(&solver)) {
        solver.sat = sat_create(&scratch, budget);
        has_memory = solver.sat && search(&solver) && !scratch.exhausted;
    }

    sat_destroy(solver.sat);
    arena_release(&scratch);
    return has_memory;
}

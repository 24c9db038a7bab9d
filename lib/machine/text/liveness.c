/*
 * Finds the registers that may be read after each instruction.
 *
 * Unless a function is vouched for, its calls read everything and clobber nothing: GCC keeps values
 * in temporaries across calls to functions that it has seen, and -ffixed-REGISTER leaves no trace.
 * For the same reason its temporaries are live when it returns. Only a2 to a7 and fa2 to fa7 die
 * there, and only while the file gives no sign that someone wants them. For the exact solver,
 * so do the temporaries that a person's function overwrites, if nothing in the file calls it.
 *
 * Landing pads and returns from longjmp need no edges: they receive only the saved registers,
 * which are live at every call of a function that may have either.
 *
 * Some values are a function's own: a compiler neither passes nor returns them. One is the upper
 * half of an address, and another is whatever it keeps in a register that it has saved. A second
 * solution, in which calls read nothing, shows where each dies.
 */
#include "machine/text/convention.h"
#include "machine/text/passes.h"

#define PRESERVED_REGISTERS (SAVED_REGISTERS | POINTER_REGISTERS)

struct edge {
    struct node *source;
    struct edge *next;
};

struct summary {
    register_mask live_in;
    struct edge *predecessors;
    struct edge edges[2];
    bool is_queued;
};

struct solver {
    struct listing *listing;
    struct summary *summaries;
    struct node **queue;
    size_t queued_count;
    register_mask results; /* Those that any function that is not vouched for may return. */
    bool follows_own_values;
};

static struct summary *summary_of(const struct solver *solver, const struct node *node)
{
    return &solver->summaries[node - solver->listing->nodes];
}

static register_mask live_at_return(const struct solver *solver, const struct function *function)
{
    if (solver->follows_own_values) {
        return SAVED_REGISTERS | function->results;
    }
    register_mask doubted =
        is_standard(function) ? 0 : (TEMPORARY_REGISTERS & ~function->spent) | solver->results;
    return PRESERVED_REGISTERS | register_bit(RISCV_RA) | RESULT_REGISTERS | function->results |
           doubted;
}

/* For a transfer that leaves the function, or that may because its target can be interposed. */
static register_mask live_at_exit(const struct solver *solver, const struct node *node)
{
    const struct symbol *target = node->transfer->symbol;
    bool is_tail_call = target &&
                        !(target->flags & (SYMBOL_AMBIGUOUS | SYMBOL_VARIANT | SYMBOL_ASSIGNED)) &&
                        (target->node ? target->node->is_entry : !(target->flags & SYMBOL_LOCAL));
    if (is_tail_call && solver->follows_own_values) {
        return live_at_return(solver, node->function);
    }
    return is_tail_call && is_standard(node->function)
               ? live_at_return(solver, node->function) | PASSED_REGISTERS
               : EVERY_REGISTER;
}

/* What looks like a local function may be an outlined end of this one, and read any register. */
static struct node *jumped_to(const struct node *node)
{
    const struct symbol *symbol = node->transfer ? node->transfer->symbol : NULL;
    return node->target || !symbol || symbol->flags & SYMBOL_GLOBAL ? node->target : symbol->node;
}

static register_mask live_out(const struct solver *solver, const struct node *node)
{
    if (node->transfer && node->transfer->flow == FLOW_RETURN) {
        return live_at_return(solver, node->function);
    }

    register_mask live = jumped_to(node) ? summary_of(solver, jumped_to(node))->live_in : 0;
    if (node->transfer && (!node->target || node->target->is_entry)) {
        live |= live_at_exit(solver, node);
    }
    if (falls_through(node)) {
        live |= fallen_into(node) ? summary_of(solver, node->next)->live_in : EVERY_REGISTER;
    }
    return live;
}

static register_mask live_at_callee(const struct solver *solver, const struct function *caller,
                                    const struct statement *call, register_mask live)
{
    if (is_ordinary_call(call) && solver->follows_own_values) {
        return live;
    }
    return is_ordinary_call(call) && is_standard(caller)
               ? (live & ~CLOBBERED_REGISTERS) | passed_by(solver->listing, call) |
                     PRESERVED_REGISTERS
               : EVERY_REGISTER;
}

static register_mask step_back(const struct solver *solver, const struct function *function,
                               struct statement *instruction, register_mask live)
{
    if (instruction->flow == FLOW_CALL) {
        live = live_at_callee(solver, function, instruction, live);
    }
    if (!solver->follows_own_values) {
        instruction->live = live;
    }
    if (instruction->flags & IS_FROZEN) {
        return EVERY_REGISTER;
    }
    return (live & ~instruction_writes(instruction)) | instruction_reads(instruction);
}

/* Updates the node's instructions, and returns what is live before them. */
static register_mask visit(const struct solver *solver, const struct node *node)
{
    register_mask live = live_out(solver, node);
    for (struct statement *at = node->end; at > node->begin;) {
        at--;
        if (at->kind == STATEMENT_INSTRUCTION) {
            live = step_back(solver, node->function, at, live);
        } else if (at->kind >= STATEMENT_SECTION) {
            live = EVERY_REGISTER;
        }
    }
    return live;
}

static void enqueue(struct solver *solver, struct node *node)
{
    struct summary *summary = summary_of(solver, node);
    if (!summary->is_queued) {
        summary->is_queued = true;
        solver->queue[solver->queued_count++] = node;
    }
}

/* A node's mask only grows, so it changes at most 64 times. */
static void solve(struct solver *solver)
{
    FOR_EACH_NODE (node, solver->listing) {
        enqueue(solver, node);
    }
    while (solver->queued_count > 0) {
        struct node *node = solver->queue[--solver->queued_count];
        struct summary *summary = summary_of(solver, node);
        register_mask live_in = visit(solver, node);
        summary->is_queued = false;
        if (live_in != summary->live_in) {
            summary->live_in = live_in;
            for (struct edge *edge = summary->predecessors; edge; edge = edge->next) {
                enqueue(solver, edge->source);
            }
        }
    }
}

static void link_predecessors(struct solver *solver)
{
    FOR_EACH_NODE (node, solver->listing) {
        const struct node *successors[] = {jumped_to(node), fallen_into(node)};
        for (size_t index = 0; index < COUNT_OF(successors); index++) {
            if (successors[index]) {
                struct summary *successor = summary_of(solver, successors[index]);
                struct edge *edge = &summary_of(solver, node)->edges[index];
                *edge = (struct edge){node, successor->predecessors};
                successor->predecessors = edge;
            }
        }
    }
}

/* The registers that the straight code after a call reads before it writes them. */
static register_mask read_after(const struct listing *listing, const struct statement *call)
{
    register_mask read = 0;
    register_mask written = 0;
    for (const struct statement *at = call + 1;
         at < listing->statements_end && at->kind < STATEMENT_LABEL; at++) {
        if (at->kind == STATEMENT_INSTRUCTION) {
            read |= instruction_reads(at) & ~written;
            written |= instruction_writes(at);
            if (at->flow != FLOW_NEXT && at->flow != FLOW_BRANCH) {
                break;
            }
        }
    }
    return read;
}

/* A person's function may pass a result on from another, which a compiler's does not hide. */
static void note_expected_results(struct solver *solver)
{
    const struct listing *listing = solver->listing;
    for (const struct statement *at = listing->statements; at < listing->statements_end; at++) {
        if (at->flow == FLOW_CALL) {
            register_mask expected = read_after(listing, at);
            solver->results |= listing->is_compiled ? 0 : expected;
            if (at->symbol && at->symbol->node) {
                at->symbol->node->function->results |= expected;
            }
        }
    }
}

/* One that reads a temporary before it writes that, if only to save it, has its own convention. */
static bool takes_temporary(const struct function *function)
{
    register_mask unwritten = TEMPORARY_REGISTERS;
    FOR_EACH_NODE_OF (node, function) {
        FOR_EACH_STATEMENT (at, node) {
            if (at->kind != STATEMENT_INSTRUCTION) {
                continue;
            }
            if (instruction_reads(at) & unwritten) {
                return true;
            }
            unwritten &= ~instruction_writes(at);
        }
    }
    return false;
}

/* No caller can expect such a temporary back, and none in the file can expect a result in it. */
static void find_spent_temporaries(const struct listing *listing)
{
    FOR_EACH_NODE (node, listing) {
        struct function *function = node->function;
        if (node == function->first && !has_caller_in_file(function) &&
            !takes_temporary(function)) {
            function->spent = function->written & TEMPORARY_REGISTERS;
        }
    }
}

/*
 * A register that is written and never read is presumably meant for a caller. Tells whether that
 * makes another one live at a return.
 */
static bool note_unread_results(struct solver *solver)
{
    bool is_news = false;
    FOR_EACH_NODE (node, solver->listing) {
        FOR_EACH_STATEMENT (at, node) {
            if (at->kind == STATEMENT_INSTRUCTION && !is_standard(node->function)) {
                register_mask unread = register_bit(at->decoded.destination) & ~at->live;
                register_mask arguments = unread & ARGUMENT_REGISTERS & ~RESULT_REGISTERS;
                is_news |= arguments & ~solver->results || unread & node->function->spent;
                solver->results |= arguments;
                node->function->spent &= ~unread;
            }
        }
    }
    return is_news;
}

/* Saved registers are left out, since a landing pad may read one and has no edge. */
static bool makes_upper_half(const struct statement *statement)
{
    return statement->kind == STATEMENT_INSTRUCTION && statement->relocation &&
           (statement->decoded.opcode == RISCV_OP_LUI || is_auipc(statement)) &&
           instruction_writes(statement) & ARGUMENT_REGISTERS;
}

static bool may_read_anything(const struct statement *statement)
{
    return statement->kind >= STATEMENT_SECTION || statement->flags & IS_FROZEN ||
           (statement->flow == FLOW_CALL && !is_ordinary_call(statement));
}

/* Ends the life of the value that `maker` writes at its last reader, if that is in `node`. */
static void release_value(const struct solver *solver, const struct node *node,
                          struct statement *maker)
{
    register_mask holder = instruction_writes(maker);
    struct statement *last_reader = maker;
    struct statement *end = maker + 1;
    for (; end < node->end; end++) {
        if (may_read_anything(end)) {
            return;
        }
        if (end->kind == STATEMENT_INSTRUCTION) {
            last_reader = instruction_reads(end) & holder ? end : last_reader;
            if (instruction_writes(end) & holder) {
                break;
            }
        }
    }

    /* What nothing here reads from a saved register is presumably meant for other code. */
    bool is_meant_for_others = last_reader == maker && holder & SAVED_REGISTERS;
    if (is_meant_for_others || (end == node->end && live_out(solver, node) & holder)) {
        return;
    }

    for (struct statement *at = last_reader; at < end; at++) {
        if (at->kind == STATEMENT_INSTRUCTION) {
            at->live &= ~holder;
        }
    }
}

/* The saved registers in which nothing but the function's visible paths looks for its values. */
static register_mask find_own_registers(const struct listing *listing,
                                        const struct function *function)
{
    if (!is_standard(function)) {
        return 0;
    }

    register_mask restored = 0;
    FOR_EACH_NODE_OF (node, function) {
        if (!node->is_entry && has_label(node, SYMBOL_IN_EXCEPTION_TABLE | SYMBOL_IN_REGISTER)) {
            return 0;
        }
        FOR_EACH_STATEMENT (at, node) {
            if (at->flow == FLOW_CALL && may_return_twice(listing, at)) {
                return 0;
            }
            restored |= at->flags & IN_SAVE_SLOT ? instruction_writes(at) : 0;
        }
    }

    register_mask frame_pointer = function->has_frame_pointer ? register_bit(RISCV_FP) : 0;
    return restored & SAVED_REGISTERS & ~frame_pointer;
}

/* A restore brings back a caller's value, which an unwinder may want at any later call. */
static bool fills_own_register(const struct statement *statement, register_mask own_registers)
{
    return statement->kind == STATEMENT_INSTRUCTION &&
           instruction_writes(statement) & own_registers &&
           !(statement->flags & (IN_SAVE_SLOT | IS_MACRO));
}

static void release_in_function(const struct solver *solver, const struct function *function)
{
    register_mask own_registers = find_own_registers(solver->listing, function);
    FOR_EACH_NODE_OF (node, function) {
        FOR_EACH_STATEMENT (at, node) {
            if (makes_upper_half(at) || fills_own_register(at, own_registers)) {
                release_value(solver, node, at);
            }
        }
    }
}

static void release_own_values(struct solver *solver)
{
    solver->follows_own_values = true;
    FOR_EACH_NODE (node, solver->listing) {
        summary_of(solver, node)->live_in = 0;
    }
    solve(solver);

    FOR_EACH_NODE (node, solver->listing) {
        if (node == node->function->first) {
            release_in_function(solver, node->function);
        }
    }
}

void find_liveness(struct listing *listing)
{
    struct solver solver = {
        .listing = listing,
        .summaries = ARENA_NEW(&listing->arena, struct summary, listing->node_count),
        .queue = ARENA_NEW(&listing->arena, struct node *, listing->node_count),
    };
    if (listing->arena.exhausted) {
        return;
    }

    link_predecessors(&solver);
    note_expected_results(&solver);
    if (listing->is_for_routines && !listing->is_compiled) {
        find_spent_temporaries(listing);
    }
    solve(&solver);

    if (note_unread_results(&solver)) {
        solve(&solver);
    }
    if (listing->is_compiled) {
        release_own_values(&solver);
    }
}

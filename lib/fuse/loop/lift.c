/*
 * Nothing is speculated. The loop must run each iteration to its end and leave only there, and what
 * moves must run in every iteration, so it runs at least once whenever the loop is entered.
 */
#include "fuse/loop/lift.h"

#include "fuse/demand.h"
#include "fuse/loop/dependence.h"
#include "ir/edit.h"
#include "ir/effects.h"
#include "ir/isolate.h"
#include "ir/walk.h"

enum {
    MOST_REFERENCES = 512, /* A candidate is compared with all. */
    SPARE_REGISTERS = 2,   /* Of each file, for the pairs that unrolling makes. */
};

/* The accesses of a loop to one fixed address, in the order in which they run. */
struct cell {
    VECTOR(LLVMValueRef) accesses;
    LLVMTypeRef type;
    bool is_written;
};

struct lifting {
    const struct loop *loop;
    VECTOR(struct cell) cells;
    struct map loads; /* Those of the cells that are never written. */
};

struct lifter {
    const struct job *job;
    struct arena arena;
    struct alias_analysis alias;
    struct loops loops;
    struct liveness liveness;
    bool has_liveness;
    VECTOR(struct lifting) liftings;
};

static bool share_cell(const struct dependences *dependences, const struct reference *first,
                       const struct reference *other)
{
    bool same_address = first->access.pointer == other->access.pointer ||
                        (dependence_move_together(first, other) &&
                         first->evolution.start.constant == other->evolution.start.constant);
    return same_address && first->access.type == other->access.type &&
           nest_is_fixed(&dependences->nest, other->access.pointer) &&
           dependence_always_runs(dependences, other);
}

/* Legality: all that could tell the difference must belong to the cell. */
static bool is_liftable(struct dependences *dependences, const struct reference *first)
{
    if (!nest_is_fixed(&dependences->nest, first->access.pointer) ||
        !dependence_always_runs(dependences, first)) {
        return false;
    }

    for (size_t index = 0; index < dependences->references.count; index++) {
        const struct reference *member = dependences->references.items[index];
        if (!share_cell(dependences, first, member)) {
            continue;
        }
        if (member->position < first->position) {
            return false;
        }
        for (size_t position = 0; position < dependences->references.count; position++) {
            const struct reference *other = dependences->references.items[position];
            if (!share_cell(dependences, first, other) &&
                dependence_orders(dependences, member, other)) {
                return false;
            }
        }
    }
    return true;
}

static bool add_cell(struct lifter *lifter, struct lifting *lifting,
                     struct dependences *dependences, const struct reference *first)
{
    struct cell cell = {.type = first->access.type};
    bool succeeded = true;
    for (size_t index = 0; succeeded && index < dependences->references.count; index++) {
        const struct reference *member = dependences->references.items[index];
        if (share_cell(dependences, first, member)) {
            cell.is_written |= reference_writes(member);
            succeeded = VECTOR_PUSH(&lifter->arena, &cell.accesses, member->access.instruction);
        }
    }

    for (size_t index = 0; succeeded && !cell.is_written && index < cell.accesses.count; index++) {
        LLVMValueRef load = cell.accesses.items[index];
        succeeded =
            map_put(&lifter->arena, &lifting->loads, pointer_key(load), load) &&
            map_put(&dependences->arena, &dependences->nest.steady_loads, pointer_key(load), load);
    }
    return succeeded && VECTOR_PUSH(&lifter->arena, &lifting->cells, cell);
}

/* Profitability: how many more values of each file the loop can keep in registers. */
static bool find_room(struct lifter *lifter, const struct loop *loop, int *room)
{
    struct demand demand;
    lifter->has_liveness = lifter->has_liveness ||
                           liveness_build(&lifter->liveness, &lifter->arena, lifter->job->function);
    if (!lifter->has_liveness ||
        !demand_measure(&demand, &lifter->liveness, loop->blocks.items, loop->blocks.count)) {
        return false;
    }
    for (int file = 0; file < REGISTER_FILE_COUNT; file++) {
        room[file] = registers_available(file) - SPARE_REGISTERS - demand.peak[file];
    }
    return true;
}

static void report(const struct job *job, LLVMValueRef access, caif_reason reason)
{
    bool is_missed = reason != CAIF_REASON_NONE;
    struct remark remark = {
        .is_missed = is_missed,
        .name = is_missed ? "NotLifted" : "Lifted",
        .summary = is_missed ? "access left in its loop" : "access lifted out of its loop",
        .subject = access,
        .reason = reason,
    };
    remarks_add(&job->report->remarks, &remark);
}

static bool find_cells(struct lifter *lifter, struct lifting *lifting,
                       struct dependences *dependences)
{
    int room[REGISTER_FILE_COUNT];
    bool knows_room = false;
    for (size_t index = 0; index < dependences->references.count; index++) {
        const struct reference *first = dependences->references.items[index];
        if (!is_liftable(dependences, first)) {
            continue;
        }
        knows_room = knows_room || find_room(lifter, lifting->loop, room);
        if (!knows_room) {
            return false;
        }

        LLVMValueRef access = first->access.instruction;
        LLVMValueRef value = reference_writes(first) ? LLVMGetOperand(access, 0) : access;
        bool fits = room[register_file_of(value)]-- > 0 || !lifter->job->settings->cost_model;
        report(lifter->job, access, fits ? CAIF_REASON_NONE : CAIF_REASON_LOOP_SPILLS);
        if (fits && !add_cell(lifter, lifting, dependences, first)) {
            return false;
        }
    }
    return true;
}

static bool consider(struct lifter *lifter, const struct loop *loop)
{
    if (!isolate_is_possible(loop) || !loop_is_entered_by_branch(loop) || loop->has_inner_cycle) {
        return true;
    }

    struct lifting lifting = {.loop = loop};
    struct dependences dependences;
    bool succeeded = dependences_open(&dependences, &lifter->alias, &lifter->loops, loop);
    if (succeeded && !dependences.has_other_effects && dependences.scope_declarations.count == 0 &&
        dependences.references.count <= MOST_REFERENCES) {
        succeeded = find_cells(lifter, &lifting, &dependences);
    }
    dependences_close(&dependences);
    return succeeded &&
           (lifting.cells.count == 0 || VECTOR_PUSH(&lifter->arena, &lifter->liftings, lifting));
}

static bool has_invariant_operands(const struct loop *loop, LLVMValueRef instruction)
{
    for (int index = 0; index < LLVMGetNumOperands(instruction); index++) {
        if (loop_defines(loop, LLVMGetOperand(instruction, index))) {
            return false;
        }
    }
    return true;
}

/* Moves the chosen loads, and all the arithmetic that then no longer depends on the loop. */
static void lift_block(const struct lifter *lifter, const struct lifting *lifting,
                       LLVMBuilderRef builder, LLVMBasicBlockRef block, LLVMValueRef successor)
{
    LLVMValueRef next;
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;
         instruction = next) {
        next = LLVMGetNextInstruction(instruction);
        bool may_move = map_find(&lifting->loads, pointer_key(instruction)) ||
                        (!LLVMIsADbgInfoIntrinsic(instruction) &&
                         effects_is_computation(lifter->job->ir, instruction));
        if (may_move && has_invariant_operands(lifting->loop, instruction)) {
            edit_move_before(builder, instruction, successor);
        }
    }
}

/*
 * The first load goes before the loop and the last store after it; the rest become values. That
 * store loses its type, or LLVM's scheduler might swap it with one that reuses its memory.
 */
static void promote(const struct ir_module *ir, LLVMBuilderRef builder, const struct loop *loop,
                    const struct cell *cell, LLVMBasicBlockRef preheader, LLVMBasicBlockRef exit)
{
    LLVMValueRef first = cell->accesses.items[0];
    LLVMValueRef pointer = LLVMGetOperand(first, access_pointer_index(first));
    LLVMValueRef phi = NULL;
    if (LLVMIsALoadInst(first)) {
        phi = edit_build_phi(builder, loop->header, cell->type, "kept");
        LLVMReplaceAllUsesWith(first, phi);
        edit_move_before(builder, first, LLVMGetBasicBlockTerminator(preheader));
        edit_add_incoming(phi, first, preheader);
    }

    LLVMValueRef store = NULL;
    for (size_t index = phi != NULL; index < cell->accesses.count; index++) {
        LLVMValueRef access = cell->accesses.items[index];
        LLVMValueRef spent = LLVMIsALoadInst(access) ? access : store;
        if (spent == access) {
            LLVMReplaceAllUsesWith(access, store ? LLVMGetOperand(store, 0) : phi);
        } else {
            store = access;
        }
        if (spent) {
            LLVMInstructionEraseFromParent(spent);
        }
    }

    if (phi) {
        edit_add_incoming(phi, LLVMGetOperand(store, 0), loop->latch);
    }
    LLVMSetOperand(store, access_pointer_index(store), pointer);
    LLVMSetMetadata(store, ir->metadata_kinds[METADATA_TBAA], NULL);
    edit_move_before(builder, store, LLVMGetBasicBlockTerminator(exit));
}

/* Rewriting. */
static void lift(const struct lifter *lifter, const struct lifting *lifting, LLVMBuilderRef builder)
{
    const struct loop *loop = lifting->loop;
    const struct cfg *cfg = &lifter->loops.cfg;
    LLVMBasicBlockRef preheader = isolate_preheader(builder, loop, "lifted");
    for (size_t index = 0; index < loop->blocks.count; index++) {
        LLVMBasicBlockRef block = loop->blocks.items[index];
        if (cfg_dominates(cfg_node_of(cfg, block), cfg_node_of(cfg, loop->latch))) {
            lift_block(lifter, lifting, builder, block, LLVMGetBasicBlockTerminator(preheader));
        }
    }

    LLVMBasicBlockRef exit = NULL;
    for (size_t index = 0; index < lifting->cells.count; index++) {
        if (lifting->cells.items[index].is_written) {
            exit = exit ? exit : isolate_exit(builder, loop, "lowered");
            promote(lifter->job->ir, builder, loop, &lifting->cells.items[index], preheader, exit);
        }
    }
}

bool lift_invariants(const struct job *job)
{
    if (job->settings->level != LEVEL_FULL || !job->settings->lift) {
        return true;
    }

    struct lifter lifter = {.job = job};
    alias_initialize(&lifter.alias, job->module);
    bool succeeded = loops_find(&lifter.loops, &lifter.arena, job->function);
    for (size_t index = 0; succeeded && index < lifter.loops.innermost.count; index++) {
        succeeded = consider(&lifter, lifter.loops.innermost.items[index]);
    }
    succeeded = succeeded && !alias_exhausted(&lifter.alias);

    LLVMBuilderRef builder = LLVMCreateBuilderInContext(job->ir->context);
    for (size_t index = 0; succeeded && index < lifter.liftings.count; index++) {
        lift(&lifter, &lifter.liftings.items[index], builder);
    }
    LLVMDisposeBuilder(builder);
    alias_forget(&lifter.alias);
    arena_release(&lifter.arena);
    return succeeded;
}

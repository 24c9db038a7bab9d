#include "measure/calls.h"

#include <string.h>

#include "riscv/opcodes.h"

static bool is_call(const struct riscv_instruction *instruction)
{
    return (instruction->unit == RISCV_UNIT_JUMP ||
            instruction->unit == RISCV_UNIT_INDIRECT_JUMP) &&
           riscv_is_link_register(instruction->destination);
}

static bool is_return(const struct riscv_instruction *instruction)
{
    return instruction->unit == RISCV_UNIT_INDIRECT_JUMP &&
           instruction->destination == RISCV_DISCARD &&
           riscv_is_link_register(instruction->source1);
}

static void push_frame(struct call_tracker *tracker, struct arena *arena, const struct record *from)
{
    struct frame frame = {.stack_pointer = tracker->stack_pointer};
    if (is_call(&from->instruction)) {
        frame.return_address = from->pc + from->instruction.length_bytes;
    }
    (void)VECTOR_PUSH(arena, &tracker->frames, frame);
}

static void drop_frames(struct call_tracker *tracker, size_t first, size_t end)
{
    struct frame *frames = tracker->frames.items;
    memmove(frames + first, frames + end, (tracker->frames.count - end) * sizeof *frames);
    tracker->frames.count -= end - first;
}

static void lose_stack_pointer(struct call_tracker *tracker)
{
    if (tracker->knows_stack_pointer) {
        tracker->knows_stack_pointer = false;
        tracker->first_guessed = tracker->frames.count;
    }
}

static void follow_return(struct call_tracker *tracker, unsigned link, uint64_t target)
{
    uint64_t expected = tracker->frames.items[tracker->frames.count - 1].return_address;
    if (target == expected || (expected == 0 && link == RISCV_RA)) {
        tracker->frames.count--;
        tracker->has_landed &= tracker->frames.count >= tracker->first_guessed;
        tracker->first_guessed = min_u64(tracker->first_guessed, tracker->frames.count);
    } else if (link == RISCV_RA) { /* Through t0, it was an ordinary jump. */
        tracker->knows_stack_pointer = false;
        tracker->first_guessed = tracker->frames.count;
        tracker->has_landed = true;
        tracker->landing_stack_pointer = tracker->stack_pointer;
    }
}

/* The stack grows down: a callee is gone once `sp` is back where it was at the call. */
static void unwind(struct call_tracker *tracker)
{
    const struct frame *frames = tracker->frames.items;
    size_t kept = tracker->first_guessed;
    while (kept > 0 && frames[kept - 1].stack_pointer <= tracker->landing_stack_pointer) {
        kept--;
    }
    drop_frames(tracker, kept, tracker->first_guessed);
    if (kept > 0) {
        return;
    }

    size_t outside = 0;
    while (outside < tracker->frames.count && !frames[outside].is_of_function) {
        outside++;
    }
    drop_frames(tracker, 0, outside);
    tracker->was_called_again = tracker->frames.count > 0;
}

static void learn_stack_pointer(struct call_tracker *tracker, uint64_t value)
{
    uint64_t error = value - tracker->stack_pointer;
    tracker->stack_pointer = value;
    if (tracker->knows_stack_pointer) {
        return;
    }

    tracker->knows_stack_pointer = true;
    for (size_t index = tracker->first_guessed; index < tracker->frames.count; index++) {
        tracker->frames.items[index].stack_pointer += error;
    }
    if (tracker->has_landed) {
        tracker->has_landed = false;
        tracker->landing_stack_pointer += error;
        unwind(tracker);
    }
}

/* Takes in what a record shows of the past, and tells whether it still belongs to the visit. */
static bool arrive(struct call_tracker *tracker, const struct record *previous,
                   const struct record *record)
{
    const struct riscv_instruction *instruction = &record->instruction;
    if (previous && is_return(&previous->instruction)) {
        follow_return(tracker, previous->instruction.source1, record->pc);
    }
    if (tracker->frames.count == 0) {
        return false;
    }

    if (record->pc == tracker->function_address) {
        tracker->frames.items[tracker->frames.count - 1].is_of_function = true;
    }
    if (instruction->source1 == RISCV_SP && instruction->access_bytes > 0) {
        learn_stack_pointer(tracker, record->address - (uint64_t)(int64_t)instruction->immediate);
    }
    return tracker->frames.count > 0 && !tracker->was_called_again;
}

static void execute(struct call_tracker *tracker, struct arena *arena, const struct record *record)
{
    const struct riscv_instruction *instruction = &record->instruction;
    if (instruction->destination != RISCV_SP) {
        if (is_call(instruction)) {
            push_frame(tracker, arena, record);
        }
    } else if (instruction->opcode == RISCV_OP_ADDI && instruction->source1 == RISCV_SP) {
        tracker->stack_pointer += (uint64_t)(int64_t)instruction->immediate;
    } else {
        lose_stack_pointer(tracker);
    }
}

static void enter(struct call_tracker *tracker, struct arena *arena)
{
    tracker->knows_stack_pointer = false;
    tracker->first_guessed = 0;
    tracker->has_landed = false;
    push_frame(tracker, arena, &tracker->previous);
}

static struct run scan_inside(struct call_tracker *tracker, struct arena *arena,
                              const struct record *records, size_t count)
{
    struct run run = {
        .is_inside = true,
        .begins_visit = tracker->frames.count == 0 || tracker->was_called_again,
    };
    tracker->was_called_again = false;
    if (tracker->frames.count == 0) {
        enter(tracker, arena);
    }

    const struct record *previous = run.begins_visit ? NULL : &tracker->previous;
    while (run.count < count && arrive(tracker, previous, &records[run.count])) {
        previous = &records[run.count++];
        execute(tracker, arena, previous);
    }
    return run;
}

struct run call_tracker_scan(struct call_tracker *tracker, struct arena *arena,
                             const struct record *records, size_t count)
{
    struct run run = {0};
    if (tracker->frames.count > 0 || records->pc == tracker->function_address) {
        run = scan_inside(tracker, arena, records, count);
    } else {
        while (run.count < count && records[run.count].pc != tracker->function_address) {
            run.count++;
        }
    }

    if (run.count > 0) {
        tracker->previous = records[run.count - 1];
    }
    return run;
}

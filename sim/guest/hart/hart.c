/* The run loop: starts chains of handlers, links their jumps, and stops on the exact record. */
#include "guest/hart/hart.h"

#include "guest/hart/host_status.h"
#include "guest/hart/step.h"

/* Bounds the stack of a build without tail calls. */
enum {
    MAX_CHAIN_INSTRUCTIONS = 1024
};

bool hart_initialize(struct hart *hart, uint64_t memory_limit_bytes)
{
    memory_initialize(&hart->memory, memory_limit_bytes);
    return code_initialize(&hart->code);
}

void hart_release(struct hart *hart)
{
    code_release(&hart->code);
    memory_release(&hart->memory);
}

static HANDLER(pause_chain)
{
    hart->pc = step->record.pc;
    hart->paused = step;
    return record;
}

/* The step at the hart's PC; or NULL, with the trap set. */
static struct step *find_step(struct hart *hart)
{
    struct step *paused = hart->paused;
    struct step *unlinked = hart->unlinked;
    hart->paused = NULL;
    hart->unlinked = NULL;

    if (hart->memory.code_changed || code_is_full(&hart->code)) {
        code_flush(&hart->code);
        hart->memory.code_changed = false;
        return code_block_at(hart);
    }
    if (paused) {
        return paused;
    }
    if (unlinked && unlinked->target) {
        return unlinked->target;
    }

    struct step *block = code_block_at(hart);
    if (unlinked) {
        unlinked->target = block;
    }
    return block;
}

static struct record *run_chain(struct hart *hart, struct step *step, struct record *record,
                                size_t room)
{
    hart->chain_start = record;
    if (room > MAX_BLOCK_INSTRUCTIONS) {
        hart->chain_limit = record + min_u64(room, MAX_CHAIN_INSTRUCTIONS) - MAX_BLOCK_INSTRUCTIONS;
        return step->handler(hart, step, record);
    }

    /* The block may not fit: follow no jump, and plant a stop where the records run out. */
    step_handler *displaced = step[room].handler;
    step[room].handler = pause_chain;
    hart->chain_limit = record;
    struct record *end = step->handler(hart, step, record);
    step[room].handler = displaced;
    return end;
}

size_t hart_run(struct hart *hart, struct record *records, size_t capacity)
{
    host_status caller;
    host_enter(&caller);

    size_t count = 0;
    hart->trap = TRAP_NONE;
    while (count < capacity && hart->trap == TRAP_NONE) {
        struct step *step = find_step(hart);
        if (step) {
            struct record *start = records + count;
            size_t executed = run_chain(hart, step, start, capacity - count) - start;
            count += executed;
            hart->retired += executed;
        }
    }

    hart->fflags |= host_flags();
    host_leave(&caller);
    return count;
}

/* Explains a trap, and hands it to the program's signal handler or ends the run with it. */
#include <inttypes.h>

#include "guest/process.h"
#include "riscv/encoding.h"

/* The values of si_code that Linux gives these faults. */
enum {
    CODE_USUAL = 1, /* ILL_ILLOPC, TRAP_BRKPT, BUS_ADRALN and SEGV_MAPERR */
    CODE_FORBIDDEN = 2,
};

struct fault {
    struct signal_cause signal;
    struct diagnostic text;
};

static bool overflowed_stack(const struct hart *hart)
{
    /* A large frame can step over the guard page. */
    uint64_t address = hart->memory.failed_address;
    uint64_t sp = hart->registers[RISCV_SP];
    return address < STACK_BOTTOM && address + PAGE_BYTES >= sp && sp >= STACK_BOTTOM / 2;
}

static void explain_access(const struct hart *hart, struct fault *fault)
{
    static const struct {
        const char *action;
        const char *forbidden;
    } words[] = {
        [TRAP_FETCH] = {"instruction fetch from", "non-executable"},
        [TRAP_LOAD] = {"load from", "unreadable"},
        [TRAP_STORE] = {"store to", "read-only"},
    };

    const struct memory *memory = &hart->memory;
    bool is_mapped = memory->failure == MEMORY_FORBIDDEN;
    fault->signal = (struct signal_cause){SIGSEGV, is_mapped ? CODE_FORBIDDEN : CODE_USUAL,
                                          memory->failed_address};

    const char *kind = is_mapped ? words[hart->trap].forbidden : "unmapped";
    if (is_mapped &&
        !(regions_find(&memory->regions, memory->failed_address)->protection & ANY_ACCESS)) {
        kind = "inaccessible";
    }
    diagnostic_set(&fault->text, "%s: %s %s address 0x%" PRIx64,
                   overflowed_stack(hart) ? "stack overflow" : "segmentation fault",
                   words[hart->trap].action, kind, memory->failed_address);
}

static void explain(const struct hart *hart, struct fault *fault)
{
    switch (hart->trap) {
    case TRAP_BREAKPOINT:
        fault->signal = (struct signal_cause){SIGTRAP, CODE_USUAL, hart->pc};
        diagnostic_set(&fault->text, "breakpoint (ebreak)");
        break;
    case TRAP_ILLEGAL_INSTRUCTION:
        fault->signal = (struct signal_cause){SIGILL, CODE_USUAL, hart->pc};
        diagnostic_set(&fault->text, "illegal instruction 0x%0*" PRIx64,
                       riscv_is_compressed(hart->trap_value) ? 4 : 8, hart->trap_value);
        break;
    case TRAP_MISALIGNED_ATOMIC:
        fault->signal = (struct signal_cause){SIGBUS, CODE_USUAL, hart->trap_value};
        diagnostic_set(&fault->text, "bus error: atomic access to misaligned address 0x%" PRIx64,
                       hart->trap_value);
        break;
    default:
        explain_access(hart, fault);
        break;
    }
}

void process_handle_fault(struct guest *guest)
{
    const struct hart *hart = &guest->hart;
    bool is_access =
        hart->trap == TRAP_FETCH || hart->trap == TRAP_LOAD || hart->trap == TRAP_STORE;
    if (is_access && memory_ran_out(&hart->memory)) {
        process_stop_out_of_memory(guest);
        return;
    }

    struct fault fault;
    explain(hart, &fault);
    if (signal_catch(guest, fault.signal)) {
        return;
    }

    if (hart->trap == TRAP_ILLEGAL_INSTRUCTION && riscv_is_vector(hart->trap_value)) {
        process_stop(guest, GUEST_REFUSED, 0,
                     "the vector extension is not simulated: instruction 0x%08" PRIx64,
                     hart->trap_value);
    } else {
        process_stop(guest, GUEST_KILLED, fault.signal.number, "%s", fault.text.message);
    }
}

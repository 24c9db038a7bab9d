/* Signal dispositions, and the frames that handlers run on. */
#include "guest/linux/signals.h"

#include <string.h>

#include "guest/linux/calls.h"
#include "riscv/opcodes.h"

enum {
    HANDLER_DEFAULT = 0,
    HANDLER_IGNORE = 1,
    CALL_RT_SIGRETURN = 139,
    MINIMUM_STACK_BYTES = 2048,
};

#define SET_OF(number) (UINT64_C(1) << ((number) - 1))
#define UNBLOCKABLE (SET_OF(SIGKILL) | SET_OF(SIGSTOP))

/* Nothing could continue a stopped guest, so the signals that stop one do nothing either. */
#define HARMLESS                                                                               \
    (SET_OF(SIGCHLD) | SET_OF(SIGCONT) | SET_OF(SIGURG) | SET_OF(SIGWINCH) | SET_OF(SIGSTOP) | \
     SET_OF(SIGTSTP) | SET_OF(SIGTTIN) | SET_OF(SIGTTOU))

/* RV64's siginfo_t and ucontext_t, one after the other. */
struct signal_frame {
    int32_t number;
    int32_t error;
    int32_t code;
    int32_t padding;
    uint64_t detail;
    uint64_t unused_details[13];

    uint64_t context_flags;
    uint64_t context_link;
    struct signal_stack stack;
    uint64_t blocked;
    uint64_t unused_mask[16];
    uint64_t registers[RISCV_DISCARD]; /* The PC stands in for x0. */
    uint64_t fcsr;
    uint64_t unused_quad_registers[33];
};

_Static_assert(sizeof(struct signal_frame) == 128 + 960, "RV64's struct rt_sigframe");

bool signals_map_return_page(struct memory *memory)
{
    const uint32_t code[] = {
        riscv_opcodes[RISCV_OP_ADDI].match | RISCV_A7 << 7 | CALL_RT_SIGRETURN << 20,
        riscv_opcodes[RISCV_OP_ECALL].match,
    };
    return memory_map(memory, SIGNAL_RETURN_PAGE, PAGE_BYTES, MAY_READ | MAY_EXECUTE) &&
           memory_write(memory, SIGNAL_RETURN_PAGE, code, sizeof code, MAY_NOT_ACCESS);
}

/* The alternate stack as sigaltstack reports it. */
static struct signal_stack describe_stack(const struct guest *guest)
{
    struct signal_stack stack = guest->signals.alternate_stack;
    bool is_in_use = guest->hart.registers[RISCV_SP] - stack.base - 1 < stack.bytes;
    stack.flags = (stack.bytes == 0 ? SS_DISABLE : 0) | (is_in_use ? SS_ONSTACK : 0);
    return stack;
}

/* Returns the frame's address, or 0. */
static uint64_t push_frame(struct guest *guest, struct signal_cause cause, uint64_t action_flags)
{
    struct hart *hart = &guest->hart;
    struct signal_frame frame = {
        .number = cause.number,
        .code = cause.code,
        .detail = cause.detail,
        .stack = describe_stack(guest),
        .blocked = guest->signals.blocked,
        .fcsr = hart_fcsr(hart),
    };
    memcpy(frame.registers, hart->registers, sizeof frame.registers);
    frame.registers[RISCV_ZERO] = hart->pc;

    bool switches = action_flags & SA_ONSTACK && frame.stack.flags == 0;
    uint64_t top = switches ? frame.stack.base + frame.stack.bytes : hart->registers[RISCV_SP];
    uint64_t address = (top - sizeof frame) & ~UINT64_C(15);
    return copy_out(guest, address, &frame, sizeof frame) == 0 ? address : 0;
}

bool signal_catch(struct guest *guest, struct signal_cause cause)
{
    struct signals *signals = &guest->signals;
    struct signal_action *action = &signals->actions[cause.number];
    bool is_handled =
        action->handler > HANDLER_IGNORE && !(signals->blocked & SET_OF(cause.number));
    uint64_t frame =
        is_handled && rseq_interrupt(guest) ? push_frame(guest, cause, action->flags) : 0;
    if (!frame) {
        return false;
    }

    struct hart *hart = &guest->hart;
    hart->pc = action->handler & ~UINT64_C(1);
    hart->reserved = 0;
    hart->registers[RISCV_RA] = SIGNAL_RETURN_PAGE;
    hart->registers[RISCV_SP] = frame;
    hart->registers[RISCV_A0] = cause.number;
    hart->registers[RISCV_A0 + 1] = frame;
    hart->registers[RISCV_A0 + 2] = frame + offsetof(struct signal_frame, context_flags);

    signals->blocked |= action->mask | (action->flags & SA_NODEFER ? 0 : SET_OF(cause.number));
    if (action->flags & SA_RESETHAND) {
        action->handler = HANDLER_DEFAULT;
    }
    return true;
}

LINUX_CALL(rt_sigreturn)
{
    struct hart *hart = &guest->hart;
    struct signal_frame frame;
    if (copy_in(guest, &frame, hart->registers[RISCV_SP], sizeof frame) != 0) {
        process_stop(guest, GUEST_KILLED, SIGSEGV,
                     "segmentation fault: no signal frame to return to");
        return -EFAULT;
    }

    hart->pc = frame.registers[RISCV_ZERO] & ~UINT64_C(1);
    frame.registers[RISCV_ZERO] = 0;
    memcpy(hart->registers, frame.registers, sizeof frame.registers);
    hart_set_fcsr(hart, frame.fcsr);
    guest->signals.blocked = frame.blocked & ~UNBLOCKABLE;
    return (int64_t)hart->registers[RISCV_A0];
}

static bool is_ignored(const struct signals *signals, int number)
{
    uint64_t handler = signals->actions[number].handler;
    return handler == HANDLER_IGNORE || (handler == HANDLER_DEFAULT && SET_OF(number) & HARMLESS);
}

static void kill_by_signal(struct guest *guest, int number)
{
    static const char *const names[] = {
        "",     "HUP",  "INT",  "QUIT", "ILL",    "TRAP",   "ABRT",  "BUS",  "FPE",  "KILL", "USR1",
        "SEGV", "USR2", "PIPE", "ALRM", "TERM",   "STKFLT", "CHLD",  "CONT", "STOP", "TSTP", "TTIN",
        "TTOU", "URG",  "XCPU", "XFSZ", "VTALRM", "PROF",   "WINCH", "IO",   "PWR",  "SYS"};
    if ((size_t)number < COUNT_OF(names)) {
        process_stop(guest, GUEST_KILLED, number, "killed by SIG%s", names[number]);
    } else {
        process_stop(guest, GUEST_KILLED, number, "killed by signal %d", number);
    }
}

void signal_send(struct signals *signals, int number)
{
    signals->pending |= SET_OF(number);
}

void signals_deliver_pending(struct guest *guest)
{
    struct signals *signals = &guest->signals;
    while (signals->pending & ~signals->blocked && guest->outcome.state == GUEST_RUNNING) {
        int number = __builtin_ctzll(signals->pending & ~signals->blocked) + 1;
        signals->pending &= ~SET_OF(number);

        struct signal_cause cause = {number, SI_TKILL, (uint64_t)USER_ID << 32 | PROCESS_ID};
        if (!is_ignored(signals, number) && !signal_catch(guest, cause)) {
            kill_by_signal(guest, number);
        }
    }
}

/* Signal 0 only asks whether the target exists. */
static int64_t send_to(struct guest *guest, bool is_self, uint32_t number)
{
    if (number > SIGNAL_COUNT) {
        return -EINVAL;
    }
    if (is_self && number != 0) {
        signal_send(&guest->signals, (int)number);
    }
    return is_self ? 0 : -ESRCH;
}

LINUX_CALL(kill)
{
    int target = (int)argument[0];
    return send_to(guest, target == PROCESS_ID || target == 0 || target == -PROCESS_ID,
                   argument[1]);
}

LINUX_CALL(tkill)
{
    return send_to(guest, (int)argument[0] == PROCESS_ID, argument[1]);
}

LINUX_CALL(tgkill)
{
    bool is_self = (int)argument[0] == PROCESS_ID && (int)argument[1] == PROCESS_ID;
    return send_to(guest, is_self, argument[2]);
}

LINUX_CALL(rt_sigaction)
{
    struct signals *signals = &guest->signals;
    int number = (int)argument[0];
    if (number < 1 || number > SIGNAL_COUNT || argument[3] != sizeof signals->blocked ||
        (argument[1] && SET_OF(number) & UNBLOCKABLE)) {
        return -EINVAL;
    }

    struct signal_action old = signals->actions[number];
    struct signal_action action = old;
    int64_t error = argument[1] ? copy_in(guest, &action, argument[1], sizeof action) : 0;
    if (error) {
        return error;
    }

    action.mask &= ~UNBLOCKABLE;
    signals->actions[number] = action;
    if (argument[1] && is_ignored(signals, number)) {
        signals->pending &= ~SET_OF(number);
    }
    return copy_out_if_asked(guest, argument[2], &old, sizeof old);
}

static int64_t change_mask(struct guest *guest, uint32_t how, uint64_t address)
{
    uint64_t set;
    int64_t error = how > SIG_SETMASK ? -EINVAL : copy_in(guest, &set, address, sizeof set);
    if (error) {
        return error;
    }

    uint64_t old = guest->signals.blocked;
    uint64_t masks[] = {[SIG_BLOCK] = old | set, [SIG_UNBLOCK] = old & ~set, [SIG_SETMASK] = set};
    guest->signals.blocked = masks[how] & ~UNBLOCKABLE;
    return 0;
}

LINUX_CALL(rt_sigprocmask)
{
    uint64_t old = guest->signals.blocked;
    if (argument[3] != sizeof old) {
        return -EINVAL;
    }
    int64_t error = argument[1] ? change_mask(guest, argument[0], argument[1]) : 0;
    return error ? error : copy_out_if_asked(guest, argument[2], &old, sizeof old);
}

LINUX_CALL(rt_sigpending)
{
    return copy_out(guest, argument[0], &guest->signals.pending, sizeof guest->signals.pending);
}

static int64_t change_stack(struct guest *guest, uint64_t address)
{
    struct signal_stack stack;
    int64_t error = copy_in(guest, &stack, address, sizeof stack);
    if (error) {
        return error;
    }
    if (describe_stack(guest).flags & SS_ONSTACK) {
        return -EPERM;
    }

    if (stack.flags & SS_DISABLE) {
        stack = (struct signal_stack){0};
    } else if (stack.bytes < MINIMUM_STACK_BYTES) {
        return -ENOMEM;
    }
    guest->signals.alternate_stack = stack;
    return 0;
}

LINUX_CALL(sigaltstack)
{
    struct signal_stack old = describe_stack(guest);
    int64_t error = argument[0] ? change_stack(guest, argument[0]) : 0;
    return error ? error : copy_out_if_asked(guest, argument[1], &old, sizeof old);
}

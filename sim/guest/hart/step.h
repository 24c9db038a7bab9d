/*
 * What instruction handlers are made of.
 *
 * Execution is threaded: a handler does its work, copies its step's record out and tail-calls the
 * next handler. Such a chain runs through linked jumps until it passes `chain_limit`, which leaves
 * room for one more block; so only jumps check for room, and a compiler that keeps the calls as
 * calls still needs a bounded stack. A handler that traps has changed no register.
 */
#ifndef GUEST_HART_STEP_H
#define GUEST_HART_STEP_H

#include "guest/hart/hart.h"
#include "riscv/opcodes.h"

#define HANDLER(name) \
    struct record *name(struct hart *hart, struct step *step, struct record *record)

/* Keeps a slow path out of line, so that its caller needs no stack frame. */
#define SLOW_PATH __attribute__((noinline))

/* Each extension's handlers by opcode; NULL for the opcodes of others. */
typedef step_handler *const handler_table[RISCV_OPCODE_COUNT];
extern handler_table integer_handlers;
extern handler_table bit_handlers;
extern handler_table control_handlers;
extern handler_table load_store_handlers;
extern handler_table system_handlers;
extern handler_table float_simple_handlers;

/* A row of such a table, for a list of instructions whose handlers are called execute_NAME. */
#define HANDLER_ROW(name, ...) [RISCV_OP_##name] = execute_##name,

/* A quicker handler than the tables give, for this very instruction; or NULL if there is none. */
step_handler *host_float_handler(const struct riscv_instruction *instruction);
step_handler *float_status_handler(const struct riscv_instruction *instruction);

HANDLER(execute_atomic);
HANDLER(execute_float_exactly);
HANDLER(continue_in_next_block);

static inline uint64_t source1(const struct hart *hart, const struct step *step)
{
    return hart->registers[step->record.instruction.source1];
}

static inline uint64_t source2(const struct hart *hart, const struct step *step)
{
    return hart->registers[step->record.instruction.source2];
}

static inline uint64_t source3(const struct hart *hart, const struct step *step)
{
    return hart->registers[step->record.instruction.source3];
}

static inline uint64_t immediate(const struct step *step)
{
    return (uint64_t)(int64_t)step->record.instruction.immediate;
}

static inline uint64_t following_pc(const struct step *step)
{
    return step->record.pc + step->record.instruction.length_bytes;
}

static inline uint64_t sign_extend_word(uint64_t value)
{
    return (uint64_t)(int64_t)(int32_t)value;
}

static inline void set_destination(struct hart *hart, const struct step *step, uint64_t value)
{
    hart->registers[step->record.instruction.destination] = value;
}

/* Goes on to the next step. The record must be complete. */
static inline HANDLER(advance)
{
    /* Hiding where `next` came from stops GCC from keeping both pointers: two instructions. */
    struct step *next = step + 1;
    __asm__("" : "+r"(next));
    return next->handler(hart, next, record + 1);
}

static inline HANDLER(retire)
{
    *record = step->record;
    return advance(hart, step, record);
}

static inline struct record *retire_with(struct hart *hart, struct step *step,
                                         struct record *record, uint64_t result)
{
    set_destination(hart, step, result);
    return retire(hart, step, record);
}

/* Writes a memory access's record. It counts only once the handler advances. */
static inline void record_access(const struct step *step, struct record *record, uint64_t address)
{
    *record = step->record;
    record->address = address;
}

/* Ends the chain before this step. */
static inline struct record *raise_trap(struct hart *hart, const struct step *step,
                                        struct record *record, enum trap trap, uint64_t value)
{
    hart->pc = step->record.pc;
    hart->trap = trap;
    hart->trap_value = value;
    return record;
}

static inline HANDLER(raise_illegal_instruction)
{
    uint32_t encoding = step->record.instruction.encoding;
    return raise_trap(hart, step, record, TRAP_ILLEGAL_INSTRUCTION, encoding);
}

/*
 * Defines the handler of an instruction that computes `result` from the registers `a` and `b` and
 * the immediate `i`. The compiler drops the reads that it does not use.
 */
#define DEFINE_OPERATION(name, result)                              \
    static HANDLER(execute_##name)                                  \
    {                                                               \
        __attribute__((unused)) uint64_t a = source1(hart, step);   \
        __attribute__((unused)) uint64_t b = source2(hart, step);   \
        __attribute__((unused)) uint64_t i = immediate(step);       \
        return retire_with(hart, step, record, (uint64_t)(result)); \
    }

#endif

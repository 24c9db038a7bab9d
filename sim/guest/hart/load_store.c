/* Plain loads and stores, which may be misaligned and may cross a page boundary; and prefetches. */
#include <string.h>

#include "guest/hart/float_format.h"
#include "guest/hart/step.h"

/* X(name, type in memory, bits to set in the register) */
/* clang-format off */
#define LOADS(X)              \
    X(LB,  int8_t,   0)       \
    X(LH,  int16_t,  0)       \
    X(LW,  int32_t,  0)       \
    X(LD,  uint64_t, 0)       \
    X(LBU, uint8_t,  0)       \
    X(LHU, uint16_t, 0)       \
    X(LWU, uint32_t, 0)       \
    X(FLW, uint32_t, NAN_BOX) \
    X(FLD, uint64_t, 0)

#define STORES(X)    \
    X(SB,  uint8_t)  \
    X(SH,  uint16_t) \
    X(SW,  uint32_t) \
    X(SD,  uint64_t) \
    X(FSW, uint32_t) \
    X(FSD, uint64_t)
/* clang-format on */

static uint64_t extend(enum riscv_opcode opcode, uint64_t loaded)
{
#define EXTEND(name, type, box)                \
    if (opcode == RISCV_OP_##name) {           \
        return (uint64_t)(type)loaded | (box); \
    }
    LOADS(EXTEND)
#undef EXTEND
    return loaded;
}

/* The slow paths find the address in the record. */
static SLOW_PATH HANDLER(load_slowly)
{
    const struct riscv_instruction *instruction = &step->record.instruction;
    uint64_t loaded = 0;
    if (!memory_read(&hart->memory, record->address, &loaded, instruction->access_bytes,
                     MAY_READ)) {
        return raise_trap(hart, step, record, TRAP_LOAD, record->address);
    }
    set_destination(hart, step, extend(instruction->opcode, loaded));
    return advance(hart, step, record);
}

/* Both ends are tried first, so that a store which faults has written nothing. */
static SLOW_PATH HANDLER(store_slowly)
{
    struct memory *memory = &hart->memory;
    uint64_t address = record->address;
    size_t bytes = step->record.instruction.access_bytes;
    const uint64_t *data = &hart->registers[step->record.instruction.source2];

    bool stored = memory_translate(memory, address, MAY_WRITE) &&
                  memory_translate(memory, address + bytes - 1, MAY_WRITE) &&
                  memory_write(memory, address, data, bytes, MAY_WRITE);
    return stored ? advance(hart, step, record)
                  : raise_trap(hart, step, record, TRAP_STORE, address);
}

/* Records an access, and looks for it in a TLB. */
static inline bool begin_access(const struct hart *hart, const struct step *step,
                                struct record *record, const struct tlb *tlb, size_t bytes,
                                uint8_t **host)
{
    uint64_t address = source1(hart, step) + immediate(step);
    record_access(step, record, address);
    return tlb_lookup(tlb, address, bytes, host);
}

#define DEFINE_LOAD(name, type, box)                                                          \
    static HANDLER(execute_##name)                                                            \
    {                                                                                         \
        type value;                                                                           \
        uint8_t *host;                                                                        \
        if (!begin_access(hart, step, record, &hart->memory.load_tlb, sizeof value, &host)) { \
            return load_slowly(hart, step, record);                                           \
        }                                                                                     \
        memcpy(&value, host, sizeof value);                                                   \
        set_destination(hart, step, (uint64_t)value | (box));                                 \
        return advance(hart, step, record);                                                   \
    }

#define DEFINE_STORE(name, type)                                                               \
    static HANDLER(execute_##name)                                                             \
    {                                                                                          \
        uint8_t *host;                                                                         \
        if (!begin_access(hart, step, record, &hart->memory.store_tlb, sizeof(type), &host)) { \
            return store_slowly(hart, step, record);                                           \
        }                                                                                      \
        memcpy(host, &hart->registers[step->record.instruction.source2], sizeof(type));        \
        return advance(hart, step, record);                                                    \
    }

LOADS(DEFINE_LOAD)
STORES(DEFINE_STORE)

/* A prefetch never faults, and gives no page a frame. Any permission lets it through. */
static SLOW_PATH HANDLER(prefetch_slowly)
{
    const struct region *region = regions_find(&hart->memory.regions, record->address);
    if (!region || !(region->protection & ANY_ACCESS)) {
        record->address = NO_ADDRESS;
    }
    return advance(hart, step, record);
}

static HANDLER(execute_prefetch)
{
    uint8_t *host;
    return begin_access(hart, step, record, &hart->memory.load_tlb, 1, &host)
               ? advance(hart, step, record)
               : prefetch_slowly(hart, step, record);
}

handler_table load_store_handlers = {[RISCV_OP_PREFETCH_I] = execute_prefetch,
                                     [RISCV_OP_PREFETCH_R] = execute_prefetch,
                                     [RISCV_OP_PREFETCH_W] = execute_prefetch,
                                     LOADS(HANDLER_ROW) STORES(HANDLER_ROW)};

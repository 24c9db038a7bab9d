#include "core/ports.h"

static uint64_t take_group(unsigned *next_port, uint64_t count)
{
    uint64_t group = ((UINT64_C(1) << count) - 1) << *next_port;
    *next_port += count;
    return group;
}

static uint64_t last_of(uint64_t group, uint64_t count)
{
    return group & ~(group >> count);
}

static uint64_t first_of(uint64_t group, uint64_t count)
{
    return group & ~(group << count);
}

static void init_integer_units(struct unit *units, const struct settings *settings, uint64_t alu,
                               uint64_t branch)
{
    uint64_t multiply = last_of(alu, settings->multiply_ports);

    units[RISCV_UNIT_ALU] = (struct unit){alu, settings->alu_cycles, DIVIDER_NONE};
    units[RISCV_UNIT_SYSTEM] = (struct unit){alu, settings->system_cycles, DIVIDER_NONE};
    units[RISCV_UNIT_MULTIPLY] = (struct unit){multiply, settings->multiply_cycles, DIVIDER_NONE};
    units[RISCV_UNIT_DIVIDE] = (struct unit){multiply, settings->divide_cycles, DIVIDER_INTEGER};
    units[RISCV_UNIT_BRANCH] = (struct unit){branch, 1, DIVIDER_NONE};
    units[RISCV_UNIT_JUMP] = units[RISCV_UNIT_BRANCH];
    units[RISCV_UNIT_INDIRECT_JUMP] = units[RISCV_UNIT_BRANCH];
}

static void init_float_units(struct unit *units, const struct settings *settings, uint64_t all)
{
    uint64_t arithmetic = last_of(all, settings->float_arithmetic_ports);
    uint64_t divide = last_of(all, settings->float_divide_ports);

    units[RISCV_UNIT_FLOAT_SIMPLE] =
        (struct unit){all, settings->float_simple_cycles, DIVIDER_NONE};
    units[RISCV_UNIT_FLOAT_ADD] =
        (struct unit){arithmetic, settings->float_add_cycles, DIVIDER_NONE};
    units[RISCV_UNIT_FLOAT_MULTIPLY] =
        (struct unit){arithmetic, settings->float_multiply_cycles, DIVIDER_NONE};
    units[RISCV_UNIT_FLOAT_FMA] =
        (struct unit){arithmetic, settings->float_fma_cycles, DIVIDER_NONE};
    units[RISCV_UNIT_FLOAT_CONVERT] =
        (struct unit){arithmetic, settings->float_convert_cycles, DIVIDER_NONE};
    units[RISCV_UNIT_FLOAT_DIVIDE] =
        (struct unit){divide, settings->float_divide_cycles, DIVIDER_FLOAT};
    units[RISCV_UNIT_FLOAT_SQRT] =
        (struct unit){divide, settings->float_sqrt_cycles, DIVIDER_FLOAT};
}

void ports_init(struct ports *ports, const struct settings *settings)
{
    *ports = (struct ports){0};
    struct unit *units = ports->units;
    unsigned next_port = 0;

    /* Shared branch ports sit at the other end from the multipliers and floating-point units. */
    uint64_t alu = take_group(&next_port, settings->alu_ports);
    uint64_t branch = settings->branch_shares_alu ? first_of(alu, settings->branch_ports)
                                                  : take_group(&next_port, settings->branch_ports);
    uint64_t floats = settings->float_shares_alu ? last_of(alu, settings->float_ports)
                                                 : take_group(&next_port, settings->float_ports);
    init_integer_units(units, settings, alu, branch);
    init_float_units(units, settings, floats);

    /* The caches and the store queue decide how long these take. */
    units[RISCV_UNIT_LOAD].ports = take_group(&next_port, settings->load_ports);
    units[RISCV_UNIT_ATOMIC].ports = units[RISCV_UNIT_LOAD].ports;
    units[RISCV_UNIT_PREFETCH].ports = units[RISCV_UNIT_LOAD].ports;
    units[RISCV_UNIT_STORE].ports = take_group(&next_port, settings->store_address_ports);
    units[UNIT_STORE_DATA].ports = take_group(&next_port, settings->store_data_ports);
}

uint64_t ports_claim_divider(struct ports *ports, const struct unit *unit, uint64_t candidates,
                             uint64_t cycle)
{
    for (; candidates != 0; candidates &= candidates - 1) {
        unsigned port = __builtin_ctzll(candidates);
        uint64_t *free_cycle = &ports->divider_free_cycles[unit->divider][port];
        if (*free_cycle <= cycle) {
            *free_cycle = cycle + unit->latency_cycles;
            return UINT64_C(1) << port;
        }
    }
    return 0;
}

uint64_t ports_book_divider(struct ports *ports, const struct unit *unit, uint64_t cycle)
{
    uint64_t *free_cycles = ports->divider_free_cycles[unit->divider];
    unsigned earliest = __builtin_ctzll(unit->ports);
    for (uint64_t rest = unit->ports; rest != 0; rest &= rest - 1) {
        unsigned port = __builtin_ctzll(rest);
        earliest = free_cycles[port] < free_cycles[earliest] ? port : earliest;
    }

    uint64_t start_cycle = max_u64(cycle, free_cycles[earliest]);
    free_cycles[earliest] = start_cycle + unit->latency_cycles;
    return start_cycle;
}

static uint64_t next_free(const struct ports *ports, const struct unit *unit, uint64_t cycle)
{
    uint64_t next = NEVER;
    for (uint64_t rest = unit->ports; rest != 0; rest &= rest - 1) {
        uint64_t free_cycle = ports->divider_free_cycles[unit->divider][__builtin_ctzll(rest)];
        if (free_cycle > cycle) {
            next = min_u64(next, free_cycle);
        }
    }
    return next;
}

uint64_t ports_next_free_divider(const struct ports *ports, uint64_t cycle)
{
    return min_u64(next_free(ports, &ports->units[RISCV_UNIT_DIVIDE], cycle),
                   next_free(ports, &ports->units[RISCV_UNIT_FLOAT_DIVIDE], cycle));
}

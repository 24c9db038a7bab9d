/* How long instructions and pairs take on the simulator's default core, when loads hit. */
#ifndef MACHINE_SCHEDULE_LATENCY_H
#define MACHINE_SCHEDULE_LATENCY_H

#include "rules/rules.h"

extern const uint8_t unit_latency_cycles[RISCV_UNIT_COUNT];

/* `is_fed`: the second reads the first's result. */
unsigned pair_latency_cycles(const struct rule *rule, const struct riscv_instruction *first,
                             const struct riscv_instruction *second, bool is_fed);

#endif

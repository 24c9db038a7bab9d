/*
 * Writes instruction streams by hand and times them.
 *
 * Most tests run a loop twice, with different trip counts, and take the difference. That cancels
 * the cold caches, the predictor's training and the pipeline's filling and draining.
 */
#ifndef CORE_PROGRAM_H
#define CORE_PROGRAM_H

#include "config/counters.h"
#include "config/settings.h"
#include "riscv/opcodes.h"
#include "support/vector.h"
#include "trace/record.h"

enum {
    X0 = 0,
    A = 10,
    B,
    C,
    D,
    E,
    F,
    G,
    H,
    BASE,
    OTHER_BASE
};
enum {
    FA = RISCV_FIRST_FLOAT,
    FB,
    FC,
    FD
};

enum {
    CODE = 0x10000,
    DATA = 0x1000000,
    LINE = 64
};

struct program {
    struct arena arena;
    VECTOR(struct record) records;
    uint64_t pc;
};

/* An instruction without an address. Unused registers are X0. */
void emit(struct program *program, enum riscv_opcode opcode, unsigned destination, unsigned source1,
          unsigned source2);

/* A load or store of `data` at `offset(base)`, where the base register holds `base_value`. */
void emit_access(struct program *program, enum riscv_opcode opcode, unsigned data, int offset,
                 unsigned base, uint64_t base_value);

/* A branch or jump after which execution goes on at `next_pc`. */
void emit_transfer(struct program *program, enum riscv_opcode opcode, unsigned destination,
                   unsigned source, uint64_t next_pc);

struct tally {
    uint64_t of[COUNTER_ARRAY_SIZE];
};

/* `text` is "name=value name=value", on top of the defaults, and may end in RULES(...). */
struct settings parse_settings(const char *text);
void parse_rules(const char *text, struct rule_set *rules);

#define RULES(lines) "\nversion 1\n" lines "\n"

/* Times the program under those settings, and frees it. */
struct tally run_program(struct program *program, const char *settings);

typedef void loop_body(struct program *program, unsigned trip);

enum {
    WARM_TRIPS = 2400,
    TRIPS = 1200
};

/* What TRIPS further trips cost, each of them `body` and a jump back. */
struct tally run_loop(loop_body *body, const char *settings);

/* Asserts that a counter grows by `amount` in every `trips` trips of a loop. */
#define assert_rate(tally, counter, amount, trips) \
    ck_assert_uint_eq((tally).of[COUNTER_##counter], (uint64_t)(amount) * TRIPS / (trips))

#endif

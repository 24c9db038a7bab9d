#include "measure/rig.h"

#include <stdlib.h>

#include "api/handles.h"

fusesim_core *create_core(const char *settings)
{
    fusesim_config *config;
    assert_ok(fusesim_config_create(&config));
    config->settings = parse_settings(settings);
    const char *rule_text = strchr(settings, '\n');
    if (rule_text) {
        assert_ok(fusesim_config_parse_rules(config, "test", rule_text, strlen(rule_text), NULL));
    }

    fusesim_core *core;
    assert_ok(fusesim_core_create(config, &core));
    fusesim_config_destroy(config);
    return core;
}

void set_region(fusesim_core *core, fusesim_region region)
{
    region.size = sizeof region;
    assert_ok(fusesim_core_set_region(core, &region));
}

void feed_in_batches(fusesim_core *core, const struct program *program, size_t batch)
{
    fusesim_status status = FUSESIM_OK;
    for (size_t done = 0; done < program->records.count && status == FUSESIM_OK; done += batch) {
        status = core_consume(core, program->records.items + done,
                              min_u64(batch, program->records.count - done));
    }
    assert_ok(status);
    assert_ok(fusesim_core_finish(core));
}

void feed(fusesim_core *core, struct program *program)
{
    feed_in_batches(core, program, program->records.count);
    arena_release(&program->arena);
}

uint64_t count_of(fusesim_core *core, const char *statistic)
{
    double value;
    ck_assert_msg(fusesim_core_statistic(core, statistic, &value) == FUSESIM_OK, "%s",
                  fusesim_core_error(core));
    return (uint64_t)value;
}

fusesim_coverage coverage_of(fusesim_core *core)
{
    fusesim_coverage coverage = {.size = sizeof coverage};
    assert_ok(fusesim_core_get_coverage(core, &coverage));
    return coverage;
}

void emit_multiplies(struct program *program, unsigned count)
{
    for (unsigned index = 0; index < count; index++) {
        emit(program, RISCV_OP_MUL, A, A, A);
    }
}

void emit_medley(struct program *program, unsigned trips)
{
    unsigned short seed[3] = {1, 2, 3};
    for (unsigned trip = 0; trip < trips; trip++) {
        uint64_t line = DATA + LINE * (nrand48(seed) % 600);
        emit_access(program, RISCV_OP_LD, A, 0, BASE, line);
        emit_access(program, RISCV_OP_LD, B, 8, BASE, line);
        emit(program, RISCV_OP_MUL, OTHER_BASE, A, B);
        emit_access(program, RISCV_OP_SD, A, 0, OTHER_BASE, line + (nrand48(seed) % 64 ? 40 : 16));
        emit_access(program, RISCV_OP_LD, C, 16, BASE, line);

        bool is_taken = nrand48(seed) % 8 == 0;
        emit_transfer(program, RISCV_OP_BNE, X0, C, program->pc + (is_taken ? 8 : 4));
        if (!is_taken) {
            emit(program, RISCV_OP_ADD, D, D, C);
        }
        emit_access(program, RISCV_OP_LD, E, 24, BASE, line);
        emit_transfer(program, RISCV_OP_JAL, X0, X0, CODE);
    }
}

fusesim_guest *load_visitor(const char *way)
{
    fusesim_config *config;
    fusesim_guest *guest;
    assert_ok(fusesim_config_create(&config));
    assert_ok(fusesim_guest_create(config, &guest));
    fusesim_config_destroy(config);

    const char *arguments[] = {"visitor", way, NULL};
    assert_ok(fusesim_guest_load(guest, VISITOR, arguments, NULL));
    return guest;
}

uint64_t address_of(fusesim_guest *guest, const char *function)
{
    fusesim_symbol symbol = {.size = sizeof symbol};
    assert_ok(fusesim_guest_symbol_named(guest, function, &symbol));
    ck_assert_ptr_nonnull(symbol.name);
    return symbol.address;
}

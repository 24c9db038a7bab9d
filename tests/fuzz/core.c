/* Core files: whatever is accepted must make a core that commits every instruction of a trace. */
#include "target.h"

#include <fusesim/fusesim.h>

static const struct {
    uint32_t encoding;
    uint64_t address;
} loop[] = {
    {0x00053583, 0x8000}, /* ld a1, 0(a0) */
    {0x00853603, 0x8008}, /* ld a2, 8(a0) */
    {0x02c5c6b3, 0},      /* div a3, a1, a2 */
    {0x02b57553, 0},      /* fadd.d fa0, fa0, fa1 */
    {0x00d53023, 0x8000}, /* sd a3, 0(a0) */
    {0x00b53423, 0x8008}, /* sd a1, 8(a0) */
    {0xfe0694e3, 0},      /* bnez a3, -24 */
};

enum {
    LOOP_LENGTH = sizeof loop / sizeof *loop,
    INSTRUCTIONS = 6 * LOOP_LENGTH,
    FIRST_PC = 0x1000,
};

static void run(fusesim_core *core)
{
    fusesim_trace *trace;
    REQUIRE(fusesim_trace_create(&core, 1, &trace) == FUSESIM_OK);
    for (uint64_t number = 0; number < INSTRUCTIONS; number++) {
        uint64_t index = number % LOOP_LENGTH;
        REQUIRE(fusesim_trace_push(trace, FIRST_PC + 4 * index, loop[index].encoding,
                                   loop[index].address) == FUSESIM_OK);
    }
    REQUIRE(fusesim_trace_finish(trace) == FUSESIM_OK);
    fusesim_trace_destroy(trace);

    double committed;
    REQUIRE(fusesim_core_statistic(core, "instructions", &committed) == FUSESIM_OK);
    REQUIRE(committed == INSTRUCTIONS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    fusesim_config *config;
    fusesim_core *core;
    REQUIRE(fusesim_config_create(&config) == FUSESIM_OK);
    const char *path = as_file(data, size_bytes);
    if (ACCEPTS(fusesim_config_load(config, path), fusesim_config_error(config)) &&
        ACCEPTS(fusesim_core_create(config, &core), fusesim_config_error(config))) {
        run(core);
        fusesim_core_destroy(core);
    }
    fusesim_config_destroy(config);
    return 0;
}

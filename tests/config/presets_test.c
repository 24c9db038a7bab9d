/* The presets hold the published figures, and touch nothing but the core. */
#include "config/parameter.h"

#define KIB UINT64_C(1024)

static const struct {
    const char *name;
    uint64_t gracemont;
    uint64_t golden_cove;
} figures[] = {
    {"fetch_width", 6, 6},
    {"decode_width", 6, 6},
    {"rename_width", 5, 6},
    {"commit_width", 8, 8},
    {"decode_queue_entries", 64, 144},
    {"rob_entries", 256, 512},
    {"iq_entries", 221, 205},
    {"lq_entries", 80, 192},
    {"sq_entries", 50, 114},
    {"alu_ports", 4, 5},
    {"branch_ports", 2, 2},
    {"float_ports", 3, 3},
    {"load_ports", 2, 3},
    {"store_address_ports", 2, 2},
    {"store_data_ports", 4, 2},
    {"multiply_cycles", 3, 3},
    {"divide_cycles", 18, 14},
    {"float_add_cycles", 3, 2},
    {"float_multiply_cycles", 4, 4},
    {"float_fma_cycles", 6, 4},
    {"float_simple_cycles", 2, 2},
    {"float_convert_cycles", 4, 4},
    {"float_divide_cycles", 12, 12},
    {"float_sqrt_cycles", 16, 16},
    {"misprediction_cycles", 8, 14},
    {"l1i_bytes", 64 * KIB, 32 * KIB},
    {"l1i_ways", 8, 8},
    {"l1d_bytes", 32 * KIB, 48 * KIB},
    {"l1d_ways", 8, 12},
    {"l1d_latency_cycles", 3, 5},
    {"l1d_outstanding_misses", 16, 16},
    {"l2_bytes", 2048 * KIB, 1280 * KIB},
    {"l2_ways", 16, 10},
    {"l2_latency_cycles", 20, 15},
    {"llc_banks", 8, 8},
    {"llc_bank_bytes", 750 * KIB, 750 * KIB},
    {"llc_latency_cycles", 65, 65},
    {"memory_latency_cycles", 100, 100},
    {"l1d_read_fj", 15010, 20970},
    {"l1d_write_fj", 15780, 22780},
    {"lq_search_fj", 3668, 7629},
    {"lq_read_fj", 426, 509},
    {"lq_write_fj", 839, 1501},
    {"sq_search_fj", 2510, 4870},
    {"sq_read_fj", 403, 439},
    {"sq_write_fj", 660, 1025},
};

static uint64_t port_count(fusesim_config *core)
{
    return parameter(core, "alu_ports") + parameter(core, "load_ports") +
           parameter(core, "store_address_ports") + parameter(core, "store_data_ports") +
           (parameter(core, "branch_shares_alu") ? 0 : parameter(core, "branch_ports")) +
           (parameter(core, "float_shares_alu") ? 0 : parameter(core, "float_ports"));
}

START_TEST(each_preset_has_its_published_figures)
{
    fusesim_config *small = new_config("gracemont");
    fusesim_config *large = new_config("Golden_Cove");
    for (size_t index = 0; index < sizeof figures / sizeof *figures; index++) {
        const char *name = figures[index].name;
        ck_assert_msg(parameter(small, name) == figures[index].gracemont, "%s", name);
        ck_assert_msg(parameter(large, name) == figures[index].golden_cove, "%s", name);
    }
    ck_assert_uint_eq(port_count(small), 17);
    ck_assert_uint_eq(port_count(large), 12);
    fusesim_config_destroy(small);
    fusesim_config_destroy(large);
}
END_TEST

static const char *const cores[] = {"gracemont", "golden-cove", "fixtures/version-1.ini"};

START_TEST(loading_replaces_the_core_and_keeps_the_run)
{
    fusesim_config *config = new_config("golden-cove");
    fusesim_config_set(config, "commit_width", "1");
    fusesim_config_set(config, "perfect_caches", "on");
    fusesim_config_set(config, "functional", "on");
    fusesim_config_set(config, "check_invariants", "on");
    fusesim_config_set(config, "guest_memory_bytes", "32M");
    fusesim_config_set(config, "guest_instructions", "77");

    ck_assert_int_eq(fusesim_config_load(config, cores[_i]), FUSESIM_OK);
    ck_assert_uint_eq(parameter(config, "commit_width"), 8);
    ck_assert_uint_eq(parameter(config, "perfect_caches"), false);
    ck_assert_uint_eq(parameter(config, "functional"), true);
    ck_assert_uint_eq(parameter(config, "check_invariants"), true);
    ck_assert_uint_eq(parameter(config, "guest_memory_bytes"), 32 * KIB * KIB);
    ck_assert_uint_eq(parameter(config, "guest_instructions"), 77);
    fusesim_config_destroy(config);
}
END_TEST

static const struct {
    const char *core;
    fusesim_status status;
    const char *message;
} unknown[] = {
    {"goldencove", FUSESIM_ERROR_PARAMETER,
     "unknown core 'goldencove'; did you mean 'golden-cove'?"},
    {"zen", FUSESIM_ERROR_PARAMETER, "unknown core 'zen'; the presets are gracemont, golden-cove"},
    {"zen.ini", FUSESIM_ERROR_IO, "zen.ini: No such file or directory"},
    {"fixtures", FUSESIM_ERROR_IO, "fixtures: Is a directory"},
};

START_TEST(an_unknown_core_is_explained)
{
    fusesim_config *config = new_config("gracemont");
    ck_assert_int_eq(fusesim_config_load(config, unknown[_i].core), unknown[_i].status);
    ck_assert_str_eq(fusesim_config_error(config), unknown[_i].message);
    fusesim_config_destroy(config);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_preset_has_its_published_figures);
    add_table_test(tests, loading_replaces_the_core_and_keeps_the_run, cores);
    add_table_test(tests, an_unknown_core_is_explained, unknown);
}

/* The jobs of libfusesim, their table and their bench. */
#include <fcntl.h>
#include <fusesim/fusesim.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "faults/job.h"
#include "support/common.h"

struct bench {
    const char *input;
    fusesim_config *config;
    fusesim_core *core;
    fusesim_guest *guest;
    int output; /* A file in memory. */
};

static void note_output(struct transcript *transcript, const struct bench *bench)
{
    char start[256] = "";
    promise(transcript, pread(bench->output, start, sizeof start - 1, 0) >= 0, "output is read");
    note(transcript, "%s\n%jd bytes\n", start, (intmax_t)lseek(bench->output, 0, SEEK_END));
}

static void note_statistics(struct transcript *transcript, fusesim_core *core)
{
    fusesim_statistic_info info = {.size = sizeof info};
    for (size_t index = 0; fusesim_statistic_describe(index, &info) == FUSESIM_OK; index++) {
        double value;
        if (fusesim_core_statistic(core, info.name, &value) == FUSESIM_OK) {
            note(transcript, "%s %.17g\n", info.name, value);
        }
    }
}

static bool load(struct transcript *transcript, const struct bench *bench)
{
    return STEP(fusesim_guest_set_stream(bench->guest, STDOUT_FILENO, bench->output)) &&
           STEP(fusesim_guest_add_folder(bench->guest, "inputs", FUSESIM_ACCESS_READ)) &&
           ONCE(fusesim_guest_load(bench->guest, bench->input, NULL, NULL));
}

static bool run(struct transcript *transcript, const struct bench *bench)
{
    fusesim_guest_result result = {.size = sizeof result};
    if (!ONCE(fusesim_guest_run(bench->guest, &bench->core, 1, UINT64_MAX)) ||
        !STEP(fusesim_guest_get_result(bench->guest, &result))) {
        return false;
    }
    note(transcript, "exit code %d%s\n", result.exit_code, result.cause);
    return true;
}

static void run_program(struct transcript *transcript, const struct bench *bench)
{
    (void)(load(transcript, bench) && run(transcript, bench));
}

static void measure_function(struct transcript *transcript, const struct bench *bench)
{
    fusesim_symbol symbol = {.size = sizeof symbol};
    if (!load(transcript, bench) ||
        !STEP(fusesim_guest_symbol_named(bench->guest, "kernel", &symbol))) {
        return;
    }

    fusesim_region region = {.size = sizeof region,
                             .scope = FUSESIM_SCOPE_FUNCTION,
                             .function_address = symbol.address,
                             .warmup_instructions = 20,
                             .sample_period = 50,
                             .sample_instructions = 10};
    (void)(STEP(fusesim_core_set_region(bench->core, &region)) && run(transcript, bench));
}

static void note_table(struct transcript *transcript, const fusesim_profile *profile,
                       fusesim_profile_table table)
{
    fusesim_profile_row row = {.size = sizeof row};
    for (size_t index = 0; fusesim_profile_get_row(profile, table, index, &row) == FUSESIM_OK;
         index++) {
        note(transcript, "%s: %s %" PRIu64 " %" PRIu64 " %zu\n", row.function, row.text, row.cycles,
             row.missed, row.stretch_count);
    }
}

static void make_profile(struct transcript *transcript, const struct bench *bench)
{
    fusesim_profile *profile = NULL;
    if (STEP(fusesim_core_enable_profile(bench->core)) && load(transcript, bench) &&
        run(transcript, bench) &&
        ONCE(fusesim_profile_create(bench->core, bench->guest, &profile))) {
        note_table(transcript, profile, FUSESIM_PROFILE_INSTRUCTIONS);
        note_table(transcript, profile, FUSESIM_PROFILE_FUNCTIONS);
        note(transcript, "%zu missed\n",
             fusesim_profile_count(profile, FUSESIM_PROFILE_MISSED_PAIRS));
    }
    fusesim_profile_destroy(profile);
}

static void note_event(void *transcript, const fusesim_event *event)
{
    note(transcript, "%" PRIx64 " ", event->pc);
}

static void log_pipeline(struct transcript *transcript, const struct bench *bench)
{
    (void)(STEP(fusesim_core_add_listener(bench->core, note_event, transcript)) &&
           STEP(fusesim_core_open_pipeline_log(bench->core, bench->output, 0, 100)) &&
           load(transcript, bench) && run(transcript, bench) &&
           ONCE(fusesim_core_close_pipeline_log(bench->core, NULL)));
}

static void read_trace(struct transcript *transcript, const struct bench *bench)
{
    fusesim_trace *trace = NULL;
    int log = open(bench->input, O_RDONLY | O_CLOEXEC);
    (void)(STEP(fusesim_core_enable_profile(bench->core)) &&
           STEP(fusesim_trace_create(&bench->core, 1, &trace)) &&
           ONCE(fusesim_trace_read_spike(trace, log)));
    fusesim_trace_destroy(trace);
    close(log);
}

#define PROGRAM BUILT "program"

const struct job jobs[] = {
    {"functional", run_program, PROGRAM, "functional=on", "exit code 42\n"},
    {"none", run_program, PROGRAM, "fusion=none", "exit code 42\n"},
    {"cons-sbr", run_program, PROGRAM, "fusion=cons-sbr", "exit code 42\n"},
    {"cons-sbr64", run_program, PROGRAM, "fusion=cons-sbr64", "exit code 42\n"},
    {"cons", run_program, PROGRAM, "fusion=cons", "exit code 42\n"},
    {"helios", run_program, PROGRAM, "fusion=helios check_invariants=on", "exit code 42\n"},
    {"core file", run_program, PROGRAM, "core=inputs/mine.core", "exit code 42\n"},
    {"rule file", run_program, PROGRAM, "rules=inputs/mine.rules", "exit code 42\n"},
    {"shared libraries", run_program, BUILT "dynamic", "functional=on", "exit code 42\n"},
    {"region", measure_function, PROGRAM, NULL, "cycles"},
    {"profile", make_profile, PROGRAM, NULL, "kernel: ld"},
    {"pipeline log", log_pipeline, PROGRAM, NULL, "Kanata"},
    {"trace", read_trace, "../trace/fixtures/spike-commits.log", NULL, "cycles"},
};
const int job_count = COUNT_OF(jobs);
const int memory_status = FUSESIM_ERROR_MEMORY;

static fusesim_status apply(fusesim_config *config, const struct setting *setting)
{
    if (strcmp(setting->name, "core") == 0) {
        return fusesim_config_load(config, setting->value);
    }
    if (strcmp(setting->name, "rules") == 0) {
        return fusesim_config_load_rules(config, setting->value);
    }
    return fusesim_config_set(config, setting->name, setting->value);
}

void bench_run(struct transcript *transcript, const struct job *job)
{
    struct bench bench = {.input = job->input, .output = memfd_create("output", MFD_CLOEXEC)};
    bool is_ready = STEP(fusesim_config_create(&bench.config));
    const char *settings = job->settings;
    for (struct setting setting; is_ready && job_next_setting(&settings, &setting);) {
        is_ready = STEP(apply(bench.config, &setting));
    }

    if (is_ready && STEP(fusesim_core_create(bench.config, &bench.core)) &&
        STEP(fusesim_guest_create(bench.config, &bench.guest))) {
        job->work(transcript, &bench);
        note_statistics(transcript, bench.core);
        note_output(transcript, &bench);
    }

    fusesim_guest_destroy(bench.guest);
    fusesim_core_destroy(bench.core);
    fusesim_config_destroy(bench.config);
    close(bench.output);
}

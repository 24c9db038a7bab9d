/* The pipeline log, read back by a strict parser of the Kanata format. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "measure/rig.h"

enum {
    MOST_INSTRUCTIONS = 20000,
    STAGES = 5,
};

struct parsed {
    uint64_t cycle;
    uint64_t started;
    uint64_t retired;
    uint64_t flushed;
    uint64_t arrows;
    struct row {
        uint64_t number;
        uint64_t stage_cycles[STAGES];
        uint64_t end_cycle;
        unsigned stages;
        bool has_ended;
        char label[80];
    } rows[MOST_INSTRUCTIONS];
};

#define require(condition) ((condition) ? (void)0 : ck_abort_msg("the log breaks " #condition))

static char *take_field(char **line)
{
    require(*line != NULL);
    return strsep(line, "\t");
}

static uint64_t take_number(char **line)
{
    const char *field = take_field(line);
    require(field[0] != '\0' && field[strspn(field, "0123456789")] == '\0');
    return strtoull(field, NULL, 10);
}

static struct row *take_live_row(struct parsed *log, char **line)
{
    uint64_t identifier = take_number(line);
    require(identifier < log->started && !log->rows[identifier].has_ended);
    return &log->rows[identifier];
}

static void parse_start(struct parsed *log, char **line)
{
    require(take_number(line) == log->started && log->started < MOST_INSTRUCTIONS);
    log->rows[log->started++].number = take_number(line);
    require(take_number(line) == 0);
}

static void parse_label(struct parsed *log, char **line)
{
    struct row *row = take_live_row(log, line);
    uint64_t type = take_number(line);
    const char *text = take_field(line);
    require(type <= 1);
    if (type == 0) {
        (void)snprintf(row->label, sizeof row->label, "%s", text);
    }
}

static void parse_stage(struct parsed *log, char **line)
{
    static const char *const names[STAGES] = {"F", "Dq", "Iq", "X", "Cm"};
    struct row *row = take_live_row(log, line);
    require(take_number(line) == 0);
    require(row->stages < STAGES && strcmp(take_field(line), names[row->stages]) == 0);
    row->stage_cycles[row->stages++] = log->cycle;
}

static void parse_end(struct parsed *log, char **line)
{
    struct row *row = take_live_row(log, line);
    require(take_number(line) == log->retired);
    uint64_t type = take_number(line);
    require(type == 1 || (type == 0 && row->stages == STAGES));
    row->has_ended = true;
    row->end_cycle = log->cycle;
    log->retired += type == 0;
    log->flushed += type == 1;
}

static void parse_arrow(struct parsed *log, char **line)
{
    const struct row *tail = take_live_row(log, line);
    require(take_live_row(log, line)->number < tail->number);
    require(take_number(line) == 0);
    log->arrows++;
}

static void parse_command(struct parsed *log, char *line)
{
    static const char letters[] = "ILSRW";
    static void (*const parsers[])(struct parsed *, char **) = {
        parse_start, parse_label, parse_stage, parse_end, parse_arrow};

    const char *command = take_field(&line);
    if (strcmp(command, log->started == 0 ? "C=" : "C") == 0) {
        log->cycle += take_number(&line);
    } else {
        const char *letter = strchr(letters, command[0]);
        require(strlen(command) == 1 && letter);
        parsers[letter - letters](log, &line);
    }
    require(line == NULL);
}

static struct parsed *parse(FILE *file)
{
    struct parsed *log = calloc(1, sizeof *log);
    char line[256];
    require(log && fseek(file, 0, SEEK_SET) == 0);
    require(fgets(line, sizeof line, file) && strcmp(line, "Kanata\t0004\n") == 0);
    while (fgets(line, sizeof line, file)) {
        char *end = strchr(line, '\n');
        require(end);
        *end = '\0';
        parse_command(log, line);
    }
    require(log->retired + log->flushed == log->started);
    return log;
}

/* Destroys the core and frees the program. */
static struct parsed *log_of(fusesim_core *core, struct program *program, uint64_t skip,
                             uint64_t most)
{
    FILE *file = tmpfile();
    require(file);
    assert_ok(fusesim_core_open_pipeline_log(core, fileno(file), skip, most));
    feed(core, program);

    uint64_t shown;
    assert_ok(fusesim_core_close_pipeline_log(core, &shown));
    fusesim_core_destroy(core);
    struct parsed *log = parse(file);
    ck_assert_uint_eq(log->retired, shown);
    ck_assert_int_eq(fclose(file), 0);
    return log;
}

/* Decode is 3 cycles after fetch, rename and issue take 1 each, and load and multiply take 3. */
START_TEST(stages_start_in_the_cycles_worked_out_by_hand)
{
    struct program program = {0};
    emit_access(&program, RISCV_OP_LD, A, 0, BASE, DATA);
    emit_access(&program, RISCV_OP_LD, B, 8, BASE, DATA);
    emit_multiplies(&program, 1);
    struct parsed *log = log_of(create_core("perfect_caches=on"), &program, 0, 0);

    const uint64_t pair[STAGES] = {0, 3, 4, 5, 8};
    const uint64_t multiply[STAGES] = {0, 3, 4, 8, 11};
    ck_assert_mem_eq(log->rows[0].stage_cycles, pair, sizeof pair);
    ck_assert_mem_eq(log->rows[1].stage_cycles, pair, sizeof pair);
    ck_assert_mem_eq(log->rows[2].stage_cycles, multiply, sizeof multiply);
    ck_assert_uint_eq(log->rows[2].end_cycle, 11);
    ck_assert_str_eq(log->rows[0].label, "10000: ld a0, 0(s2) [head of 2]");
    ck_assert_str_eq(log->rows[1].label, "10004: ld a1, 8(s2) [tail of 1]");
    ck_assert_uint_eq(log->arrows, 1);
    free(log);
}
END_TEST

static const char *const cores[] = {"fusion=cons-sbr64", "fusion=helios"};

START_TEST(a_window_of_a_region_shows_its_flushes_and_pairs)
{
    struct program program = {0};
    emit_medley(&program, 1000);
    fusesim_core *core = create_core(cores[_i]);
    set_region(core, (fusesim_region){.skip_instructions = 1000, .warmup_instructions = 10});
    struct parsed *log = log_of(core, &program, 5, 6000);

    ck_assert_uint_eq(log->retired, 6000);
    ck_assert_uint_gt(log->flushed, 0);
    ck_assert_uint_gt(log->arrows, 0);
    for (size_t index = 0; index < log->started; index++) {
        require(log->rows[index].number > 1005 && log->rows[index].number <= 7005);
    }
    free(log);
}
END_TEST

START_TEST(a_full_disk_is_reported)
{
    struct program program = {0};
    emit_multiplies(&program, _i == 0 ? 1 : 1000);
    int descriptor = open("/dev/full", O_WRONLY);
    fusesim_core *core = create_core("");
    assert_ok(fusesim_core_open_pipeline_log(core, descriptor, 0, 0));
    close(descriptor);
    feed(core, &program);

    ck_assert_int_eq(fusesim_core_close_pipeline_log(core, NULL), FUSESIM_ERROR_IO);
    ck_assert_ptr_nonnull(strstr(fusesim_core_error(core), "No space"));
    fusesim_core_destroy(core);
}
END_TEST

START_TEST(a_log_needs_a_pipeline_and_a_file)
{
    fusesim_core *core = create_core(_i == 0 ? "functional=on" : "");
    ck_assert_int_eq(fusesim_core_open_pipeline_log(core, -1, 0, 0),
                     _i == 0 ? FUSESIM_ERROR_STATE : FUSESIM_ERROR_IO);
    ck_assert_int_eq(fusesim_core_close_pipeline_log(core, NULL), FUSESIM_ERROR_STATE);
    fusesim_core_destroy(core);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, stages_start_in_the_cycles_worked_out_by_hand);
    add_table_test(tests, a_window_of_a_region_shows_its_flushes_and_pairs, cores);
    tcase_add_loop_test(tests, a_full_disk_is_reported, 0, 2);
    tcase_add_loop_test(tests, a_log_needs_a_pipeline_and_a_file, 0, 2);
}

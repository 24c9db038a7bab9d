/*
 * Takes our options out of the command line and puts our defaults in. Clang's own grammar is
 * clang's business: this file looks only for the few options that decide a default.
 */
#include "cc/request.h"

#include "common/message.h"
#include "jobs/response.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The word after one of these is a value, even when it looks like an option. */
static const char *const separate_values[] = {"-X*", "-mllvm", "-o", "-M[FTQ]", "-[DIL]", NULL};

/* With one of these, a static link is not what the user means. */
static const char *const dynamic_words[] = {
    "-shared", "--shared", "-pie", "-static-pie", "-r", "[!-]*.so", "[!-]*.so.[0-9]*", NULL};

static const char *const architecture_words[] = {"-march=*", "-mcpu=*", NULL};

/* The user's choices that displace a default. */
struct overrides {
    const char *target;
    bool architecture;
    bool linkage;
};

/* The file of an option that may end in "=FILE"; NULL for any other word. */
static const char *profile_path(const char *word, const char *option)
{
    const char *rest = after_prefix(word, option);
    if (rest && !*rest) {
        return DEFAULT_PROFILE_PATH;
    }
    return rest ? after_prefix(rest, "=") : NULL;
}

static bool apply_own_option(struct request *request, const char *word)
{
    const char *level = after_prefix(word, "-fcaif=");
    const char *rules = after_prefix(word, "-fcaif-rules=");
    const char *hints = after_prefix(word, "-fcaif-hints=");
    const char *collected = after_prefix(word, "-fcaif-hints-collect=");
    const char *assignment = after_prefix(word, "-fcaif-set=");
    const char *remarks_path = after_prefix(word, "-fcaif-remarks=");
    const char *generated = profile_path(word, "-fcaif-profile-generate");
    const char *used = profile_path(word, "-fcaif-profile-use");

    if (level) {
        request->plain = strcmp(level, "off") == 0;
        return request->plain || pipeline_set(&request->pipeline, "level", level);
    }
    if (rules) {
        return pipeline_set(&request->pipeline, "rules", rules);
    }
    if (hints) {
        return pipeline_set(&request->pipeline, "hints", hints);
    }
    if (collected) {
        return pipeline_collect_branches(&request->pipeline, collected);
    }
    if (assignment) {
        exact_note_assignment(&request->exact, assignment);
        return pipeline_assign(&request->pipeline, assignment);
    }
    if (remarks_path) {
        request->pipeline.remarks_path = remarks_path;
        return true;
    }
    if (generated) {
        return pipeline_generate_profile(&request->pipeline, generated);
    }
    if (used) {
        return pipeline_use_profile(&request->pipeline, used);
    }
    if (after_prefix(word, "-fcaif-exact")) {
        return exact_apply_option(&request->exact, word);
    }
    if (strcmp(word, "-fcaif-no-volatile") == 0) {
        return pipeline_set(&request->pipeline, "no_volatile", "on");
    }
    if (strcmp(word, "-fcaif-no-schedule") == 0) {
        request->skips_scheduler = true;
        return true;
    }
    return message_error("unknown option '%s'; see --help", word);
}

/* `next` is NULL after the last word. */
static void observe(struct request *request, struct overrides *overrides, const char *word,
                    const char *next)
{
    request->dry_run |= strcmp(word, "-###") == 0;
    request->verbose |= strcmp(word, "-v") == 0 || strcmp(word, "--verbose") == 0;
    request->help |= strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
    request->version |= strcmp(word, "--version") == 0;

    overrides->architecture |= is_one_of(word, architecture_words);
    overrides->linkage |= is_one_of(word, dynamic_words);
    const char *target = strcmp(word, "-target") == 0 ? next : after_prefix(word, "--target=");
    if (target) {
        overrides->target = target;
    }
}

static bool sort_words(struct request *request, struct overrides *overrides, struct command *rest)
{
    char **words = request->words.words;
    for (size_t position = 0; position < request->words.count; position++) {
        const char *word = words[position];
        if (after_prefix(word, "-fcaif")) {
            if (!apply_own_option(request, word)) {
                return false;
            }
            continue;
        }

        observe(request, overrides, word, words[position + 1]);
        command_append(rest, word);
        if (is_one_of(word, separate_values) && position + 1 < request->words.count) {
            command_append(rest, words[++position]);
        }
    }
    return true;
}

static bool reports_spare_inputs(const struct request *request)
{
    bool spares = true;
    for (size_t position = 0; spares && position < request->words.count; position++) {
        const char *word = request->words.words[position];
        const char *profile = profile_path(word, "-fcaif-profile-use");
        const char *input = profile ? profile : word;
        spares = output_spares(request->pipeline.remarks_path, input) &&
                 output_spares(request->exact.json_path, input);
    }
    return spares;
}

/* Clang would ask this of its own stderr, which is a file while it plans. */
static bool stderr_shows_colour(void)
{
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0 &&
           !getenv("NO_COLOR");
}

/* They come first, so that the user's words win, and no stage that ignores them complains. */
static void append_defaults(struct command *clang, const struct overrides *overrides)
{
    command_append(clang, "--start-no-unused-arguments");
    command_append(clang, "--target=riscv64-linux-gnu");
    command_append(clang, "-fuse-ld=lld");
    if (!overrides->architecture &&
        (!overrides->target || after_prefix(overrides->target, "riscv64"))) {
        command_append(clang, "-march=rv64gc");
    }
    if (!overrides->linkage) {
        command_append(clang, "-static");
    }
    if (stderr_shows_colour()) {
        command_append(clang, "-fcolor-diagnostics");
    }
    command_append(clang, "--end-no-unused-arguments");
}

bool request_parse(struct request *request, const char *clang, char **arguments)
{
    for (; *arguments; arguments++) {
        if (!response_expand(&request->words, *arguments)) {
            return false;
        }
    }

    struct overrides overrides = {0};
    struct command rest = {0};
    bool parsed = sort_words(request, &overrides, &rest) && reports_spare_inputs(request);

    command_append(&request->clang, clang);
    append_defaults(&request->clang, &overrides);
    command_extend(&request->clang, &rest);
    command_destroy(&rest);
    return parsed;
}

static bool spares_profiles(const struct request *request, const char *result_path)
{
    bool spares = true;
    for (size_t position = 0; spares && position < request->words.count; position++) {
        const char *word = request->words.words[position];
        spares = output_spares(result_path, profile_path(word, "-fcaif-profile-use"));
    }
    return spares;
}

bool request_admits_result(const struct request *request, const char *path)
{
    if (output_paths_collide(path, request->pipeline.remarks_path)) {
        return message_error("the output and the remarks cannot both go to '%s'", path);
    }
    if (output_paths_collide(path, request->exact.json_path)) {
        return message_error("the output and the JSON cannot both go to '%s'", path);
    }
    return pipeline_spares_inputs(&request->pipeline, path) && spares_profiles(request, path);
}

bool request_start(struct request *request)
{
    return pipeline_start(&request->pipeline) && exact_start(&request->exact, &request->pipeline);
}

bool request_commit(struct request *request)
{
    return exact_commit(&request->exact) && pipeline_commit(&request->pipeline);
}

void request_destroy(struct request *request)
{
    exact_destroy(&request->exact);
    pipeline_destroy(&request->pipeline);
    command_destroy(&request->clang);
    command_destroy(&request->words);
}

#include "caif/ise_outputs.h"

#include "caif/ise_json.h"
#include "common/message.h"
#include "ir/module.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum content {
    CONTENT_REPORT,
    CONTENT_JSON,
    CONTENT_MODULE,
    CONTENT_PICTURE,
};

static const char *const content_names[] = {"the report", "the JSON", "the IR", "a picture"};

struct ise_file {
    struct ise_file *next;
    enum content content;
    const char *text; /* Of the report or a picture. */
    struct output output;
    char path[];
};

static bool spares_inputs(const struct ise_outputs *outputs, const char *path)
{
    for (size_t index = 0; index < outputs->input_paths->count; index++) {
        const char *input = outputs->input_paths->words[index];
        if (!output_spares(path, strcmp(input, "-") == 0 ? "/dev/stdin" : input)) {
            return false;
        }
    }
    return !outputs->rules_source || output_spares_rules(path, outputs->rules_source);
}

static bool has_own_destination(const struct ise_file *file)
{
    for (const struct ise_file *other = file->next; other; other = other->next) {
        if (output_collides(&file->output, &other->output)) {
            return message_error("%s and %s cannot both go to '%s'", content_names[other->content],
                                 content_names[file->content], file->path);
        }
    }
    return true;
}

static bool open_file(struct ise_outputs *outputs, const char *path, enum content content,
                      const char *text)
{
    size_t path_bytes = strlen(path) + 1;
    struct ise_file *file = malloc(sizeof *file + path_bytes);
    if (!file) {
        return message_error("out of memory");
    }
    *file = (struct ise_file){.next = outputs->files, .content = content, .text = text};
    memcpy(file->path, path, path_bytes);
    outputs->files = file;

    return spares_inputs(outputs, path) && output_open(&file->output, file->path) &&
           has_own_destination(file);
}

static bool make_directory(struct ise_outputs *outputs)
{
    const char *path = outputs->picture_directory;
    if (strcmp(path, "-") == 0) {
        return message_error("--dot needs a directory, not '-'");
    }

    struct stat found;
    if (stat(path, &found) == 0 && S_ISDIR(found.st_mode)) {
        return true;
    }
    outputs->has_made_directory = mkdir(path, ACCESSPERMS) == 0;
    return outputs->has_made_directory ||
           message_error("cannot make the directory '%s': %s", path, strerror(errno));
}

bool ise_outputs_open(struct ise_outputs *outputs)
{
    return (!outputs->picture_directory || make_directory(outputs)) &&
           (!outputs->json_path || open_file(outputs, outputs->json_path, CONTENT_JSON, NULL)) &&
           (!outputs->module_path ||
            open_file(outputs, outputs->module_path, CONTENT_MODULE, NULL));
}

static bool open_pictures(struct ise_outputs *outputs, const caif_ise *ise)
{
    bool done = true;
    caif_ise_instruction each = {.size = sizeof each};
    for (size_t index = 0; done && caif_ise_get_instruction(ise, index, &each) == CAIF_OK;
         index++) {
        char *path;
        if (asprintf(&path, "%s/%s.dot", outputs->picture_directory, each.name) < 0) {
            return message_error("out of memory");
        }
        done = open_file(outputs, path, CONTENT_PICTURE, each.picture);
        free(path);
    }
    return done;
}

static bool open_report(struct ise_outputs *outputs, const caif_ise *ise)
{
    for (const struct ise_file *file = outputs->files; file; file = file->next) {
        if (file->output.stream == stdout) {
            return true;
        }
    }
    return open_file(outputs, "-", CONTENT_REPORT, caif_ise_report(ise));
}

static enum module_format format_for(const char *path)
{
    const char *suffix = strrchr(path, '.');
    return suffix && strcasecmp(suffix, ".bc") == 0 ? MODULE_BITCODE : MODULE_TEXT;
}

static bool print_file(struct ise_file *file, const caif_ise *ise, LLVMModuleRef rewritten)
{
    if (file->content == CONTENT_JSON) {
        return json_print(ise_document(ise), &file->output);
    }
    if (file->content == CONTENT_MODULE) {
        module_print(rewritten, format_for(file->path), file->output.stream);
    } else {
        fputs(file->text, file->output.stream);
    }
    return output_flush(&file->output);
}

/* What has gone to a stream cannot be taken back, so drafts are written first, and stdout last. */
enum turn {
    TURN_DRAFTS,
    TURN_DEVICES,
    TURN_STDOUT,
    TURN_COUNT
};

static enum turn turn_of(const struct output *output)
{
    if (output->draft) {
        return TURN_DRAFTS;
    }
    return output->stream == stdout ? TURN_STDOUT : TURN_DEVICES;
}

bool ise_outputs_write(struct ise_outputs *outputs, const caif_ise *ise, LLVMModuleRef rewritten)
{
    bool done =
        (!outputs->picture_directory || open_pictures(outputs, ise)) && open_report(outputs, ise);
    for (enum turn turn = TURN_DRAFTS; turn < TURN_COUNT; turn++) {
        for (struct ise_file *file = outputs->files; done && file; file = file->next) {
            done = turn_of(&file->output) != turn || print_file(file, ise, rewritten);
        }
    }
    for (struct ise_file *file = outputs->files; done && file; file = file->next) {
        done = output_commit(&file->output);
    }

    if (done) {
        outputs->has_made_directory = false;
    }
    return done;
}

void ise_outputs_destroy(struct ise_outputs *outputs)
{
    while (outputs->files) {
        struct ise_file *file = outputs->files;
        outputs->files = file->next;
        output_abandon(&file->output);
        free(file);
    }
    if (outputs->has_made_directory) {
        rmdir(outputs->picture_directory);
    }
}

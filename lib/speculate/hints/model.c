/*
 * Asking, reading and writing a model. Its file nests the nodes instead of numbering them, so no
 * file can describe a cycle or a shared node. Recursion is no deeper than HINT_TEST_LIMIT.
 */
#include "speculate/hints/model.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/scanner.h"
#include "support/spelling.h"

enum {
    MODEL_VERSION = 1, /* It also covers how identifiers become words, and which way is "yes". */
    MODEL_LIMIT_BYTES = 1 << 20,
    INDENT_COLUMNS = 2,
};

/* The build makes it from default.model. */
extern const char hint_default_text[];

bool hint_model_predict(const struct hint_model *model, struct bag bag, double *yes)
{
    const struct hint_node *node = model->nodes;
    bool has_name = false;
    while (node->word[0] != '\0') {
        bool is_there = bag_has(bag, node->word);
        has_name = has_name || (is_there && word_is_name(node->word));
        node = is_there ? node + 1 : &model->nodes[node->otherwise];
    }
    *yes = has_name ? node->yes_millionths / 1e6 : NO_OPINION;
    return has_name;
}

struct reader {
    struct scanner scanner;
    struct hint_model *model;
    size_t test_count;
};

static bool read_leaf(struct scanner *scanner, struct hint_node *leaf)
{
    double yes;
    uint64_t sites = 0;
    if (!scanner_probability(scanner, &yes) || !SCANNER_KEYWORD(scanner, "sites") ||
        !scanner_number(scanner, 10, "a number of sites", &sites)) {
        return false;
    }
    if (sites > UINT32_MAX) {
        return SCANNER_FAIL(scanner, "a leaf cannot have %" PRIu64 " sites", sites);
    }
    *leaf = (struct hint_node){.yes_millionths = millionths_of(yes), .sites = (uint32_t)sites};
    return scanner_line_end(scanner);
}

static bool read_node(struct reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    struct hint_node *node = &reader->model->nodes[reader->model->node_count++];
    if (scanner_accept(scanner, "yes")) {
        return read_leaf(scanner, node);
    }
    if (!scanner_accept(scanner, "if")) {
        return scanner_expected(scanner, "'if' or 'yes'");
    }
    if (++reader->test_count > HINT_TEST_LIMIT) {
        return SCANNER_FAIL(scanner, "a model has at most %d tests", HINT_TEST_LIMIT);
    }

    if (!scanner_word(scanner, node->word, sizeof node->word) || !scanner_line_end(scanner) ||
        !read_node(reader) || !SCANNER_KEYWORD(scanner, "else")) {
        return false;
    }
    node->otherwise = (uint16_t)reader->model->node_count;
    return (!scanner_at_line_end(scanner) || scanner_line_end(scanner)) && read_node(reader);
}

/* Without a file, the names are only stepped over. */
static bool read_programs(struct scanner *scanner, struct hint_file *file)
{
    bool is_read = SCANNER_KEYWORD(scanner, "programs");
    for (const char *name; is_read && !scanner_at_line_end(scanner);) {
        is_read = scanner_quoted(scanner, file ? &file->arena : NULL, &name) &&
                  (!file || VECTOR_PUSH(&file->arena, &file->origin.programs, name));
    }
    return is_read && scanner_line_end(scanner);
}

static bool read_origin(struct scanner *scanner, struct hint_file *file)
{
    struct hint_origin unused;
    struct hint_origin *origin = file ? &file->origin : &unused;
    return read_programs(scanner, file) && SCANNER_KEYWORD(scanner, "prior") &&
           SCANNER_KEYWORD(scanner, "sites") && scanner_probability(scanner, &origin->site_yes) &&
           SCANNER_KEYWORD(scanner, "executions") &&
           scanner_probability(scanner, &origin->execution_yes) && scanner_line_end(scanner);
}

static bool read_model(struct reader *reader, struct hint_file *file)
{
    struct scanner *scanner = &reader->scanner;
    if (scanner_accept(scanner, "caif-branches")) {
        return SCANNER_FAIL(scanner, "this is a training file; 'caif hints train' makes a model");
    }
    return SCANNER_KEYWORD(scanner, "caif-hints") &&
           scanner_version(scanner, "model", MODEL_VERSION) && read_origin(scanner, file) &&
           read_node(reader) && SCANNER_KEYWORD(scanner, "end") && scanner_line_end(scanner) &&
           (scanner_at_end(scanner) || scanner_expected(scanner, "the end of the file"));
}

caif_status hint_file_parse(struct hint_file *file, const char *name, const char *text,
                            size_t size_bytes, struct diagnostic *error)
{
    struct reader reader = {.model = &file->model};
    bool is_read =
        scanner_start(&reader.scanner, name, text, size_bytes, error) && read_model(&reader, file);
    if (file->arena.exhausted) {
        return FAIL(error, CAIF_ERROR_MEMORY, "out of memory");
    }
    return is_read ? CAIF_OK : CAIF_ERROR_INVALID_HINTS;
}

void hint_model_load_default(struct hint_model *model)
{
    struct diagnostic unused;
    struct reader reader = {.model = model};
    *model = (struct hint_model){0};
    if (!scanner_start(&reader.scanner, "", hint_default_text, strlen(hint_default_text),
                       &unused) ||
        !read_model(&reader, NULL)) {
        *model = (struct hint_model){0};
    }
}

static caif_status report_unreadable(const char *path, int code, struct diagnostic *error)
{
    return FAIL(error, code == ENOMEM ? CAIF_ERROR_MEMORY : CAIF_ERROR_OPTION,
                "cannot read the model '%s': %s", path, strerror(code));
}

/* Of a file that is too large the start is parsed, which tells best what else it is. */
static caif_status load_stream(struct hint_file *file, FILE *stream, const char *path,
                               struct diagnostic *error)
{
    char *text = malloc(MODEL_LIMIT_BYTES);
    if (!text) {
        return report_unreadable(path, ENOMEM, error);
    }

    size_t size_bytes = fread(text, 1, MODEL_LIMIT_BYTES, stream);
    caif_status status = ferror(stream) ? report_unreadable(path, errno, error)
                                        : hint_file_parse(file, path, text, size_bytes, error);
    free(text);
    if (status == CAIF_OK && size_bytes == MODEL_LIMIT_BYTES) {
        return FAIL(error, CAIF_ERROR_INVALID_HINTS, "%s:1: a model is smaller than 1 MiB", path);
    }
    return status;
}

caif_status hint_file_load(struct hint_file *file, const char *source, struct diagnostic *error)
{
    if (names_match(source, "default")) {
        return hint_file_parse(file, source, hint_default_text, strlen(hint_default_text), error);
    }

    FILE *stream = fopen(source, "rbe");
    if (!stream) {
        return report_unreadable(source, errno, error);
    }
    caif_status status = load_stream(file, stream, source, error);
    fclose(stream);
    return status;
}

/* A chain of tests is written with "else if", or a real tree would run off to the right. */
static void write_node(struct writer *out, const struct hint_model *model,
                       const struct hint_node *node, int indent)
{
    const char *lead = "";
    for (; node->word[0] != '\0'; node = &model->nodes[node->otherwise]) {
        put(out, "%*s%sif %s\n", indent, "", lead, node->word);
        write_node(out, model, node + 1, indent + INDENT_COLUMNS);
        lead = "else ";
    }
    if (*lead) {
        put(out, "%*selse\n", indent, "");
        indent += INDENT_COLUMNS;
    }

    put(out, "%*syes ", indent, "");
    put_decimal(out, node->yes_millionths / 1e6);
    put(out, " sites %" PRIu32 "\n", node->sites);
}

void hint_file_write(struct writer *out, const struct hint_file *file)
{
    put(out, "caif-hints %d\nprograms", MODEL_VERSION);
    for (size_t index = 0; index < file->origin.programs.count; index++) {
        put(out, " ");
        put_quoted(out, file->origin.programs.items[index]);
    }
    put(out, "\nprior sites ");
    put_decimal(out, file->origin.site_yes);
    put(out, " executions ");
    put_decimal(out, file->origin.execution_yes);
    put(out, "\n");

    write_node(out, &file->model, file->model.nodes, 0);
    put(out, "end\n");
}

/*
 * Reads a file's statements. Nothing is allocated and only one set exists at a time: each is read
 * in turn to find its mistakes, and an include reads the included statements again.
 */
#include <stdio.h>
#include <string.h>

#include "rules/parser.h"
#include "rules/shipped.h"

enum {
    SECTION_LIMIT = 64 /* A mask of sections is one word. */
};

static const char *const statements[] = {"version", "set", "include", "opcodes", "rule", "disable"};

/* A `set` statement and what follows it. */
struct section {
    char name[RULE_NAME_BYTES];
    const char *start;
};

struct file {
    struct parser parser;
    struct opcode_groups groups;
    size_t section_count;
    struct section sections[SECTION_LIMIT];

    /* What the set being read has included. Once is enough, and that bounds the work. */
    uint64_t included_sections;
    uint64_t *included_shipped;
};

bool parser_sees_statement(const struct parser *parser)
{
    for (size_t index = 0; index < COUNT_OF(statements); index++) {
        if (lexer_sees(&parser->lexer, statements[index])) {
            return true;
        }
    }
    return false;
}

void suggest_statements(struct suggestion *suggestion)
{
    for (size_t index = 0; index < COUNT_OF(statements); index++) {
        suggestion_consider(suggestion, statements[index]);
    }
    suggestion_consider(suggestion, "unit");
    suggestion_consider(suggestion, "latency");
    suggestion_consider(suggestion, "llvm");
}

static bool finish_line(struct lexer *lexer)
{
    if (lexer->token.kind == TOKEN_LINE_END) {
        lexer_advance(lexer);
    } else if (lexer->token.kind != TOKEN_END) {
        return lexer_fail_expecting(lexer, "the end of the line");
    }
    return !lexer->mistake->place;
}

static bool parse_version(struct lexer *lexer)
{
    if (!lexer_accept(lexer, "version")) {
        return lexer_fail(lexer, lexer->token.start, "a rule file starts with 'version %d'",
                          RULE_LANGUAGE_VERSION);
    }

    const char *place = lexer->token.start;
    int32_t version;
    if (lexer_take_number(lexer, &version) && version != RULE_LANGUAGE_VERSION) {
        return lexer_fail(lexer, place, "this release reads version %d, not %d",
                          RULE_LANGUAGE_VERSION, version);
    }
    return finish_line(lexer);
}

static bool parse_heading(struct lexer *lexer, char name[RULE_NAME_BYTES],
                          char description[RULE_DESCRIPTION_BYTES])
{
    if (!lexer_expect(lexer, "set") || !lexer_take_name(lexer, "the set's name", name)) {
        return false;
    }
    if (lexer->token.kind == TOKEN_STRING) {
        memcpy(description, lexer->token.text, RULE_DESCRIPTION_BYTES);
        lexer_advance(lexer);
    }
    return finish_line(lexer);
}

static int find_section(const struct file *file, const char *name)
{
    for (size_t index = 0; index < file->section_count; index++) {
        if (names_match(name, file->sections[index].name)) {
            return (int)index;
        }
    }
    return RULE_NONE;
}

static bool parse_body(struct file *file);

/* Reads a set that starts at the token into the one being built, under the latter's name. */
static bool merge_set(struct file *file)
{
    char name[RULE_NAME_BYTES];
    char description[RULE_DESCRIPTION_BYTES];
    return parse_heading(&file->parser.lexer, name, description) && parse_body(file);
}

static void go_to_section(struct file *file, int index)
{
    struct lexer *lexer = &file->parser.lexer;
    const char *start = file->sections[index].start;
    *lexer = lexer_start(start, lexer->end - start, lexer->mistake);
}

static bool include_section(struct file *file, int index)
{
    struct lexer bookmark = file->parser.lexer;
    go_to_section(file, index);
    bool is_read = merge_set(file);
    file->parser.lexer = bookmark;
    return is_read;
}

static bool include_shipped(const struct file *file, int index)
{
    const char *text = shipped_set_texts[index];
    struct file shipped = {
        .parser = {lexer_start(text, strlen(text), file->parser.lexer.mistake), &shipped.groups,
                   file->parser.set},
        .included_shipped = file->included_shipped,
    };
    return parse_version(&shipped.parser.lexer) && merge_set(&shipped);
}

static bool is_first_time(uint64_t *included, int index)
{
    bool is_first = !(*included >> index & 1);
    *included |= UINT64_C(1) << index;
    return is_first;
}

static bool refuse_included_file(struct lexer *lexer)
{
    return lexer_fail(lexer, lexer->token.start,
                      "'include' takes the bare name of a shipped or earlier set, not a file");
}

static bool refuse_set_name(struct file *file)
{
    if (strchr(file->parser.lexer.token.text, '.')) {
        return refuse_included_file(&file->parser.lexer);
    }

    struct suggestion suggestion = {.typed = file->parser.lexer.token.text};
    for (size_t index = 0; index < file->section_count; index++) {
        suggestion_consider(&suggestion, file->sections[index].name);
    }
    for (const char *const *name = shipped_set_names; *name; name++) {
        suggestion_consider(&suggestion, *name);
    }
    return lexer_fail_unknown(&file->parser.lexer, "shipped or earlier set", &suggestion);
}

/* Whether a section has ended before `place`, so that including it from there makes no cycle. */
static bool ends_before(const struct file *file, int index, const char *place)
{
    return index != RULE_NONE && (size_t)index + 1 < file->section_count &&
           file->sections[index + 1].start < place;
}

static bool parse_include(struct file *file)
{
    struct lexer *lexer = &file->parser.lexer;
    const char *place = lexer->token.start;
    if (lexer->token.kind == TOKEN_STRING) {
        return refuse_included_file(lexer);
    }
    if (lexer->token.kind != TOKEN_WORD) {
        return lexer_fail_expecting(lexer, "a set's name");
    }

    int section = find_section(file, lexer->token.text);
    int shipped = shipped_set_find(lexer->token.text);
    bool is_read;
    if (ends_before(file, section, place)) {
        is_read =
            !is_first_time(&file->included_sections, section) || include_section(file, section);
    } else if (shipped != RULE_NONE) {
        is_read = !is_first_time(file->included_shipped, shipped) || include_shipped(file, shipped);
    } else {
        return section == RULE_NONE ? refuse_set_name(file)
                                    : lexer_fail(lexer, place, "a set cannot include itself");
    }

    /* The included set is sound by itself, so a clash is this statement's doing. */
    if (!is_read) {
        lexer->mistake->place = place;
    }
    lexer_advance(lexer);
    return is_read;
}

static bool parse_disable(struct parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    if (lexer->token.kind != TOKEN_WORD) {
        return lexer_fail_expecting(lexer, "a rule's name");
    }

    struct diagnostic why;
    int index = rule_set_find(parser->set, lexer->token.text, &why);
    if (index == RULE_NONE) {
        return lexer_fail(lexer, lexer->token.start, "%s", why.message);
    }
    rule_set_enable(parser->set, index, false);
    lexer_advance(lexer);
    return true;
}

static bool parse_statement(struct file *file)
{
    struct parser *parser = &file->parser;
    struct lexer *lexer = &parser->lexer;
    if (lexer_accept(lexer, "rule")) {
        return parse_rule(parser);
    }
    if (lexer_accept(lexer, "include")) {
        return parse_include(file) && finish_line(lexer);
    }
    if (lexer_accept(lexer, "opcodes")) {
        return parse_group(parser) && finish_line(lexer);
    }
    if (lexer_accept(lexer, "disable")) {
        return parse_disable(parser) && finish_line(lexer);
    }

    struct suggestion suggestion = {.typed = lexer->token.text};
    suggest_statements(&suggestion);
    return suggestion.best && suggestion.best_distance > 0
               ? lexer_fail_unknown(lexer, "statement", &suggestion)
               : lexer_fail_expecting(lexer, "'rule', 'include', 'set', 'opcodes' or 'disable'");
}

/* Up to the next `set`. */
static bool parse_body(struct file *file)
{
    struct lexer *lexer = &file->parser.lexer;
    while (lexer->token.kind != TOKEN_END && !lexer_sees(lexer, "set")) {
        if (!parse_statement(file)) {
            return false;
        }
    }
    return !lexer->mistake->place;
}

/* Starts afresh at a `set` statement. */
static bool begin_set(struct file *file)
{
    struct rule_set *set = file->parser.set;
    memset(set, 0, sizeof *set);
    file->included_sections = 0;
    *file->included_shipped = 0;
    return parse_heading(&file->parser.lexer, set->name, set->description);
}

static bool parse_new_section(struct file *file)
{
    struct lexer *lexer = &file->parser.lexer;
    const struct rule_set *set = file->parser.set;
    const char *place = lexer->token.start;
    if (file->section_count == 0 && set->count > 0) {
        return lexer_fail(lexer, place,
                          "the rules above belong to no set; put a 'set' before them");
    }
    if (file->section_count == SECTION_LIMIT) {
        return lexer_fail(lexer, place, "a file may have at most %d sets", SECTION_LIMIT);
    }
    if (!begin_set(file)) {
        return false;
    }
    if (find_section(file, set->name) != RULE_NONE) {
        return lexer_fail(lexer, place, "the file already has a set '%s'", set->name);
    }

    struct section *section = &file->sections[file->section_count++];
    section->start = place;
    memcpy(section->name, set->name, sizeof section->name);
    return parse_body(file);
}

/* A file without a `set` statement is one set, named after the file where that makes a name. */
static void name_after_file(struct rule_set *set, const char *file_name)
{
    const char *slash = strrchr(file_name, '/');
    const char *stem = slash ? slash + 1 : file_name;
    struct mistake mistake = {0};
    size_t length = strcspn(stem, ".");
    struct lexer lexer = lexer_start(stem, length, &mistake);
    if (strlen(lexer.token.text) != length || !lexer_take_name(&lexer, "a name", set->name)) {
        snprintf(set->name, sizeof set->name, "custom");
    }
}

static bool parse_sections(struct file *file)
{
    struct lexer *lexer = &file->parser.lexer;
    bool is_read = parse_version(lexer) && parse_body(file);
    while (is_read && lexer->token.kind != TOKEN_END) {
        is_read = parse_new_section(file);
    }
    return is_read && (file->section_count > 0 || file->parser.set->count > 0 ||
                       lexer_fail_expecting(lexer, "a rule"));
}

static bool choose_set(struct file *file, const char *wanted, const char *file_name,
                       struct diagnostic *error)
{
    if (!wanted || names_match(wanted, file->parser.set->name)) {
        return true;
    }

    int index = find_section(file, wanted);
    if (index != RULE_NONE) {
        go_to_section(file, index);
        return begin_set(file) && parse_body(file);
    }

    diagnostic_set(error, "%s has no set '%s'; it has ", file_name, wanted);
    for (size_t other = 0; other + 1 < file->section_count; other++) {
        diagnostic_append(error, "%s, ", file->sections[other].name);
    }
    diagnostic_append(error, "%s", file->parser.set->name);
    return false;
}

bool rule_set_parse(struct rule_set *set, const char *text, size_t text_bytes,
                    const char *file_name, const char *wanted, struct diagnostic *error)
{
    if (memchr(text, '\0', text_bytes)) {
        return FAIL(error, false, "%s is not a rule file: it is not ASCII or UTF-8 text",
                    file_name);
    }
    if (text_bytes > RULE_TEXT_LIMIT_BYTES) {
        return FAIL(error, false, "%s is too large: a rule file may have at most %d KB", file_name,
                    RULE_TEXT_LIMIT_BYTES / 1024);
    }

    struct rule_set built = {0};
    struct mistake mistake = {0};
    uint64_t included_shipped = 0;
    struct file file = {
        .parser = {lexer_start(text, text_bytes, &mistake), &file.groups, &built},
        .included_shipped = &included_shipped,
    };
    name_after_file(&built, file_name);

    if (parse_sections(&file) && choose_set(&file, wanted, file_name, error)) {
        *set = built;
        return true;
    }
    if (mistake.place) {
        mistake_report(&mistake, text, text_bytes, file_name, error);
    }
    return false;
}

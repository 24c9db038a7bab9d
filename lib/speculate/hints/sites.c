/* Reads training files, whose format docs/hints.md describes, and sums the runs of each site. */
#include "speculate/hints/sites.h"

#include <stdlib.h>

#include "speculate/hints/combine.h"
#include "support/scanner.h"

enum {
    TRAINING_VERSION = 1,
    LONGEST_WORD_BYTES = 4096,
};

static const char *const adviser_keywords[ADVISER_COUNT] = {"llvm", "heuristic", "expect"};

struct reader {
    struct scanner scanner;
    struct sites *sites;
    struct site site; /* The one in hand. Its names stay from line to line. */
};

static bool read_opinions(struct scanner *scanner, double opinions[ADVISER_COUNT])
{
    bool is_read = true;
    for (size_t adviser = 0; is_read && adviser < ADVISER_COUNT; adviser++) {
        opinions[adviser] = NO_OPINION;
        is_read = !scanner_accept(scanner, adviser_keywords[adviser]) ||
                  scanner_probability(scanner, &opinions[adviser]);
    }
    return is_read;
}

/* Most sites of a large program never run, and their words take no room. */
static bool read_words(struct reader *reader, bool keeps)
{
    struct arena *arena = &reader->sites->arena;
    VECTOR(const char *) words = {0};
    while (!scanner_at_line_end(&reader->scanner)) {
        char word[LONGEST_WORD_BYTES];
        if (!scanner_word(&reader->scanner, word, sizeof word)) {
            return false;
        }
        const char *copy = keeps ? arena_copy_text(arena, word, strlen(word)) : NULL;
        bool is_taken = !keeps || (copy && VECTOR_PUSH(arena, &words, copy));
        if (!is_taken) {
            return false;
        }
    }
    reader->site.bag = bag_of(words.items, words.count);
    return scanner_line_end(&reader->scanner);
}

static bool read_branch(struct reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    struct site *site = &reader->site;
    bool is_read = scanner_number(scanner, 10, "a block's number", &site->block) &&
                   SCANNER_KEYWORD(scanner, "yes") &&
                   scanner_number(scanner, 10, "a count", &site->yes_runs) &&
                   SCANNER_KEYWORD(scanner, "no") &&
                   scanner_number(scanner, 10, "a count", &site->no_runs) &&
                   read_opinions(scanner, site->opinions) && SCANNER_KEYWORD(scanner, "words");

    bool has_run = site_runs(site) > 0;
    return is_read && read_words(reader, has_run) &&
           (!has_run || VECTOR_PUSH(&reader->sites->arena, &reader->sites->all, *site));
}

static bool read_function(struct reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    struct arena *arena = &reader->sites->arena;
    reader->site.file = "";
    bool is_read =
        scanner_quoted(scanner, arena, &reader->site.function) &&
        (!scanner_accept(scanner, "file") || scanner_quoted(scanner, arena, &reader->site.file)) &&
        scanner_line_end(scanner);
    while (is_read && scanner_accept(scanner, "branch")) {
        is_read = read_branch(reader);
    }
    return is_read;
}

/* What one module wrote in one run. */
static bool read_section(struct reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    if (scanner_accept(scanner, "caif-hints")) {
        return SCANNER_FAIL(scanner, "this is a model, where a training file was expected");
    }

    bool is_read = SCANNER_KEYWORD(scanner, "caif-branches") &&
                   scanner_version(scanner, "training file", TRAINING_VERSION) &&
                   SCANNER_KEYWORD(scanner, "program") &&
                   scanner_quoted(scanner, &reader->sites->arena, &reader->site.program) &&
                   scanner_line_end(scanner);
    const char *choices = "'function' or 'end'";
    while (is_read && scanner_accept(scanner, "function")) {
        is_read = read_function(reader);
        choices = "'branch', 'function' or 'end'";
    }
    return is_read && (scanner_accept(scanner, "end") || scanner_expected(scanner, choices)) &&
           scanner_line_end(scanner);
}

#define ORDER_OF(left, right) (((left) > (right)) - ((left) < (right)))

/* Everything counts but the runs, so sites of different builds stay apart if they differ. */
static int by_identity(const void *left_site, const void *right_site)
{
    const struct site *left = left_site;
    const struct site *right = right_site;
    int order = strcmp(left->program, right->program);
    order = order ? order : strcmp(left->file, right->file);
    order = order ? order : strcmp(left->function, right->function);
    order = order ? order : ORDER_OF(left->block, right->block);
    order = order ? order : ORDER_OF(left->bag.count, right->bag.count);
    for (size_t index = 0; order == 0 && index < left->bag.count; index++) {
        order = strcmp(left->bag.words[index], right->bag.words[index]);
    }
    for (size_t adviser = 0; order == 0 && adviser < ADVISER_COUNT; adviser++) {
        order = ORDER_OF(left->opinions[adviser], right->opinions[adviser]);
    }
    return order;
}

static void merge(struct sites *sites)
{
    struct site *all = sites->all.items;
    if (sites->all.count == 0) {
        return;
    }
    qsort(all, sites->all.count, sizeof *all, by_identity);

    struct site *last = all;
    for (const struct site *site = all + 1; site < all + sites->all.count; site++) {
        if (by_identity(last, site) == 0) {
            last->yes_runs = add_saturating(last->yes_runs, site->yes_runs);
            last->no_runs = add_saturating(last->no_runs, site->no_runs);
        } else {
            *++last = *site;
        }
    }
    sites->all.count = (size_t)(last - all) + 1;
}

caif_status sites_read(struct sites *sites, const char *name, const char *text, size_t size_bytes,
                       struct diagnostic *error)
{
    size_t earlier_count = sites->all.count;
    sites->arena.exhausted = false; /* An earlier failure is not this call's. */

    struct reader reader = {.sites = sites};
    bool is_read = scanner_start(&reader.scanner, name, text, size_bytes, error);
    do {
        is_read = is_read && read_section(&reader);
    } while (is_read && !scanner_at_end(&reader.scanner));

    if (!is_read) {
        sites->all.count = earlier_count;
        return sites->arena.exhausted ? FAIL(error, CAIF_ERROR_MEMORY, "out of memory")
                                      : CAIF_ERROR_INVALID_HINTS;
    }
    merge(sites);
    return CAIF_OK;
}

size_t sites_program_end(const struct sites *sites, size_t first)
{
    const struct site *all = sites->all.items;
    size_t end = first + 1;
    while (end < sites->all.count && strcmp(all[end].program, all[first].program) == 0) {
        end++;
    }
    return end;
}

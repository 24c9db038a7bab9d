/* Reads the command line into a request, as the table of options says. */
#include "sim/request.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/message.h"
#include "common/output.h"
#include "sim/options.h"

/* What getopt_long returns. */
enum {
    OPERAND = 1,
    FIRST_OPTION = 256, /* Plus the index in the table. */
};

static void *field_of(struct request *request, const struct option_description *option)
{
    return (char *)request + option->offset;
}

static bool add_word(struct word_list *list, const char *word)
{
    const char **words = reallocarray(list->words, list->count + 2, sizeof *words);
    if (!words) {
        return message_error("out of memory");
    }

    list->words = words;
    words[list->count++] = word;
    words[list->count] = NULL;
    return true;
}

static bool add_variable(struct word_list *list, const char *word)
{
    if (word[0] == '\0' || word[0] == '=') {
        return message_error("--env needs NAME or NAME=VALUE, not '%s'", word);
    }
    if (strchr(word, '=')) {
        return add_word(list, word);
    }

    size_t length = strlen(word);
    for (char **variable = environ; *variable; variable++) {
        if (strncmp(*variable, word, length) == 0 && (*variable)[length] == '=') {
            return add_word(list, *variable);
        }
    }
    return message_error("--env: %s is not set", word);
}

/* Instructions are counted in thousands, not in the 1,024s of a size. */
static bool parse_count(const char *text, uint64_t *value)
{
    static const char suffixes[] = "KMG";
    static const uint64_t scales[] = {1000, 1000000, 1000000000};

    char *rest;
    errno = 0;
    *value = strtoull(text, &rest, 10);
    if (!isdigit((unsigned char)text[0]) || errno != 0) {
        return false;
    }
    if (*rest == '\0') {
        return true;
    }

    const char *suffix = strchr(suffixes, toupper((unsigned char)*rest));
    return suffix && rest[1] == '\0' &&
           !__builtin_mul_overflow(*value, scales[suffix - suffixes], value);
}

static bool set_count(struct count *count, const struct option_description *option,
                      const char *text)
{
    count->is_given = true;
    if (option->kind == OPTION_COUNT_OR_ALL && strcasecmp(text, "all") == 0) {
        count->value = UINT64_MAX;
        return true;
    }

    bool must_be_positive = option->kind == OPTION_POSITIVE;
    return (parse_count(text, &count->value) && (count->value > 0 || !must_be_positive)) ||
           message_error("--%s needs a %swhole number such as 500 or 20M, not '%s'", option->name,
                         must_be_positive ? "positive " : "", text);
}

static bool apply_option(struct request *request, const struct option_description *option,
                         const char *text)
{
    void *field = field_of(request, option);
    switch (option->kind) {
    case OPTION_FLAG:
        *(bool *)field = true;
        return true;
    case OPTION_TEXT:
        *(const char **)field = text;
        return true;
    case OPTION_LIST:
        return add_word(field, text);
    case OPTION_VARIABLES:
        return add_variable(field, text);
    default:
        return set_count(field, option, text);
    }
}

static bool report_bad_option(const char *subcommand, const char *word)
{
    if (optopt >= FIRST_OPTION) {
        return message_error("option '--%s' takes no value", options[optopt - FIRST_OPTION].name);
    }

    /* In a cluster of letters, getopt has not yet stepped over the word. */
    char letter[] = {'-', (char)optopt, '\0'};
    return message_error("unknown option '%s'; see 'fusesim %s --help'", optopt ? letter : word,
                         subcommand);
}

static bool apply_word(struct request *request, int found, char **arguments)
{
    switch (found) {
    case OPERAND:
        return add_word(&request->operands, optarg);
    case 'h':
        request->wants_help = true;
        return true;
    case ':':
        return message_error("option '%s' needs a value", arguments[optind - 1]);
    case '?':
        return report_bad_option(arguments[0], arguments[optind - 1]);
    default:
        return apply_option(request, &options[found - FIRST_OPTION], optarg);
    }
}

static bool read_words(struct request *request, unsigned groups, const struct option *known,
                       int count, char **arguments)
{
    /* After a run's program every word is the guest's; in a comparison, every word after "--". */
    bool compares = groups & OPTIONS_COMPARISON;
    const char *letters = (groups & OPTIONS_GUEST) && !compares ? "+:h" : "-:h";

    bool is_sound = true;
    for (int found;
         is_sound && (found = getopt_long(count, arguments, letters, known, NULL)) >= 0;) {
        is_sound = apply_word(request, found, arguments);
    }
    for (int index = optind; is_sound && index < count; index++) {
        is_sound =
            add_word(compares ? &request->after_dashes : &request->operands, arguments[index]);
    }
    return is_sound;
}

bool request_parse(struct request *request, unsigned option_groups, int count, char **arguments)
{
    *request = (struct request){0};
    struct option *known = calloc(option_count + 1, sizeof *known);
    if (!known) {
        return message_error("out of memory");
    }

    struct option *next = known;
    for (size_t index = 0; index < option_count; index++) {
        if ((options[index].group & ~option_groups) == 0) {
            int has_value = options[index].kind == OPTION_FLAG ? no_argument : required_argument;
            *next++ =
                (struct option){options[index].name, has_value, NULL, FIRST_OPTION + (int)index};
        }
    }

    bool is_sound = read_words(request, option_groups, known, count, arguments);
    free(known);
    return is_sound;
}

void request_release(struct request *request)
{
    for (size_t index = 0; index < option_count; index++) {
        if (options[index].kind == OPTION_LIST || options[index].kind == OPTION_VARIABLES) {
            const struct word_list *list = field_of(request, &options[index]);
            free(list->words);
        }
    }
    free(request->operands.words);
    free(request->after_dashes.words);
}

bool request_has_no_operands(const struct request *request)
{
    return request->operands.count == 0 ||
           message_error("unexpected argument '%s'", request->operands.words[0]);
}

static bool results_spare(const struct request *request, const char *input_path)
{
    return output_spares(request->json_path, input_path) &&
           output_spares(request->konata_path, input_path);
}

bool request_spares_inputs(const struct request *request, const char *source)
{
    for (size_t index = 0; index < request->cores.count; index++) {
        if (!results_spare(request, request->cores.words[index])) {
            return false;
        }
    }
    return results_spare(request, source) && results_spare(request, request->input_path);
}

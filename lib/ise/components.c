/* Reads a component table. The shipped one is a text like any other. */
#include "ise/components.h"

#include <inttypes.h>
#include <string.h>

#include "support/scanner.h"
#include "support/spelling.h"

enum {
    TABLE_VERSION = 1,
    MOST_CYCLES = 1000,
    MOST_ADDERS = 10000,
    WORD_BYTES = 41,
};

static const char *const kind_names[COMPONENT_COUNT] = {
    [COMPONENT_ADD] = "add",
    [COMPONENT_LOGIC] = "logic",
    [COMPONENT_SHIFT_CONSTANT] = "shift_constant",
    [COMPONENT_SHIFT] = "shift",
    [COMPONENT_COMPARE] = "compare",
    [COMPONENT_SELECT] = "select",
    [COMPONENT_MIN_MAX] = "min_max",
    [COMPONENT_EXTEND] = "extend",
    [COMPONENT_TRUNCATE] = "truncate",
    [COMPONENT_COUNT_BITS] = "count_bits",
    [COMPONENT_REVERSE] = "reverse",
    [COMPONENT_MULTIPLY] = "multiply",
    [COMPONENT_DIVIDE] = "divide",
    [COMPONENT_FLOAT_SIGN] = "float_sign",
    [COMPONENT_FLOAT_COMPARE] = "float_compare",
    [COMPONENT_FLOAT_CONVERT] = "float_convert",
    [COMPONENT_FLOAT_ADD] = "float_add",
    [COMPONENT_FLOAT_MULTIPLY] = "float_multiply",
    [COMPONENT_FLOAT_FMA] = "float_fma",
    [COMPONENT_FLOAT_DIVIDE] = "float_divide",
    [COMPONENT_FLOAT_SQRT] = "float_sqrt",
    [COMPONENT_LOAD] = "load",
    [COMPONENT_STORE] = "store",
    [COMPONENT_BRANCH] = "branch",
    [COMPONENT_CALL] = "call",
    [COMPONENT_OTHER] = "other",
};

struct reader {
    struct scanner scanner;
    struct component_table table;
    size_t lines[COMPONENT_COUNT]; /* Where each kind's row was; zero if nowhere yet. */
};

/* Digits with an optional point, whatever the locale. False if a thousandth cannot hold it. */
static bool parse_thousandths(const char *word, uint64_t *thousandths)
{
    static const char digits[] = "0123456789";
    size_t whole_digits = strspn(word, digits);
    const char *fraction = word + whole_digits + (word[whole_digits] == '.');
    size_t places = strspn(fraction, digits);

    uint64_t whole = 0;
    for (size_t index = 0; index < whole_digits; index++) {
        whole = add_saturating(multiply_saturating(whole, 10), (uint64_t)(word[index] - '0'));
    }
    *thousandths = multiply_saturating(whole, MILLI);

    bool is_exact = true;
    uint64_t unit = MILLI;
    for (size_t index = 0; index < places; index++) {
        unit /= 10;
        *thousandths = add_saturating(*thousandths, unit * (uint64_t)(fraction[index] - '0'));
        is_exact = is_exact && (unit > 0 || fraction[index] == '0');
    }
    return is_exact && whole_digits + places > 0 && fraction[places] == '\0';
}

static bool read_decimal(struct scanner *scanner, const char *what, unsigned most, uint32_t *value)
{
    struct scanner before = *scanner;
    char word[WORD_BYTES];
    uint64_t thousandths;
    if (scanner_word(scanner, word, sizeof word) && parse_thousandths(word, &thousandths) &&
        thousandths <= (uint64_t)most * MILLI) {
        *value = (uint32_t)thousandths;
        return true;
    }

    struct diagnostic expected;
    diagnostic_set(&expected, "%s from 0 to %u, with at most three digits after a point", what,
                   most);
    return scanner_expected(&before, expected.message);
}

static bool read_cycles(struct scanner *scanner, uint32_t *cycles)
{
    uint64_t number;
    if (!scanner_number(scanner, 10, "a whole number of cycles", &number)) {
        return false;
    }
    *cycles = (uint32_t)number;
    return number <= MOST_CYCLES ||
           SCANNER_FAIL(scanner, "an operation takes at most %d cycles, not %" PRIu64, MOST_CYCLES,
                        number);
}

static bool read_kind(struct scanner *scanner, enum component_kind *kind)
{
    char word[WORD_BYTES];
    if (!scanner_word(scanner, word, sizeof word)) {
        return false;
    }

    struct suggestion suggestion = {.typed = word};
    for (*kind = 0; *kind < COMPONENT_COUNT; (*kind)++) {
        if (names_match(word, kind_names[*kind])) {
            return true;
        }
        suggestion_consider(&suggestion, kind_names[*kind]);
    }
    struct diagnostic unknown;
    suggestion_report(&suggestion, "component", &unknown);
    return SCANNER_FAIL(scanner, "%s", unknown.message);
}

/* Logic that beat the core's own unit would credit new instructions with a better unit's gain. */
static bool read_logic(struct scanner *scanner, const char *name, struct component *component)
{
    if (!read_decimal(scanner, "a delay", MOST_CYCLES, &component->delay_millicycles) ||
        !read_decimal(scanner, "an area", MOST_ADDERS, &component->area_milliadders)) {
        return false;
    }
    uint32_t cycles = component->software_cycles;
    return cycles <= 1 || component->delay_millicycles > (cycles - 1) * MILLI ||
           SCANNER_FAIL(scanner,
                        "'%s' alone would be quicker as logic than its %" PRIu32
                        " cycles on the core; give it a delay above %" PRIu32 ", or fewer cycles",
                        name, cycles, cycles - 1);
}

static bool read_row(struct reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    enum component_kind kind;
    if (!read_kind(scanner, &kind)) {
        return false;
    }
    const char *name = kind_names[kind];
    if (reader->lines[kind] != 0) {
        return SCANNER_FAIL(scanner, "'%s' already has a row, on line %zu", name,
                            reader->lines[kind]);
    }
    reader->lines[kind] = scanner->line;

    struct component *component = &reader->table.of[kind];
    if (!read_cycles(scanner, &component->software_cycles)) {
        return false;
    }
    if (kind < COMPONENT_LOAD) {
        return read_logic(scanner, name, component) && scanner_line_end(scanner);
    }
    if (!scanner_at_line_end(scanner)) {
        return SCANNER_FAIL(scanner, "'%s' is never part of an instruction, so it has only cycles",
                            name);
    }
    return scanner_line_end(scanner);
}

bool components_parse(struct component_table *table, const char *name, const char *text,
                      size_t size_bytes, struct diagnostic *error)
{
    struct reader reader = {.table = *table};
    struct scanner *scanner = &reader.scanner;
    bool is_read = scanner_start(scanner, name, text, size_bytes, error) &&
                   SCANNER_KEYWORD(scanner, "caif-components") &&
                   scanner_version(scanner, "component table", TABLE_VERSION);
    while (is_read && !scanner_at_end(scanner)) {
        is_read = read_row(&reader);
    }
    if (is_read) {
        *table = reader.table;
    }
    return is_read;
}

struct component_table components_default(void)
{
    struct component_table table = {0};
    struct diagnostic unused;
    components_parse(&table, "default", default_components_text, strlen(default_components_text),
                     &unused);
    return table;
}

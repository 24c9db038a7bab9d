/* Finds the identifier that matters in a mangled symbol. */
#include <string.h>

#include "speculate/hints/letters.h"
#include "speculate/hints/words.h"

enum {
    DEEPEST_NESTING = 32, /* Of a mangled name. */
    RUST_HASH_LENGTH = 17,
};

/* What is left of a name in the Itanium ABI's mangling. Past its end, it reads as terminators. */
struct mangled {
    const char *next;
    const char *end;
};

static char peek(const struct mangled *name)
{
    return (char)(name->next < name->end ? *name->next : '\0');
}

static char take(struct mangled *name)
{
    char letter = peek(name);
    name->next += name->next < name->end;
    return letter;
}

static void skip_past(struct mangled *name, char last)
{
    while (name->next < name->end && take(name) != last) {
    }
}

/* An identifier follows its length. */
static struct mangled take_identifier(struct mangled *name)
{
    size_t length = 0;
    while (is_digit(peek(name))) {
        size_t digit = (size_t)(take(name) - '0');
        length = min_u64(10 * length + digit, (size_t)(name->end - name->next));
    }
    struct mangled identifier = {name->next, name->next + length};
    name->next = identifier.end;
    return identifier;
}

static void skip_item(struct mangled *name, unsigned depth);

static void skip_group(struct mangled *name, unsigned depth)
{
    while (peek(name) && peek(name) != 'E') {
        skip_item(name, depth + 1);
    }
    take(name);
}

/* It knows just enough of the grammar to find where the arguments of a template end. */
static void skip_item(struct mangled *name, unsigned depth)
{
    if (depth > DEEPEST_NESTING) {
        name->next = name->end;
        return;
    }
    if (is_digit(peek(name))) {
        take_identifier(name);
        return;
    }

    char code = take(name);
    if (strchr("FIJNXZ", code)) {
        skip_group(name, depth);
    } else if (code == 'L') { /* A literal: its type, and then its digits. */
        skip_item(name, depth + 1);
        skip_past(name, 'E');
    } else if (code == 'D' || (code == 'S' && is_lower(peek(name)))) {
        take(name);
    } else if (strchr("AST", code)) {
        skip_past(name, '_');
    }
}

static bool is_rust_hash(struct mangled identifier)
{
    return identifier.end - identifier.next == RUST_HASH_LENGTH && *identifier.next == 'h';
}

/* The last identifier of a qualified name. An operator has none. */
static struct mangled last_identifier(struct mangled name)
{
    struct mangled none = {name.end, name.end};
    struct mangled last = none;
    while (peek(&name) && peek(&name) != 'E') {
        if (is_lower(peek(&name))) {
            return none;
        }
        if (is_digit(peek(&name))) {
            struct mangled identifier = take_identifier(&name);
            last = is_rust_hash(identifier) ? last : identifier;
        } else if (peek(&name) == 'B') { /* An ABI tag. */
            take(&name);
            take_identifier(&name);
        } else if (peek(&name) == 'L') { /* Internal linkage. */
            take(&name);
        } else {
            skip_item(&name, 0);
        }
    }
    return last;
}

static struct mangled demangle(struct mangled name)
{
    if (peek(&name) == 'Z') { /* The function that it is local to. */
        take(&name);
        name.next += peek(&name) == 'L';
        skip_group(&name, 0);
    }
    if (peek(&name) == 'N') {
        take(&name);
        return last_identifier(name);
    }
    if (peek(&name) == 'S') {
        skip_item(&name, 0);
    }
    name.next += peek(&name) == 'L';
    return take_identifier(&name);
}

void words_add_symbol(struct words *words, const char *symbol, size_t length)
{
    struct mangled name = {symbol, symbol + length};
    if (length > 2 && memcmp(symbol, "_Z", 2) == 0) {
        name = demangle((struct mangled){symbol + 2, name.end});
    }
    words_add_identifier(words, name.next, (size_t)(name.end - name.next));
}

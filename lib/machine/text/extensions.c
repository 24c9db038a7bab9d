/* Follows `.attribute` and `.option`, which say what the assembler may use and shorten. */
#include "machine/text/directives.h"

/* Whether an architecture, "rv64imac_zba" or "rv64i2p1_m2p0" say, has a one-letter extension. */
static bool has_extension(struct span architecture, char letter)
{
    bool in_long_name = false;
    for (const char *at = architecture.begin + strlen("rv"); at < architecture.end; at++) {
        in_long_name = *at != '_' && (in_long_name || strchr("sxz", to_lower(*at)));
        if (!in_long_name && to_lower(*at) == letter) {
            return true;
        }
    }
    return false;
}

static void set_compression(struct reader *reader, bool is_on)
{
    reader->stays_long = (reader->stays_long & ~UINT64_C(1)) | !is_on;
}

static void note_extensions(struct reader *reader, struct span architecture)
{
    bool has_zca = memmem(architecture.begin, span_length(architecture), "zca", strlen("zca"));
    set_compression(reader, has_extension(architecture, 'c') || has_zca);
    reader->listing->lacks_double |=
        !has_extension(architecture, 'd') && !has_extension(architecture, 'g');
}

/* What follows `.option arch`: a whole architecture, or a list such as `+zbb, -c`. */
static void change_extensions(struct reader *reader, struct span changes)
{
    while (take(&changes, ',')) {
        bool is_removed = take(&changes, '-');
        bool is_added = !is_removed && take(&changes, '+');
        struct span name = take_word(&changes);
        if (!is_added && !is_removed && span_starts_with(name, "rv")) {
            note_extensions(reader, name);
        } else if (span_is(name, "c") || span_is(name, "zca")) {
            set_compression(reader, is_added);
        } else if (span_is(name, "d")) {
            reader->listing->lacks_double |= is_removed;
        }
    }
}

void read_option(struct reader *reader, struct span operands)
{
    struct span option = take_word(&operands);
    if (span_is(option, "push")) {
        reader->stays_long = reader->stays_long << 1 | (reader->stays_long & 1);
    } else if (span_is(option, "pop")) {
        reader->stays_long >>= 1;
    } else if (span_is(option, "rvc") || span_is(option, "norvc")) {
        set_compression(reader, span_is(option, "rvc"));
    } else if (span_is(option, "arch")) {
        change_extensions(reader, operands);
    }
}

void read_attribute(struct reader *reader, struct span operands)
{
    take_word(&operands);
    take(&operands, ',');
    char buffer[sizeof "rv64e"];
    struct span whole = take_name(&operands);
    struct span value = whole;
    value.end = value.begin + min_u64(span_length(value), sizeof buffer);
    value = lower_case(value, buffer, sizeof buffer);

    if (span_starts_with(value, "rv")) {
        reader->is_declared_native = true;
        note_extensions(reader, whole);
    }
    reader->listing->has_few_registers |= span_starts_with(value, "rv64e");
    if (span_starts_with(value, "rv32")) {
        reader_note_obstacle(reader, "the fusion rules describe RV64, and this is RV32");
    }
}

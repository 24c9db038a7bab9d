#include "machine/text/write.h"

#include <stdlib.h>

#include "machine/routine.h"
#include "machine/text/spell.h"
#include "machine/text/symbols.h"

void write_text(struct listing_writer *writer, struct span text)
{
    size_t length = span_length(text);
    if (writer->length + length > writer->capacity) {
        size_t capacity = max_u64(writer->length + length, writer->capacity + writer->capacity / 2);
        char *grown = writer->is_out_of_memory ? NULL : realloc(writer->text, capacity);
        if (!grown) {
            writer->is_out_of_memory = true;
            return;
        }
        writer->text = grown;
        writer->capacity = capacity;
    }
    if (length > 0) {
        memcpy(writer->text + writer->length, text.begin, length);
        writer->length += length;
    }
}

static void put_newline(struct listing_writer *writer)
{
    write_text(writer, span_of(writer->newline));
}

void writer_start(struct listing_writer *writer, const struct listing *listing)
{
    struct span text = listing->text;
    const char *newline = memchr(text.begin, '\n', span_length(text));
    bool is_crlf = newline && newline > text.begin && newline[-1] == '\r';
    *writer =
        (struct listing_writer){listing, .copied = text.begin, .newline = is_crlf ? "\r\n" : "\n"};
}

void write_until(struct listing_writer *writer, const char *position)
{
    if (position > writer->copied) {
        write_text(writer, (struct span){writer->copied, position});
        writer->copied = position;
    }
}

void writer_finish(struct listing_writer *writer)
{
    static const char terminator[1];
    write_until(writer, writer->listing->text.end);
    write_text(writer, (struct span){terminator, terminator + 1});
    writer->length -= !writer->is_out_of_memory;
}

/* The state of writing one block. */
struct layout {
    struct listing_writer *writer;
    const struct text_block *block;
    const struct arrangement *arrangement;
    size_t written_count;
    const struct statement *location; /* The .loc in force in the output. */
    bool is_place_used;               /* What goes to this place next needs a new line. */
    bool must_end_line;               /* What went there last may end in a comment. */
};

/* Starts the next thing to go to the current place, and returns the text that it should have. */
static struct span start_item(struct layout *layout, const struct statement *statement,
                              const struct statement *place)
{
    struct span text = statement_text(layout->writer->listing, statement);
    bool starts_line = layout->is_place_used || place->flags & STARTS_LINE;
    if (layout->is_place_used) {
        put_newline(layout->writer);
    }
    if (!starts_line) {
        peek(&text);
    } else if (!(statement->flags & STARTS_LINE) && statement->kind != STATEMENT_PASSIVE_LABEL) {
        write_text(layout->writer, span_of("\t"));
    }
    layout->is_place_used = true;
    layout->must_end_line = statement->flags & ENDS_LINE;
    return text;
}

static void put_riders(struct layout *layout, struct riders riders, const struct statement *place)
{
    for (const struct rider *rider = riders.first; rider; rider = rider->next) {
        write_text(layout->writer, start_item(layout, rider->statement, place));
    }
}

/* Repeats the file, line, column and discriminator. The rest marks a place, or defines a symbol. */
static void restore_location(struct layout *layout, const struct statement *location,
                             const struct statement *place)
{
    if (!location || location == layout->location) {
        return;
    }
    layout->location = location;

    struct span text = start_item(layout, location, place);
    struct span rest = body_of(layout->writer->listing, location);
    text.end = take_word(&rest).end;
    while (is_digit(peek(&rest))) {
        text.end = take_word(&rest).end;
    }
    write_text(layout->writer, text);

    for (struct span word; !span_is_empty(word = take_word(&rest));) {
        if (span_is(word, "discriminator")) {
            write_text(layout->writer, (struct span){word.begin - 1, take_word(&rest).end});
        }
    }
}

/* The label that travels with an auipc and is not part of its text, or NULL. */
static const struct statement *separate_label(const struct statement *instruction)
{
    bool has_one = is_auipc(instruction) && instruction->label->begin != instruction->begin;
    return has_one ? instruction->label : NULL;
}

static bool is_packed(const struct listing *listing, const struct statement *instruction)
{
    return instruction->flags & IS_GLUED ||
           (instruction > listing->statements && instruction[-1].flags & IS_GLUED);
}

/* Half of a packed pair, with its indentation but without the markers. */
static struct span unpacked(struct span text)
{
    struct piece piece;
    bool is_found = take_operation(&(struct lexer){text, true}, &piece);
    return is_found ? (struct span){piece.whole.begin, piece.body.end} : text;
}

static void put_member(struct layout *layout, const struct machine_instruction *scheduled,
                       const struct statement *place)
{
    const struct member *member = &layout->block->members[scheduled->origin];
    const struct statement *label = separate_label(member->statement);
    restore_location(layout, member->location, place);
    if (label) {
        write_text(layout->writer, start_item(layout, label, place));
    }
    if (member->statement->flags & IS_GLUED && !layout->is_place_used &&
        !(place->flags & STARTS_LINE)) {
        layout->is_place_used = true; /* Its marker must start a line. */
    }

    struct span text = start_item(layout, member->statement, place);
    if (layout->arrangement->unpacks_pairs &&
        is_packed(layout->writer->listing, member->statement)) {
        text = unpacked(text);
    }
    write_instruction(layout->writer, member->statement, &scheduled->decoded, text);
    put_riders(layout, member->riders, place);
}

/* A new copy belongs to the source line of the next old instruction, or else of the last one. */
static const struct statement *location_of_copy(const struct layout *layout, size_t index)
{
    const struct arrangement *arrangement = layout->arrangement;
    for (; index < arrangement->count; index++) {
        uint32_t origin = arrangement->instructions[index].origin;
        if (origin != NO_ORIGIN) {
            return layout->block->members[origin].location;
        }
    }
    return layout->location;
}

static void put_next(struct layout *layout, const struct statement *place)
{
    size_t index = layout->written_count++;
    const struct machine_instruction *instruction = &layout->arrangement->instructions[index];
    if (instruction->origin != NO_ORIGIN) {
        put_member(layout, instruction, place);
        return;
    }

    restore_location(layout, location_of_copy(layout, index), place);
    if (layout->is_place_used) {
        put_newline(layout->writer);
    }
    if (layout->is_place_used || place->flags & STARTS_LINE) {
        write_text(layout->writer, span_of("\t"));
    }
    write_copy(layout->writer, &instruction->decoded);
    layout->is_place_used = true;
    layout->must_end_line = true;
}

static bool is_followed_by_location(const struct listing *listing, const struct statement *place)
{
    do {
        place++;
    } while (place < listing->statements_end && place->kind != STATEMENT_INSTRUCTION &&
             place->kind != STATEMENT_LOCATION && place->kind < STATEMENT_SECTION);
    return place < listing->statements_end && place->kind == STATEMENT_LOCATION;
}

/* Passes over the rest of the line of a statement that was left out, if it had that to itself. */
static void close_gap(struct listing_writer *writer, const struct statement *statement)
{
    struct span rest = {writer->copied, writer->listing->text.end};
    if (statement->flags & STARTS_LINE && statement->flags & ENDS_LINE) {
        take(&rest, '\n');
    }
    writer->copied = rest.begin;
}

static void leave_out(struct listing_writer *writer, const struct statement *statement)
{
    struct span text = statement_text(writer->listing, statement);
    write_until(writer, text.begin);
    writer->copied = text.end;
}

static void fill_place(struct layout *layout, size_t index)
{
    struct listing_writer *writer = layout->writer;
    const struct text_block *block = layout->block;
    const uint32_t *ends = layout->arrangement->ends;
    const struct statement *place = block->members[index].statement;
    leave_out(writer, place);
    layout->is_place_used = false;

    if (index == 0) {
        put_riders(layout, block->opening, place);
    }
    while (layout->written_count < (ends ? ends[index] : index + 1)) {
        put_next(layout, place);
    }
    if (index == block->machine.count - 1) {
        put_riders(layout, block->closing, place);
        if (!is_followed_by_location(writer->listing, place)) {
            restore_location(layout, block->members[index].location, place);
        }
    }

    if (!layout->is_place_used) {
        close_gap(writer, place);
    } else if (layout->must_end_line && !(place->flags & ENDS_LINE)) {
        put_newline(writer);
    }
}

static bool leaves_its_place(const struct statement *statement, const struct member *next,
                             const struct member *end)
{
    return statement->kind == STATEMENT_FILE || statement->kind == STATEMENT_UNWIND ||
           (next < end && statement == separate_label(next->statement));
}

void write_block(struct listing_writer *writer, const struct text_block *block,
                 const struct arrangement *arrangement)
{
    struct layout layout = {writer, block, arrangement, .location = block->members[0].location};
    const struct member *next = block->members;
    const struct member *end = block->members + block->machine.count;

    for (const struct statement *at = block->begin; at < block->end; at++) {
        bool is_inside = next > block->members || at->kind == STATEMENT_PASSIVE_LABEL;
        if (at->kind == STATEMENT_INSTRUCTION) {
            fill_place(&layout, (size_t)(next++ - block->members));
        } else if (at->kind == STATEMENT_LOCATION) {
            layout.location = at;
        } else if (is_inside && leaves_its_place(at, next, end)) {
            leave_out(writer, at);
            close_gap(writer, at);
        }
    }
}

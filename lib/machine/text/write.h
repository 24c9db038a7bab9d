/*
 * Writes the output: a copy of the input in which some blocks follow a schedule.
 *
 * A block's instructions trade places, and what stands between those places stays: comments,
 * passive labels and .loc directives. So the labels that debugging information measures ranges by
 * keep their order. An instruction that lands under another's .loc gets a copy of its own.
 */
#ifndef MACHINE_TEXT_WRITE_H
#define MACHINE_TEXT_WRITE_H

#include "machine/text/blocks.h"

struct listing_writer {
    const struct listing *listing;
    char *text; /* From malloc. */
    size_t length;
    size_t capacity;
    bool is_out_of_memory;

    const char *copied; /* The input before this is dealt with. */
    const char *newline;
};

/* A block's new instructions. One whose origin is NO_ORIGIN is a new copy. */
struct arrangement {
    struct machine_instruction *instructions;
    size_t count;

    /* For each old place, how many go to it and to those before it. NULL gives one to each. */
    const uint32_t *ends;
    bool unpacks_pairs; /* The halves of a packed pair lose their markers. */
};

void writer_start(struct listing_writer *writer, const struct listing *listing);

void write_text(struct listing_writer *writer, struct span text);

/* Copies the input up to `position`. */
void write_until(struct listing_writer *writer, const char *position);

/* The input must be copied up to the block's start, and no further. */
void write_block(struct listing_writer *writer, const struct text_block *block,
                 const struct arrangement *arrangement);

/* Copies the rest, and adds a terminator that `length` does not count. */
void writer_finish(struct listing_writer *writer);

/*
 * Replaces what an arrangement says of its instructions with what `written`, the text of the
 * block, says. False if that is not an instruction for each.
 */
bool reread_block(const struct listing *listing, const struct text_block *block,
                  struct span written, const struct arrangement *arrangement);

#endif

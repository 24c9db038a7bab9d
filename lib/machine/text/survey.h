/* Decides whether the input is text, and whether that is RISC-V assembly. */
#ifndef MACHINE_TEXT_SURVEY_H
#define MACHINE_TEXT_SURVEY_H

#include "machine/text/passes.h"
#include "machine/text/reader.h"

/* Refuses what is not text, counts the lines, and bounds the number of statements. */
bool survey_text(struct listing *listing, size_t *piece_count, struct text_error *error);

/* Weighs the evidence, once all is read. */
bool judge_architecture(const struct reader *reader, struct text_error *error);

#endif

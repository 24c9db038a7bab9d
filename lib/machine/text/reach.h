/* Finds the instructions that an operation may point at without naming a label or `.`. */
#ifndef MACHINE_TEXT_REACH_H
#define MACHINE_TEXT_REACH_H

#include "machine/text/listing.h"

/*
 * How far away they may be. It covers a branch to a number, a branch or an auipc that is written as
 * data, and a hint that speaks of the next instruction.
 */
uint32_t hidden_reach_bytes(const struct listing *listing, struct span operation);

#endif

/*
 * The cheapest rewriting of a tiny routine, by trying them all: every order, every register for
 * each result, every location for each source, both ways round for commutative sources, any copies
 * anywhere, and every way for values to cross each edge. It shares only the cost with the solver.
 *
 * It takes what tiny_draw makes: operations of up to two sources, and a row of blocks that may loop
 * to themselves.
 */
#ifndef TESTS_EXACT_ENUMERATE_H
#define TESTS_EXACT_ENUMERATE_H

#include "exact/cost.h"
#include "exact/tiny.h"

/* Each block may have `spare_copies` more copies than it had. Returns the cost of `best`. */
uint64_t enumerate(const struct tiny *tiny, const struct cost_model *model, unsigned spare_copies,
                   struct tiny *best);

#endif

/*
 * Tells from records alone whether a function is active.
 *
 * Inside the function, a shadow stack pairs returns with calls. A return that goes elsewhere is a
 * longjmp or an exception, and the stack pointer says which frames it has left. A record holds no
 * register values, so that is known only at the next access through `sp`.
 */
#ifndef MEASURE_CALLS_H
#define MEASURE_CALLS_H

#include "support/vector.h"
#include "trace/record.h"

/* Consecutive records that are all inside one visit, or all outside. It may be empty. */
struct run {
    size_t count;
    bool is_inside;
    bool begins_visit;
};

struct frame {
    uint64_t return_address; /* 0 if the function was entered by a jump. */
    uint64_t stack_pointer;  /* At the call. */
    bool is_of_function;
};

/* Zeroed but for `function_address`, it is ready. */
struct call_tracker {
    uint64_t function_address;
    VECTOR(struct frame) frames; /* Empty outside the function. */
    struct record previous;      /* The last record of the last run. */

    /* Until it is known, `sp` and the frames from `first_guessed` on share one unknown error. */
    uint64_t stack_pointer;
    bool knows_stack_pointer;
    size_t first_guessed;

    bool has_landed; /* A return went astray, and the frames that it left are still here. */
    uint64_t landing_stack_pointer;
    bool was_called_again; /* The visit ended in a landing, and the next one is under way. */
};

/* Consumes the run at the start of `records`. The caller checks the arena for exhaustion. */
struct run call_tracker_scan(struct call_tracker *tracker, struct arena *arena,
                             const struct record *records, size_t count);

#endif

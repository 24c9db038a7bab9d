/* The code that a load's value must outlive after a move, and the registers that it needs. */
#ifndef SPECULATE_ROUTE_H
#define SPECULATE_ROUTE_H

#include "speculate/mover.h"

enum {
    LONGEST_ROUTE = 32 /* Blocks. */
};

struct route {
    size_t count;
    const struct cfg_node *nodes[LONGEST_ROUTE]; /* The home first, and the target last. */
    bool is_cut_short;                           /* The rest is then incomplete. */
    bool has_cycle;
    bool has_call;
    size_t instruction_count; /* Over all paths. */
};

/* From the place of a settled proposal to its load. */
struct route route_find(const struct proposal *proposal);

/* The most registers of a file that any of its blocks needs. */
int route_pressure(struct mover *mover, const struct route *route, enum register_file file);

/* Notes that one more value is live all the way. */
void route_occupy(struct mover *mover, const struct route *route, enum register_file file);

#endif

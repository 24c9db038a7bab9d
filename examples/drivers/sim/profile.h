/* The hottest functions, instructions and missed pairs, for people. */
#ifndef SIM_PROFILE_H
#define SIM_PROFILE_H

#include <fusesim/fusesim.h>
#include <stdio.h>

void profile_print(FILE *stream, const fusesim_profile *profile, uint64_t most_rows);

/* The index must be within the table. */
fusesim_profile_row profile_row(const fusesim_profile *profile, fusesim_profile_table table,
                                size_t index);
fusesim_missed_pair profile_missed_pair(const fusesim_profile *profile, size_t index);

size_t profile_shown_rows(const fusesim_profile *profile, fusesim_profile_table table,
                          uint64_t most_rows);

#endif

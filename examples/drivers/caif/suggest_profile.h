/* Gives the miner of rules the instructions in the JSON of 'fusesim run --profile'. */
#ifndef CAIF_SUGGEST_PROFILE_H
#define CAIF_SUGGEST_PROFILE_H

#include <caif/suggest.h>

/* False, with a message, on failure. */
bool suggest_read_profile(caif_suggest *suggest, const char *path);

#endif

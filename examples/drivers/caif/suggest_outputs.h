/* What 'caif ise --suggest-rules' writes: the rule file, a table and JSON. */
#ifndef CAIF_SUGGEST_OUTPUTS_H
#define CAIF_SUGGEST_OUTPUTS_H

#include <caif/suggest.h>

/* `json_path` may be NULL. False, with a message and no new file, on failure. */
bool suggest_write_outputs(const caif_suggest *suggest, size_t program_count,
                           const char *rules_path, const char *json_path);

#endif

/* Reads the JSON that 'fusesim run --profile --json' writes. */
#ifndef CAIF_RUN_FILE_H
#define CAIF_RUN_FILE_H

#include <jansson.h>

#define RUN_FILE_ADVICE "'fusesim run --profile --json FILE' writes one"

/*
 * The document, which the caller frees. Its profile has the array `table`. NULL, with a message, on
 * failure; `block_advice` then says what to do if the file is a profile of IR blocks.
 */
json_t *run_file_load(const char *path, const char *table, const char *block_advice);

json_t *run_file_table(json_t *document, const char *table);

#endif

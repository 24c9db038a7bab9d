/* Keeps the caches up to date with instructions that are not timed. */
#include "core/pipeline.h"
#include "core/state.h"

void pipeline_warm(struct pipeline *pipeline, const struct record *records, size_t count)
{
    struct hierarchy *caches = &pipeline->caches;
    for (const struct record *record = records; record != records + count; record++) {
        uint64_t code_line = hierarchy_line(caches, record->pc);
        if (code_line != pipeline->front_end.line) {
            pipeline->front_end.line = code_line;
            cache_warm(&caches->l1i, code_line);
        }
        if (record->instruction.access_bytes > 0 || prefetches_data(record)) {
            cache_warm(&caches->l1d, hierarchy_line(caches, record->address));
        }
    }
}

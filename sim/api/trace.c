/* The public trace: makes records of outside instructions. None is held back between calls. */
#include "fusesim/trace.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "api/handles.h"
#include "trace/spike_log.h"

enum {
    TRACE_BATCH_RECORDS = 512,
    READ_BYTES = 1 << 14,
};

struct fusesim_trace {
    uint64_t instructions;
    struct diagnostic error;
    struct decode_cache decodes;
    struct record batch[TRACE_BATCH_RECORDS];

    bool has_log;
    fusesim_status log_status; /* A failure lasts: the lines after it would leave a gap. */
    struct spike_log log;

    size_t core_count;
    fusesim_core *cores[];
};

fusesim_status fusesim_trace_create(fusesim_core *const *cores, size_t core_count,
                                    fusesim_trace **trace)
{
    if (trace) {
        *trace = NULL;
    }
    if (!trace || !cores || core_count == 0 || !cores_are_distinct(cores, core_count)) {
        return FUSESIM_ERROR_ARGUMENT;
    }

    size_t list_bytes = core_count * sizeof(fusesim_core *);
    *trace = calloc(1, sizeof **trace + list_bytes);
    if (!*trace) {
        return FUSESIM_ERROR_MEMORY;
    }
    (*trace)->core_count = core_count;
    memcpy((*trace)->cores, cores, list_bytes);
    return FUSESIM_OK;
}

void fusesim_trace_destroy(fusesim_trace *trace)
{
    free(trace);
}

const char *fusesim_trace_error(const fusesim_trace *trace)
{
    return trace ? trace->error.message : "";
}

uint64_t fusesim_trace_instructions(const fusesim_trace *trace)
{
    return trace ? trace->instructions : 0;
}

/* Feeds the records that came before a refusal too, and then returns `status`. */
static fusesim_status feed_batch(fusesim_trace *trace, size_t count, fusesim_status status)
{
    trace->instructions += count;
    for (size_t index = 0; index < trace->core_count && count > 0; index++) {
        fusesim_status fed = core_consume(trace->cores[index], trace->batch, count);
        if (fed != FUSESIM_OK) {
            return FAIL(&trace->error, fed, "%s", fusesim_core_error(trace->cores[index]));
        }
    }
    return status;
}

static inline fusesim_status make_record(fusesim_trace *trace, size_t index, uint64_t pc,
                                         uint32_t encoding, uint64_t address)
{
    if (UNLIKELY(pc % 2 != 0)) {
        return FAIL(&trace->error, FUSESIM_ERROR_ARGUMENT, "the PC 0x%" PRIx64 " is odd", pc);
    }
    const struct riscv_instruction *instruction =
        decode_cache_find(&trace->decodes, encoding, &trace->error);
    if (UNLIKELY(!instruction)) {
        diagnostic_append(&trace->error, " (at PC 0x%" PRIx64 ")", pc);
        return FUSESIM_ERROR_UNSUPPORTED;
    }

    trace->batch[index] = (struct record){
        .pc = pc,
        .address = has_address(instruction) ? address : NO_ADDRESS,
        .instruction = *instruction,
    };
    return FUSESIM_OK;
}

fusesim_status fusesim_trace_push(fusesim_trace *trace, uint64_t pc, uint32_t encoding,
                                  uint64_t address)
{
    if (!trace) {
        return FUSESIM_ERROR_ARGUMENT;
    }
    fusesim_status status = make_record(trace, 0, pc, encoding, address);
    return feed_batch(trace, status == FUSESIM_OK, status);
}

fusesim_status fusesim_trace_push_batch(fusesim_trace *trace, const uint64_t *pcs,
                                        const uint32_t *encodings, const uint64_t *addresses,
                                        size_t count)
{
    if (!trace) {
        return FUSESIM_ERROR_ARGUMENT;
    }
    if (count > 0 && (!pcs || !encodings || !addresses)) {
        return FAIL(&trace->error, FUSESIM_ERROR_ARGUMENT, "a batch needs all three arrays");
    }

    fusesim_status status = FUSESIM_OK;
    for (size_t next = 0; next < count && status == FUSESIM_OK;) {
        size_t made = 0;
        for (; made < TRACE_BATCH_RECORDS && next < count && status == FUSESIM_OK; next++) {
            status = make_record(trace, made, pcs[next], encodings[next], addresses[next]);
            made += status == FUSESIM_OK;
        }
        status = feed_batch(trace, made, status);
    }
    return status;
}

static struct spike_piece start_piece(fusesim_trace *trace, const char *text, const char *end)
{
    return (struct spike_piece){
        .text = text,
        .end = end,
        .records = trace->batch,
        .record_capacity = TRACE_BATCH_RECORDS,
        .decodes = &trace->decodes,
        .error = &trace->error,
    };
}

fusesim_status fusesim_trace_push_spike(fusesim_trace *trace, const char *text, size_t text_bytes)
{
    if (!trace) {
        return FUSESIM_ERROR_ARGUMENT;
    }
    if (!text) {
        return FAIL(&trace->error, FUSESIM_ERROR_ARGUMENT, "the text is NULL");
    }

    trace->has_log = true;
    for (const char *end = text + text_bytes; text < end && trace->log_status == FUSESIM_OK;) {
        struct spike_piece piece = start_piece(trace, text, end);
        fusesim_status status = spike_log_parse(&trace->log, &piece);
        trace->log_status = feed_batch(trace, piece.record_count, status);
        text = piece.text;
    }
    return trace->log_status;
}

fusesim_status fusesim_trace_read_spike(fusesim_trace *trace, int descriptor)
{
    if (!trace) {
        return FUSESIM_ERROR_ARGUMENT;
    }

    char text[READ_BYTES];
    ssize_t bytes;
    do {
        bytes = TEMP_FAILURE_RETRY(read(descriptor, text, sizeof text));
        if (bytes < 0) {
            return FAIL(&trace->error, FUSESIM_ERROR_IO, "cannot read the log: %s",
                        strerror(errno));
        }
    } while (fusesim_trace_push_spike(trace, text, bytes) == FUSESIM_OK && bytes > 0);
    return fusesim_trace_finish(trace);
}

static fusesim_status end_log(fusesim_trace *trace)
{
    fusesim_status status = trace->log_status;
    if (status == FUSESIM_OK) {
        struct spike_piece piece = start_piece(trace, NULL, NULL);
        status = spike_log_end(&trace->log, &piece);
        status = feed_batch(trace, piece.record_count, status);
    }

    trace->has_log = false;
    trace->log_status = FUSESIM_OK;
    memset(&trace->log, 0, sizeof trace->log);
    return status;
}

fusesim_status fusesim_trace_finish(fusesim_trace *trace)
{
    if (!trace) {
        return FUSESIM_ERROR_ARGUMENT;
    }

    fusesim_status status = trace->has_log ? end_log(trace) : FUSESIM_OK;
    for (size_t index = 0; index < trace->core_count; index++) {
        fusesim_status finished = fusesim_core_finish(trace->cores[index]);
        if (finished != FUSESIM_OK && status == FUSESIM_OK) {
            status = FAIL(&trace->error, finished, "%s", fusesim_core_error(trace->cores[index]));
        }
    }
    return status;
}

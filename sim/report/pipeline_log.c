/*
 * An event tells an instruction's whole life at its end, but the format wants commands in the order
 * of their cycles. So instructions wait in a heap, by the cycle of their next command. Nothing that
 * is still in flight was fetched before the last commit was, so earlier cycles can be written.
 */
#include "report/pipeline_log.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "report/sink.h"
#include "support/vector.h"

enum step {
    STEP_FETCH,
    STEP_DECODE,
    STEP_RENAME,
    STEP_ISSUE,
    STEP_DONE,
    STEP_END,
};

enum {
    KEPT_HEADS = 128, /* More than the distance within a pair. */
    TEXT_BYTES = 64,
};

struct life {
    fusesim_event event;
    struct riscv_instruction instruction;
    uint64_t identifier; /* Within the file. */
    enum step step;      /* The next to be written. */
    uint64_t cycle;      /* When that is. */
};

struct pipeline_log {
    struct sink sink;
    uint64_t skip;
    uint64_t most;
    uint64_t commits; /* Taken in. */

    struct arena arena;
    VECTOR(struct life) heap;

    uint64_t cycle;
    uint64_t started;
    uint64_t retired;
    struct head {
        uint64_t number;
        uint64_t identifier;
    } heads[KEPT_HEADS];
};

struct pipeline_log *pipeline_log_open(int descriptor, uint64_t skip, uint64_t most)
{
    int duplicate = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    if (duplicate < 0) {
        return NULL;
    }

    struct pipeline_log *log = calloc(1, sizeof *log);
    if (!log) {
        close(duplicate);
        errno = ENOMEM;
        return NULL;
    }

    log->sink.descriptor = duplicate;
    log->skip = skip;
    log->most = most > 0 ? most : UINT64_MAX;
    sink_put(&log->sink, "Kanata\t0004\n");
    return log;
}

static void put_cycle(struct pipeline_log *log, uint64_t cycle)
{
    if (log->started == 0) {
        sink_put(&log->sink, "C=\t%" PRIu64 "\n", cycle);
    } else if (cycle > log->cycle) {
        sink_put(&log->sink, "C\t%" PRIu64 "\n", cycle - log->cycle);
    }
    log->cycle = cycle;
}

static void put_labels(struct pipeline_log *log, const struct life *life)
{
    const fusesim_event *event = &life->event;
    char text[TEXT_BYTES];
    riscv_disassemble(&life->instruction, event->pc, text, sizeof text);

    sink_put(&log->sink, "L\t%" PRIu64 "\t0\t%" PRIx64 ": %s", life->identifier, event->pc, text);
    if (event->partner_number != 0) {
        sink_put(&log->sink, " [%s of %" PRIu64 "]",
                 event->number < event->partner_number ? "head" : "tail", event->partner_number);
    }
    sink_put(&log->sink, "%s\n", event->is_mispredicted ? " [mispredicted]" : "");

    if (has_address(&life->instruction)) {
        sink_put(&log->sink, "L\t%" PRIu64 "\t1\taddress 0x%" PRIx64 "%s%s\n", life->identifier,
                 event->address, event->reason != FUSESIM_REASON_NONE ? "; not fused: " : "",
                 fusesim_reason_text(event->reason));
    }
}

/* A dependence arrow joins a tail to its head, if the window holds that. */
static void put_pairing(struct pipeline_log *log, const struct life *life)
{
    const fusesim_event *event = &life->event;
    const struct head *head = &log->heads[event->partner_number % KEPT_HEADS];
    if (event->partner_number != 0 && event->partner_number < event->number &&
        head->number == event->partner_number) {
        sink_put(&log->sink, "W\t%" PRIu64 "\t%" PRIu64 "\t0\n", life->identifier,
                 head->identifier);
    }
    log->heads[event->number % KEPT_HEADS] = (struct head){event->number, life->identifier};
}

static void put_step(struct pipeline_log *log, struct life *life)
{
    static const char *const stages[STEP_END] = {"F", "Dq", "Iq", "X", "Cm"};

    put_cycle(log, life->cycle);
    if (life->step == STEP_FETCH) {
        life->identifier = log->started++;
        sink_put(&log->sink, "I\t%" PRIu64 "\t%" PRIu64 "\t0\n", life->identifier,
                 life->event.number);
        put_labels(log, life);
        put_pairing(log, life);
    }

    if (life->step < STEP_END) {
        sink_put(&log->sink, "S\t%" PRIu64 "\t0\t%s\n", life->identifier, stages[life->step]);
    } else {
        sink_put(&log->sink, "R\t%" PRIu64 "\t%" PRIu64 "\t%d\n", life->identifier, log->retired,
                 life->event.is_flushed);
        log->retired += !life->event.is_flushed;
    }
}

/* Moves on to the next step that the instruction reached. */
static void advance(struct life *life)
{
    const fusesim_event *event = &life->event;
    const uint64_t cycles[STEP_END] = {event->fetch_cycle, event->decode_cycle, event->rename_cycle,
                                       event->issue_cycle, event->done_cycle};
    enum step step = life->step + 1;
    while (step < STEP_END && cycles[step] > event->end_cycle) {
        step++;
    }
    life->step = step;
    life->cycle = step < STEP_END ? max_u64(life->cycle, cycles[step]) : event->end_cycle;
}

static bool is_earlier(const struct life *one, const struct life *other)
{
    return one->cycle != other->cycle ? one->cycle < other->cycle
                                      : one->event.number < other->event.number;
}

static void push(struct pipeline_log *log, struct life life)
{
    bool has_room = VECTOR_PUSH(&log->arena, &log->heap, life);
    if (!has_room) {
        log->sink.failure = ENOMEM;
        return;
    }

    struct life *heap = log->heap.items;
    size_t place = log->heap.count - 1;
    for (; place > 0 && is_earlier(&life, &heap[(place - 1) / 2]); place = (place - 1) / 2) {
        heap[place] = heap[(place - 1) / 2];
    }
    heap[place] = life;
}

static void replace_earliest(struct pipeline_log *log, struct life life)
{
    struct life *heap = log->heap.items;
    size_t place = 0;
    for (size_t child = 1; child < log->heap.count; child = 2 * place + 1) {
        child += child + 1 < log->heap.count && is_earlier(&heap[child + 1], &heap[child]);
        if (!is_earlier(&heap[child], &life)) {
            break;
        }
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = life;
}

static void put_cycles_before(struct pipeline_log *log, uint64_t end_cycle)
{
    while (log->heap.count > 0 && log->heap.items[0].cycle < end_cycle) {
        struct life life = log->heap.items[0];
        put_step(log, &life);
        if (life.step == STEP_END) {
            life = log->heap.items[--log->heap.count];
        } else {
            advance(&life);
        }
        replace_earliest(log, life);
    }
}

bool pipeline_log_is_complete(const struct pipeline_log *log)
{
    return log->commits == log->most || log->sink.failure != 0;
}

void pipeline_log_add(struct pipeline_log *log, const struct observation *observation)
{
    const struct event *event = &observation->event;
    if (observation->ordinal <= log->skip || observation->ordinal - log->skip > log->most ||
        log->sink.failure != 0) {
        return;
    }

    push(log, (struct life){
                  .event = public_event(event),
                  .instruction = event->record->instruction,
                  .cycle = event->fetch_cycle,
              });
    if (event->fate == FATE_COMMITTED) {
        log->commits++;
        put_cycles_before(log, event->fetch_cycle);
    }
}

int pipeline_log_close(struct pipeline_log *log, uint64_t *commits)
{
    put_cycles_before(log, NEVER);
    int failure = sink_close(&log->sink);
    if (commits) {
        *commits = log->commits;
    }

    arena_release(&log->arena);
    free(log);
    return failure;
}

/* The one processor: where the thread runs, what it can execute, and restartable sequences. */
#include "guest/linux/calls.h"

LINUX_CALL(sched_getaffinity)
{
    const uint64_t first_processor = 1;
    if ((uint32_t)argument[1] < sizeof first_processor) {
        return -EINVAL;
    }
    int64_t error = copy_out(guest, argument[2], &first_processor, sizeof first_processor);
    return error ? error : (int64_t)sizeof first_processor;
}

LINUX_CALL(getcpu)
{
    const uint32_t first = 0;
    int64_t error = copy_out_if_asked(guest, argument[0], &first, sizeof first);
    return error ? error : copy_out_if_asked(guest, argument[1], &first, sizeof first);
}

#define HAS_F_AND_D UINT64_C(0x1)
#define HAS_C UINT64_C(0x2)
#define HAS_ZBA UINT64_C(0x8)
#define HAS_ZBB UINT64_C(0x10)
#define HAS_ZBS UINT64_C(0x20)
#define HAS_ZICOND (UINT64_C(1) << 35)

/* By key. */
static const uint64_t probe_answers[] = {
    0, /* No vendor, */
    0, /* architecture */
    0, /* or implementation is named. */
    1, /* The base is RV64IMA. */
    HAS_F_AND_D | HAS_C | HAS_ZBA | HAS_ZBB | HAS_ZBS | HAS_ZICOND,
    3, /* Misaligned accesses are fast. */
};

struct probe {
    uint64_t key;
    uint64_t value;
};

static int64_t answer_probe(struct guest *guest, uint64_t address)
{
    struct probe probe;
    int64_t error = copy_in(guest, &probe, address, sizeof probe);
    if (error) {
        return error;
    }

    bool is_known = probe.key < COUNT_OF(probe_answers);
    probe =
        (struct probe){is_known ? probe.key : UINT64_MAX, is_known ? probe_answers[probe.key] : 0};
    return copy_out(guest, address, &probe, sizeof probe);
}

LINUX_CALL(riscv_hwprobe)
{
    /* No set at all stands for every processor. */
    uint8_t processors = !argument[2] && !argument[3];
    int64_t error = argument[2] ? copy_in(guest, &processors, argument[3], sizeof processors) : 0;
    if (!error && ((uint32_t)argument[4] != 0 || !(processors & 1))) {
        return -EINVAL;
    }

    for (uint64_t index = 0; !error && index < argument[1]; index++) {
        error = answer_probe(guest, argument[0] + index * sizeof(struct probe));
    }
    return error;
}

/* Of struct rseq. */
enum {
    RSEQ_BYTES = 32,
    RSEQ_SECTION_OFFSET = 8,
    RSEQ_NODE_OFFSET = 20,
    RSEQ_UNREGISTER = 1,
};

/* struct rseq_cs */
struct critical_section {
    uint32_t version;
    uint32_t flags;
    uint64_t start;
    uint64_t bytes;
    uint64_t abort_pc;
};

static int64_t publish_processor(struct guest *guest, uint64_t area, int32_t processor)
{
    const int32_t start_and_current[2] = {0, processor};
    const int32_t node_and_concurrency[2] = {0};
    int64_t error = copy_out(guest, area, start_and_current, sizeof start_and_current);
    return error ? error
                 : copy_out(guest, area + RSEQ_NODE_OFFSET, node_and_concurrency,
                            sizeof node_and_concurrency);
}

LINUX_CALL(rseq)
{
    struct rseq_area *known = &guest->rseq;
    const struct rseq_area area = {argument[0], argument[1], argument[3]};
    uint32_t flags = argument[2];
    if (flags == 0 && !known->address) {
        bool is_valid = area.address % RSEQ_BYTES == 0 && area.bytes >= RSEQ_BYTES;
        int64_t error = is_valid ? publish_processor(guest, area.address, 0) : -EINVAL;
        *known = error ? *known : area;
        return error;
    }

    if (flags > RSEQ_UNREGISTER || !known->address || area.address != known->address ||
        area.bytes != known->bytes) {
        return -EINVAL;
    }
    if (area.signature != known->signature) {
        return -EPERM;
    }
    if (flags == 0) {
        return -EBUSY;
    }
    *known = (struct rseq_area){0};
    return publish_processor(guest, area.address, -1);
}

bool rseq_interrupt(struct guest *guest)
{
    uint64_t field = guest->rseq.address + RSEQ_SECTION_OFFSET;
    uint64_t address = 0;
    if (guest->rseq.address && copy_in(guest, &address, field, sizeof address) != 0) {
        return false;
    }
    if (!address) {
        return true;
    }

    struct critical_section section;
    uint32_t signature;
    if (copy_in(guest, &section, address, sizeof section) != 0 || section.version != 0 ||
        copy_in(guest, &signature, section.abort_pc - sizeof signature, sizeof signature) != 0 ||
        signature != guest->rseq.signature) {
        return false;
    }
    if (guest->hart.pc - section.start < section.bytes) {
        guest->hart.pc = section.abort_pc;
    }
    return copy_out(guest, field, &(uint64_t){0}, sizeof address) == 0;
}

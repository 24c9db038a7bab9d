/*
 * A guest's address space.
 *
 * Mapping costs nothing: a page gets its zeroed frame of host memory when it is first touched,
 * and only such pages count against the limit. Two direct-mapped TLBs serve loads and stores.
 * An entry exists only for a page that has a frame and permits that kind of access.
 */
#ifndef GUEST_MEMORY_H
#define GUEST_MEMORY_H

#include "guest/regions.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(void *) == 8,
               "guest values are copied as they are, so the host must be 64-bit little-endian");

#define PAGE_BYTES UINT64_C(4096)
#define ADDRESS_SPACE_START UINT64_C(0x1000) /* A null pointer always faults. */
#define ADDRESS_SPACE_END (UINT64_C(1) << 39)
#define PAGES_PER_LEAF UINT64_C(4096)

/* Large enough that arrays rarely collide. Entries that are never used cost no host memory. */
enum {
    TLB_ENTRIES = 1 << 16
};

/* An empty entry holds the address of a page that belongs in another entry. */
struct tlb {
    uint64_t pages[TLB_ENTRIES];
    uint8_t *frames[TLB_ENTRIES];
};

enum memory_failure {
    MEMORY_UNMAPPED,
    MEMORY_FORBIDDEN,
    MEMORY_OVER_LIMIT,
    MEMORY_HOST_EXHAUSTED,
};

struct memory {
    struct tlb load_tlb;
    struct tlb store_tlb;
    struct regions regions;
    uint8_t **leaves[ADDRESS_SPACE_END / PAGE_BYTES / PAGES_PER_LEAF]; /* The page table. */
    uint64_t committed_bytes;
    uint64_t limit_bytes;
    bool code_changed; /* Instructions that were decoded earlier may be stale. */

    /* Of the last access that failed. */
    enum memory_failure failure;
    uint64_t failed_address;
};

static inline uint64_t page_floor(uint64_t address)
{
    return address & ~(PAGE_BYTES - 1);
}

static inline uint64_t page_ceiling(uint64_t address)
{
    return page_floor(address + PAGE_BYTES - 1);
}

/* How many of the `bytes` at `address` lie in its page. */
static inline uint64_t bytes_in_page(uint64_t address, uint64_t bytes)
{
    return min_u64(bytes, PAGE_BYTES - address % PAGE_BYTES);
}

static inline bool fits_address_space(uint64_t start, uint64_t bytes)
{
    return start >= ADDRESS_SPACE_START && start <= ADDRESS_SPACE_END &&
           bytes <= ADDRESS_SPACE_END - start;
}

static inline size_t tlb_index(uint64_t address)
{
    return address / PAGE_BYTES % TLB_ENTRIES;
}

/* One comparison checks both the page and that the access, however aligned, stays inside it. */
static inline bool tlb_lookup(const struct tlb *tlb, uint64_t address, size_t bytes, uint8_t **host)
{
    size_t index = tlb_index(address);
    uint64_t offset = address - tlb->pages[index];
    if (UNLIKELY(offset > PAGE_BYTES - bytes)) {
        return false;
    }
    *host = tlb->frames[index] + offset;
    return true;
}

/* `memory` must be zeroed. */
void memory_initialize(struct memory *memory, uint64_t limit_bytes);
void memory_release(struct memory *memory);

/* Whether the last failure was a lack of memory rather than the guest's mistake. */
static inline bool memory_ran_out(const struct memory *memory)
{
    return memory->failure == MEMORY_OVER_LIMIT || memory->failure == MEMORY_HOST_EXHAUSTED;
}

/*
 * These four take whole pages inside the address space. Those that can fail do so when the host
 * is out of memory or there are too many regions, and then change nothing.
 */

/* Replaces a range with zeroed pages, or with nothing if `protection` is UNMAPPED. */
bool memory_map(struct memory *memory, uint64_t start, uint64_t bytes, int protection);

/* Changes a range's protection and keeps its contents. */
bool memory_protect(struct memory *memory, uint64_t start, uint64_t bytes, int protection);

/* Zeroes a range by giving up its frames. */
void memory_discard(struct memory *memory, uint64_t start, uint64_t bytes);

/* Hands a range's frames to another range, which must have none. */
bool memory_move(struct memory *memory, uint64_t from, uint64_t to, uint64_t bytes);

/*
 * Accesses need the protection `needed`; the loader passes MAY_NOT_ACCESS to need none.
 * A failure sets `failure` and `failed_address`.
 */

/* The host's address of a guest byte, good to the end of its page; or NULL. */
uint8_t *memory_translate(struct memory *memory, uint64_t address, int needed);

bool memory_read(struct memory *memory, uint64_t address, void *data, size_t bytes, int needed);
bool memory_write(struct memory *memory, uint64_t address, const void *data, size_t bytes,
                  int needed);

/*
 * Copies from a host file, whatever the protection, and stops early at the file's end.
 * Returns 0, ENOMEM with `failure` set, or the host's error number.
 */
int memory_fill_from_file(struct memory *memory, uint64_t address, uint64_t bytes, int descriptor,
                          uint64_t offset);

#endif

/* The page table behind an address space, and the accesses that miss its TLBs. */
#include "guest/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LEAF_BYTES (PAGES_PER_LEAF * PAGE_BYTES)

static void tlb_fill(struct tlb *tlb, uint64_t address, uint8_t *frame)
{
    tlb->pages[tlb_index(address)] = page_floor(address);
    tlb->frames[tlb_index(address)] = frame;
}

static void forget_translation(struct memory *memory, uint64_t page)
{
    uint64_t foreign_page = page ^ PAGE_BYTES;
    memory->load_tlb.pages[tlb_index(page)] = foreign_page;
    memory->store_tlb.pages[tlb_index(page)] = foreign_page;
}

void memory_initialize(struct memory *memory, uint64_t limit_bytes)
{
    /* Zeroed entries name page 0, which is foreign to all but the first. */
    forget_translation(memory, 0);
    memory->limit_bytes = limit_bytes;
}

void memory_release(struct memory *memory)
{
    memory_discard(memory, 0, ADDRESS_SPACE_END);
    for (size_t index = 0; index < COUNT_OF(memory->leaves); index++) {
        if (memory->leaves[index]) {
            free(memory->leaves[index]);
        }
    }
    regions_release(&memory->regions);
}

/* Where the page table keeps a page's frame. The leaf must exist. */
static uint8_t **frame_slot(struct memory *memory, uint64_t address)
{
    return &memory->leaves[address / LEAF_BYTES][address / PAGE_BYTES % PAGES_PER_LEAF];
}

static bool ensure_leaf(struct memory *memory, uint64_t address)
{
    uint8_t ***leaf = &memory->leaves[address / LEAF_BYTES];
    if (!*leaf) {
        *leaf = calloc(PAGES_PER_LEAF, sizeof **leaf);
    }
    return *leaf != NULL;
}

/* Advances `page` to the next one before `end` that has a frame. False if there is none. */
static bool find_committed(struct memory *memory, uint64_t *page, uint64_t end)
{
    while (*page < end) {
        if (!memory->leaves[*page / LEAF_BYTES]) {
            *page += LEAF_BYTES - *page % LEAF_BYTES;
        } else if (!*frame_slot(memory, *page)) {
            *page += PAGE_BYTES;
        } else {
            return true;
        }
    }
    return false;
}

static uint8_t *fail(struct memory *memory, uint64_t address, enum memory_failure failure)
{
    memory->failure = failure;
    memory->failed_address = address;
    return NULL;
}

static void note_change(struct memory *memory, uint64_t start, uint64_t bytes)
{
    memory->code_changed |= regions_touch(&memory->regions, start, start + bytes, MAY_EXECUTE);
}

void memory_discard(struct memory *memory, uint64_t start, uint64_t bytes)
{
    note_change(memory, start, bytes);
    for (uint64_t page = start; find_committed(memory, &page, start + bytes); page += PAGE_BYTES) {
        uint8_t **slot = frame_slot(memory, page);
        free(*slot);
        *slot = NULL;
        memory->committed_bytes -= PAGE_BYTES;
        forget_translation(memory, page);
    }
}

bool memory_protect(struct memory *memory, uint64_t start, uint64_t bytes, int protection)
{
    /* RISC-V has no write-only pages. */
    if (protection & MAY_WRITE) {
        protection |= MAY_READ;
    }

    note_change(memory, start, bytes);
    for (uint64_t page = start; find_committed(memory, &page, start + bytes); page += PAGE_BYTES) {
        forget_translation(memory, page);
    }

    bool is_assigned = regions_assign(&memory->regions, start, start + bytes, protection);
    if (memory->regions.is_starved) {
        fail(memory, start, MEMORY_HOST_EXHAUSTED);
    }
    return is_assigned;
}

bool memory_map(struct memory *memory, uint64_t start, uint64_t bytes, int protection)
{
    if (!memory_protect(memory, start, bytes, protection)) {
        return false;
    }
    memory_discard(memory, start, bytes);
    return true;
}

bool memory_move(struct memory *memory, uint64_t from, uint64_t to, uint64_t bytes)
{
    for (uint64_t page = from; find_committed(memory, &page, from + bytes); page += PAGE_BYTES) {
        if (!ensure_leaf(memory, to + (page - from))) {
            fail(memory, to, MEMORY_HOST_EXHAUSTED);
            return false;
        }
    }

    note_change(memory, from, bytes);
    for (uint64_t page = from; find_committed(memory, &page, from + bytes); page += PAGE_BYTES) {
        *frame_slot(memory, to + (page - from)) = *frame_slot(memory, page);
        *frame_slot(memory, page) = NULL;
        forget_translation(memory, page);
    }
    return true;
}

static uint8_t *commit(struct memory *memory, uint64_t address)
{
    if (!ensure_leaf(memory, address)) {
        return fail(memory, address, MEMORY_HOST_EXHAUSTED);
    }

    uint8_t **slot = frame_slot(memory, address);
    if (*slot) {
        return *slot;
    }
    if (memory->committed_bytes + PAGE_BYTES > memory->limit_bytes) {
        return fail(memory, address, MEMORY_OVER_LIMIT);
    }

    *slot = calloc(1, PAGE_BYTES);
    if (!*slot) {
        return fail(memory, address, MEMORY_HOST_EXHAUSTED);
    }
    memory->committed_bytes += PAGE_BYTES;
    return *slot;
}

uint8_t *memory_translate(struct memory *memory, uint64_t address, int needed)
{
    const struct region *region = regions_find(&memory->regions, address);
    if (!region || (region->protection & needed) != needed) {
        return fail(memory, address, region ? MEMORY_FORBIDDEN : MEMORY_UNMAPPED);
    }

    uint8_t *frame = commit(memory, address);
    if (!frame) {
        return NULL;
    }
    if (needed & MAY_READ) {
        tlb_fill(&memory->load_tlb, address, frame);
    }
    if (needed & MAY_WRITE) {
        tlb_fill(&memory->store_tlb, address, frame);
    }
    return frame + address % PAGE_BYTES;
}

bool memory_read(struct memory *memory, uint64_t address, void *data, size_t bytes, int needed)
{
    for (size_t done = 0, piece; done < bytes; done += piece) {
        const uint8_t *host = memory_translate(memory, address + done, needed);
        if (!host) {
            return false;
        }
        piece = bytes_in_page(address + done, bytes - done);
        memcpy((uint8_t *)data + done, host, piece);
    }
    return true;
}

bool memory_write(struct memory *memory, uint64_t address, const void *data, size_t bytes,
                  int needed)
{
    for (size_t done = 0, piece; done < bytes; done += piece) {
        uint8_t *host = memory_translate(memory, address + done, needed);
        if (!host) {
            return false;
        }
        piece = bytes_in_page(address + done, bytes - done);
        memcpy(host, (const uint8_t *)data + done, piece);
    }
    return true;
}

int memory_fill_from_file(struct memory *memory, uint64_t address, uint64_t bytes, int descriptor,
                          uint64_t offset)
{
    uint8_t buffer[PAGE_BYTES];
    for (uint64_t done = 0; done < bytes;) {
        size_t wanted = bytes_in_page(address + done, bytes - done);
        ssize_t got = TEMP_FAILURE_RETRY(pread(descriptor, buffer, wanted, (off_t)(offset + done)));
        if (got <= 0) {
            return got < 0 ? errno : 0;
        }
        if (!memory_write(memory, address + done, buffer, got, MAY_NOT_ACCESS)) {
            return ENOMEM;
        }
        done += got;
    }
    return 0;
}

/* The calls that shape the address space. A file's mapping is a copy, taken when it is made. */
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>

#include "guest/linux/calls.h"

enum {
    MAPPING_SHARED = 0x1,
    MAPPING_PRIVATE = 0x2,
    MAPPING_FIXED = 0x10,
    MAPPING_ANONYMOUS = 0x20,
    MAPPING_NO_RESERVE = 0x4000,
    MAPPING_FIXED_NO_REPLACE = 0x100000,
    REMAP_MAY_MOVE = 0x1,
    REMAP_FIXED = 0x2,
    ADVICE_DO_NOT_NEED = 4,
    PROTECT_DOWNWARDS = 0x1000000,
};

/* Rounded up to pages; a size that cannot fit stays too large instead of wrapping to zero. */
static uint64_t whole_pages(uint64_t bytes)
{
    return page_ceiling(min_u64(bytes, ADDRESS_SPACE_END));
}

static bool is_page_range(uint64_t start, uint64_t bytes)
{
    return start % PAGE_BYTES == 0 && fits_address_space(start, bytes);
}

static bool is_free(const struct memory *memory, uint64_t start, uint64_t bytes)
{
    return fits_address_space(start, bytes) &&
           !regions_touch(&memory->regions, start, start + bytes, MAY_NOT_ACCESS);
}

/* Like Linux's heuristic overcommit, this refuses only a request that could never be met. */
static bool is_affordable(struct guest *guest, uint64_t bytes)
{
    uint64_t limit = guest->hart.memory.limit_bytes;
    if (bytes > limit) {
        process_warn(guest,
                     "the program asked for more than its memory limit of %" PRIu64
                     " bytes; the request fails with ENOMEM",
                     limit);
    }
    return bytes <= limit;
}

/* The hinted address if it is free, else the first that is; or -ENOMEM. */
static int64_t choose_address(const struct memory *memory, uint64_t hint, uint64_t bytes)
{
    uint64_t start = page_floor(hint);
    if (!is_free(memory, start, bytes)) {
        start = regions_find_gap(&memory->regions, FIRST_MAPPING, bytes);
    }
    return fits_address_space(start, bytes) ? (int64_t)start : -ENOMEM;
}

static bool move_break(struct guest *guest, uint64_t old_end, uint64_t new_end)
{
    struct memory *memory = &guest->hart.memory;
    if (new_end <= old_end) {
        return new_end == old_end || memory_map(memory, new_end, old_end - new_end, UNMAPPED);
    }

    uint64_t growth = new_end - old_end;
    return is_free(memory, old_end, growth) && is_affordable(guest, growth) &&
           memory_map(memory, old_end, growth, MAY_READ | MAY_WRITE);
}

/* It fails by returning the old break. */
LINUX_CALL(brk)
{
    uint64_t wanted = argument[0];
    if (wanted >= guest->break_start && wanted <= ADDRESS_SPACE_END &&
        move_break(guest, page_ceiling(guest->break_end), page_ceiling(wanted))) {
        guest->break_end = wanted;
    }
    return (int64_t)guest->break_end;
}

/* Our copy of the file would take the writes, and lose them. */
static int64_t refuse_shared_writing(struct guest *guest, int64_t error)
{
    process_warn(guest, "writing to a file through a shared mapping is not simulated");
    return error;
}

static int64_t check_mappable(struct guest *guest, int host, uint64_t flags, int protection)
{
    struct stat status;
    int mode = fcntl(host, F_GETFL);
    if (mode < 0 || fstat(host, &status) != 0) {
        return -errno;
    }
    if ((mode & O_ACCMODE) == O_WRONLY) {
        return -EACCES;
    }
    if (flags & MAPPING_SHARED && (mode & O_ACCMODE) == O_RDWR && protection & MAY_WRITE) {
        return refuse_shared_writing(guest, -ENODEV);
    }
    if (flags & MAPPING_SHARED && protection & MAY_WRITE) {
        return -EACCES;
    }
    return S_ISREG(status.st_mode) ? 0 : -ENODEV;
}

static int64_t place_mapping(const struct memory *memory, uint64_t start, uint64_t bytes,
                             uint64_t flags)
{
    if (!(flags & (MAPPING_FIXED | MAPPING_FIXED_NO_REPLACE))) {
        return choose_address(memory, start, bytes);
    }
    if (!is_page_range(start, bytes)) {
        return start % PAGE_BYTES != 0 ? -EINVAL : start == 0 ? -EPERM : -ENOMEM;
    }
    bool is_taken = flags & MAPPING_FIXED_NO_REPLACE && !is_free(memory, start, bytes);
    return is_taken ? -EEXIST : (int64_t)start;
}

static int64_t fill_mapping(struct guest *guest, uint64_t start, uint64_t bytes, int host,
                            uint64_t offset)
{
    struct memory *memory = &guest->hart.memory;
    int number = memory_fill_from_file(memory, start, bytes, host, offset);
    if (number == 0) {
        return (int64_t)start;
    }

    if (number == ENOMEM) {
        process_stop_out_of_memory(guest);
    }
    return memory_map(memory, start, bytes, UNMAPPED) ? -number : -ENOMEM;
}

static bool is_zero_device(const struct descriptor *file)
{
    return file && file->mount && strcmp(file->mount->guest, "/dev/zero") == 0;
}

static void note_code(struct guest *guest, const struct descriptor *file, uint64_t offset,
                      uint64_t start)
{
    char path[PATH_MAX];
    if (path_of_descriptor(file, path) == 0 &&
        !modules_note_mapping(&guest->modules, path, file->host, offset, start)) {
        guest->hart.memory.failure = MEMORY_HOST_EXHAUSTED;
    }
}

LINUX_CALL(mmap)
{
    struct memory *memory = &guest->hart.memory;
    uint64_t bytes = whole_pages(argument[1]);
    int protection = (int)(argument[2] & ANY_ACCESS);
    uint64_t flags = argument[3];
    const struct descriptor *file = descriptor_find(&guest->descriptors, argument[4]);
    bool is_from_file = !(flags & MAPPING_ANONYMOUS) && !is_zero_device(file);
    uint64_t offset = argument[5];
    if (bytes == 0 || offset % PAGE_BYTES != 0 || !(flags & (MAPPING_SHARED | MAPPING_PRIVATE))) {
        return -EINVAL;
    }
    if (is_from_file && !file) {
        return -EBADF;
    }

    int64_t error = is_from_file ? check_mappable(guest, file->host, flags, protection) : 0;
    int64_t start = error ? error : place_mapping(memory, argument[0], bytes, flags);
    if (start < 0) {
        return start;
    }

    protection |= (is_from_file ? IS_FROM_FILE : 0) | (flags & MAPPING_SHARED ? IS_SHARED : 0);
    bool reserves = protection & MAY_WRITE && !(flags & MAPPING_NO_RESERVE);
    if ((reserves && !is_affordable(guest, bytes)) ||
        !memory_map(memory, start, bytes, protection)) {
        return -ENOMEM;
    }
    if (is_from_file && protection & MAY_EXECUTE) {
        note_code(guest, file, offset, start);
    }
    return is_from_file ? fill_mapping(guest, start, bytes, file->host, offset) : start;
}

LINUX_CALL(munmap)
{
    uint64_t bytes = whole_pages(argument[1]);
    if (bytes == 0 || argument[0] % PAGE_BYTES != 0 || argument[0] > ADDRESS_SPACE_END - bytes) {
        return -EINVAL;
    }
    return memory_map(&guest->hart.memory, argument[0], bytes, UNMAPPED) ? 0 : -ENOMEM;
}

static int64_t check_mapped(const struct memory *memory, uint64_t start, uint64_t bytes)
{
    if (start % PAGE_BYTES != 0) {
        return -EINVAL;
    }
    bool is_mapped = bytes == 0 || (fits_address_space(start, bytes) &&
                                    regions_cover(&memory->regions, start, start + bytes));
    return is_mapped ? 0 : -ENOMEM;
}

/* As much of a mapped range as lies in its first region. */
static struct region first_piece(const struct memory *memory, uint64_t start, uint64_t end)
{
    const struct region *region = regions_find(&memory->regions, start);
    return (struct region){start, min_u64(region->end, end), region->protection};
}

LINUX_CALL(mprotect)
{
    struct memory *memory = &guest->hart.memory;
    uint64_t start = argument[0];
    uint64_t end = start + whole_pages(argument[1]);
    int access = (int)(argument[2] & ANY_ACCESS);
    int64_t error = argument[2] & ~(uint64_t)(ANY_ACCESS | PROTECT_DOWNWARDS)
                        ? -EINVAL
                        : check_mapped(memory, start, end - start);

    /* This is how the interpreter makes the stack executable for a library that needs it. */
    if (!error && argument[2] & PROTECT_DOWNWARDS) {
        bool is_in_stack = start >= guest->stack_bottom && start < end && end <= STACK_TOP;
        start = guest->stack_bottom;
        error = is_in_stack ? check_mapped(memory, start, end - start) : -EINVAL;
    }
    if (!error && access & MAY_WRITE && start < end &&
        regions_touch(&memory->regions, start, end, IS_FROM_FILE | IS_SHARED)) {
        return refuse_shared_writing(guest, -EACCES);
    }

    while (!error && start < end) {
        struct region piece = first_piece(memory, start, end);
        int protection = (piece.protection & ~ANY_ACCESS) | access;
        error = memory_protect(memory, start, piece.end - start, protection) ? 0 : -ENOMEM;
        start = piece.end;
    }
    return error;
}

/* Only private, anonymous pages come back as zeros. */
LINUX_CALL(madvise)
{
    struct memory *memory = &guest->hart.memory;
    uint64_t start = argument[0];
    uint64_t end = start + whole_pages(argument[1]);
    int64_t error = check_mapped(memory, start, end - start);
    while (!error && (int)argument[2] == ADVICE_DO_NOT_NEED && start < end) {
        struct region piece = first_piece(memory, start, end);
        if (!(piece.protection & (IS_FROM_FILE | IS_SHARED))) {
            memory_discard(memory, start, piece.end - start);
        }
        start = piece.end;
    }
    return error;
}

LINUX_CALL(msync)
{
    return check_mapped(&guest->hart.memory, argument[0], whole_pages(argument[1]));
}

static int64_t resize_in_place(struct memory *memory, struct region old, uint64_t bytes)
{
    uint64_t end = old.start + bytes;
    if (end == old.end) {
        return (int64_t)old.start;
    }

    bool resized = end < old.end ? memory_map(memory, end, old.end - end, UNMAPPED)
                                 : is_free(memory, old.end, end - old.end) &&
                                       memory_map(memory, old.end, end - old.end, old.protection);
    return resized ? (int64_t)old.start : -ENOMEM;
}

static int64_t relocate(struct memory *memory, struct region old, uint64_t start, uint64_t bytes)
{
    uint64_t old_bytes = old.end - old.start;
    if (!is_page_range(start, bytes) || (start < old.end && old.start < start + bytes)) {
        return -EINVAL;
    }

    bool moved = memory_map(memory, start, bytes, old.protection) &&
                 memory_move(memory, old.start, start, min_u64(old_bytes, bytes)) &&
                 memory_map(memory, old.start, old_bytes, UNMAPPED);
    return moved ? (int64_t)start : -ENOMEM;
}

LINUX_CALL(mremap)
{
    struct memory *memory = &guest->hart.memory;
    uint64_t start = argument[0];
    uint64_t old_bytes = whole_pages(argument[1]);
    uint64_t bytes = whole_pages(argument[2]);
    uint64_t flags = argument[3];
    if (start % PAGE_BYTES != 0 || old_bytes == 0 || bytes == 0 || flags == REMAP_FIXED ||
        flags & ~(uint64_t)(REMAP_MAY_MOVE | REMAP_FIXED)) {
        return -EINVAL;
    }

    const struct region *region = regions_find(&memory->regions, start);
    if (!region || old_bytes > region->end - start) {
        return -EFAULT;
    }
    struct region old = {start, start + old_bytes, region->protection};
    if (bytes > old_bytes && old.protection & IS_FROM_FILE) {
        process_warn(guest, "growing a file's mapping is not simulated; mremap fails with ENOMEM");
        return -ENOMEM;
    }
    if (bytes > old_bytes && old.protection & MAY_WRITE && !is_affordable(guest, bytes)) {
        return -ENOMEM;
    }
    if (flags & REMAP_FIXED) {
        return relocate(memory, old, argument[4], bytes);
    }

    int64_t result = resize_in_place(memory, old, bytes);
    if (result >= 0 || !(flags & REMAP_MAY_MOVE)) {
        return result;
    }
    result = choose_address(memory, 0, bytes);
    return result < 0 ? result : relocate(memory, old, result, bytes);
}

LINUX_CALL(riscv_flush_icache)
{
    guest->hart.memory.code_changed = true;
    return 0;
}

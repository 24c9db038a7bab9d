/* Resource limits. Those of the stack and of descriptors take effect; the rest are remembered. */
#include <sys/resource.h>

#include "guest/linux/calls.h"

#define UNLIMITED UINT64_MAX
#define MAX_STACK_BYTES (UINT64_C(16) << 30)

_Static_assert(RLIMIT_NOFILE == 7 && RLIMIT_AS == 9,
               "the host's names must stand for Linux's generic resource numbers");

void limits_initialize(struct guest *guest)
{
    for (size_t resource = 0; resource < RESOURCE_COUNT; resource++) {
        guest->limits[resource] = (struct resource_limit){UNLIMITED, UNLIMITED};
    }
    guest->limits[RLIMIT_STACK].soft = STACK_BYTES;
    guest->limits[RLIMIT_CORE].soft = 0;
    guest->limits[RLIMIT_NOFILE] = (struct resource_limit){MAX_DESCRIPTORS, MAX_DESCRIPTORS};
}

/* Moves the guard page down. The stack never shrinks. */
static bool grow_stack(struct guest *guest, uint64_t bytes)
{
    struct memory *memory = &guest->hart.memory;
    uint64_t bottom = STACK_TOP - page_floor(min_u64(bytes, MAX_STACK_BYTES));
    uint64_t guard = bottom - PAGE_BYTES;
    if (bottom >= guest->stack_bottom) {
        return true;
    }

    bool has_grown =
        !regions_touch(&memory->regions, guard, guest->stack_bottom - PAGE_BYTES, MAY_NOT_ACCESS) &&
        memory_map(memory, guard, PAGE_BYTES, MAY_NOT_ACCESS) &&
        memory_map(memory, bottom, guest->stack_bottom - bottom, MAY_READ | MAY_WRITE);
    guest->stack_bottom = has_grown ? bottom : guest->stack_bottom;
    return has_grown;
}

static int64_t set_limit(struct guest *guest, uint32_t resource, uint64_t address)
{
    struct resource_limit wanted;
    int64_t error = copy_in(guest, &wanted, address, sizeof wanted);
    if (error || wanted.soft > wanted.hard) {
        return error ? error : -EINVAL;
    }
    if (wanted.hard > guest->limits[resource].hard) {
        return -EPERM;
    }
    if (resource == RLIMIT_STACK && !grow_stack(guest, wanted.soft)) {
        return -ENOMEM;
    }

    bool would_bite = resource == RLIMIT_CPU || resource == RLIMIT_FSIZE ||
                      resource == RLIMIT_DATA || resource == RLIMIT_AS;
    if (would_bite && wanted.soft != UNLIMITED) {
        process_warn(guest, "resource limit %u is remembered, but not enforced", resource);
    }
    guest->limits[resource] = wanted;
    return 0;
}

LINUX_CALL(prlimit64)
{
    uint32_t resource = argument[1];
    if ((uint32_t)argument[0] != 0 && (uint32_t)argument[0] != PROCESS_ID) {
        return -ESRCH;
    }
    if (resource >= RESOURCE_COUNT) {
        return -EINVAL;
    }

    struct resource_limit old = guest->limits[resource];
    int64_t error = argument[2] ? set_limit(guest, resource, argument[2]) : 0;
    return error ? error : copy_out_if_asked(guest, argument[3], &old, sizeof old);
}

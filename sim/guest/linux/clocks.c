/*
 * Time, and waiting. Every clock derives from the count of instructions, and a sleep only moves
 * the clocks on, so no run depends on the host's speed.
 */
#include <time.h>

#include "guest/linux/calls.h"

#define BOOT_SECONDS UINT64_C(1735689600) /* 2025-01-01 00:00:00 UTC */
#define LONGEST_WAIT_SECONDS (UINT64_C(1) << 33)

enum {
    FUTEX_WAIT = 0,
    FUTEX_WAKE = 1,
    FUTEX_WAIT_BITSET = 9,
    FUTEX_WAKE_BITSET = 10,
    FUTEX_OPERATION_MASK = 0x7f,
    FUTEX_CLOCK_REALTIME = 0x100,
};

/* RV64's struct timespec and struct timeval. */
struct guest_time {
    uint64_t seconds;
    uint64_t fraction;
};

static struct guest_time in_nanoseconds(uint64_t nanoseconds)
{
    return (struct guest_time){nanoseconds / NANOSECONDS_PER_SECOND,
                               nanoseconds % NANOSECONDS_PER_SECOND};
}

static struct guest_time in_microseconds(uint64_t nanoseconds)
{
    struct guest_time time = in_nanoseconds(nanoseconds);
    time.fraction /= 1000;
    return time;
}

static bool is_clock(int clock)
{
    return (clock >= CLOCK_REALTIME && clock <= CLOCK_BOOTTIME) || clock == CLOCK_TAI;
}

static uint64_t read_clock(const struct hart *hart, int clock)
{
    switch (clock) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_TAI:
        return BOOT_SECONDS * NANOSECONDS_PER_SECOND + hart_nanoseconds(hart);
    case CLOCK_PROCESS_CPUTIME_ID:
    case CLOCK_THREAD_CPUTIME_ID:
        return hart->retired;
    default:
        return hart_nanoseconds(hart);
    }
}

LINUX_CALL(clock_gettime)
{
    int clock = (int)argument[0];
    struct guest_time time = in_nanoseconds(read_clock(&guest->hart, clock));
    return is_clock(clock) ? copy_out(guest, argument[1], &time, sizeof time) : -EINVAL;
}

LINUX_CALL(clock_getres)
{
    struct guest_time resolution = in_nanoseconds(1);
    if (!is_clock((int)argument[0])) {
        return -EINVAL;
    }
    return copy_out_if_asked(guest, argument[1], &resolution, sizeof resolution);
}

LINUX_CALL(gettimeofday)
{
    const int32_t utc[2] = {0};
    struct guest_time time = in_microseconds(read_clock(&guest->hart, CLOCK_REALTIME));
    int64_t error = copy_out_if_asked(guest, argument[0], &time, sizeof time);
    return error ? error : copy_out_if_asked(guest, argument[1], utc, sizeof utc);
}

LINUX_CALL(times)
{
    const uint64_t tick_nanoseconds = NANOSECONDS_PER_SECOND / CLOCK_TICKS_PER_SECOND;
    uint64_t user_system_and_children[4] = {guest->hart.retired / tick_nanoseconds};
    int64_t error = copy_out_if_asked(guest, argument[0], user_system_and_children,
                                      sizeof user_system_and_children);
    return error ? error : (int64_t)(hart_nanoseconds(&guest->hart) / tick_nanoseconds);
}

LINUX_CALL(getrusage)
{
    struct {
        struct guest_time user;
        struct guest_time system;
        uint64_t resident_kilobytes;
        uint64_t counters[13];
    } usage = {0};

    bool is_for_children = (int)argument[0] < 0;
    if (!is_for_children) {
        usage.user = in_microseconds(guest->hart.retired);
        usage.resident_kilobytes = guest->hart.memory.committed_bytes / 1024;
    }
    return copy_out(guest, argument[1], &usage, sizeof usage);
}

/* Sleeps until a clock that now reads `now` reads the time at `address`. */
static int64_t sleep_until(struct guest *guest, uint64_t address, uint64_t now)
{
    struct guest_time time;
    int64_t error = copy_in(guest, &time, address, sizeof time);
    if (error) {
        return error;
    }
    if (time.seconds > INT64_MAX || time.fraction >= NANOSECONDS_PER_SECOND) {
        return -EINVAL;
    }

    uint64_t then =
        min_u64(time.seconds, LONGEST_WAIT_SECONDS) * NANOSECONDS_PER_SECOND + time.fraction;
    guest->hart.idle_nanoseconds += max_u64(then, now) - now;
    return 0;
}

LINUX_CALL(nanosleep)
{
    return sleep_until(guest, argument[0], 0);
}

LINUX_CALL(clock_nanosleep)
{
    int clock = (int)argument[0];
    uint64_t now = argument[1] & TIMER_ABSTIME ? read_clock(&guest->hart, clock) : 0;
    return is_clock(clock) ? sleep_until(guest, argument[2], now) : -EINVAL;
}

/* With one thread, only the timeout can end a wait. */
static int64_t wait_on_futex(struct guest *guest, const uint64_t *argument, uint64_t now)
{
    uint32_t value;
    int64_t error = copy_in(guest, &value, argument[0], sizeof value);
    if (error) {
        return error;
    }
    if (value != (uint32_t)argument[2]) {
        return -EAGAIN;
    }
    if (!argument[3]) {
        process_stop(guest, GUEST_REFUSED, 0, "deadlock: the only thread waits on a futex");
        return -EDEADLK;
    }

    error = sleep_until(guest, argument[3], now);
    return error ? error : -ETIMEDOUT;
}

LINUX_CALL(futex)
{
    int clock = argument[1] & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    int operation = (int)(argument[1] & FUTEX_OPERATION_MASK);
    switch (operation) {
    case FUTEX_WAIT:
        return wait_on_futex(guest, argument, 0);
    case FUTEX_WAIT_BITSET:
        return wait_on_futex(guest, argument, read_clock(&guest->hart, clock));
    case FUTEX_WAKE:
    case FUTEX_WAKE_BITSET:
        return 0;
    default:
        process_warn(guest, "futex operation %d is not simulated; it fails with ENOSYS", operation);
        return -ENOSYS;
    }
}

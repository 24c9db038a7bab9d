/* What the simulated machine promises, and where it stops. The argument picks a scenario. */
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/time.h>
#include <sys/times.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "check.h"

static long nanoseconds(clockid_t clock)
{
    struct timespec time;
    CHECK(clock_gettime(clock, &time) == 0);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

static void check_time(void)
{
    const long hour = 3600 * 1000000000L;
    const long new_year_2025 = 1735689600;
    CHECK(time(NULL) == new_year_2025);

    long start = nanoseconds(CLOCK_MONOTONIC);
    CHECK(sleep(3600) == 0);
    long slept = nanoseconds(CLOCK_MONOTONIC) - start;
    CHECK(slept > hour && slept < hour + 1000 && nanoseconds(CLOCK_PROCESS_CPUTIME_ID) < 1000000);

    sem_t semaphore;
    struct timeval now;
    CHECK(sem_init(&semaphore, 0, 0) == 0);
    CHECK_FAILS(sem_timedwait(&semaphore, &(struct timespec){new_year_2025 + 7200, 0}), ETIMEDOUT);
    CHECK(gettimeofday(&now, NULL) == 0 && now.tv_sec == new_year_2025 + 7200 && now.tv_usec < 9);
}

/* The C library reaches these by other calls, or not at all. */
static void check_older_clocks(void)
{
    struct timespec resolution;
    CHECK(clock_getres(CLOCK_MONOTONIC, &resolution) == 0 && resolution.tv_nsec == 1);
    CHECK_FAILS(clock_getres(99, &resolution), EINVAL);

    struct tms spent;
    clock_t start = times(&spent);
    struct timeval before, after;
    CHECK(syscall(SYS_gettimeofday, &before, NULL) == 0);
    CHECK(syscall(SYS_nanosleep, &(struct timespec){2, 0}, NULL) == 0);
    CHECK(syscall(SYS_gettimeofday, &after, NULL) == 0 && after.tv_sec == before.tv_sec + 2);
    CHECK(times(&spent) - start == 2 * sysconf(_SC_CLK_TCK) && spent.tms_utime == 0);

    struct rusage usage;
    CHECK(getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss > 0);
    CHECK(usage.ru_utime.tv_sec == 0 && usage.ru_utime.tv_usec > 0);
    CHECK(getrusage(RUSAGE_CHILDREN, &usage) == 0 && usage.ru_utime.tv_usec == 0);
}

static void describe(void)
{
    check_time();
    check_older_clocks();

    struct utsname name;
    struct sysinfo memory;
    struct rlimit stack;
    CHECK(uname(&name) == 0 && strcmp(name.machine, "riscv64") == 0);
    CHECK(sysinfo(&memory) == 0 && memory.totalram * memory.mem_unit == 1 << 28);
    CHECK(getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur == 8 << 20);
    CHECK(sysconf(_SC_NPROCESSORS_ONLN) == 1 && getauxval(AT_HWCAP) == 0x112d);
    CHECK_FAILS(access("/proc/self/maps", R_OK), ENOENT);

    unsigned long random[3];
    int device = open("/dev/urandom", O_RDONLY);
    CHECK(device >= 0 && read(device, &random[0], 8) == 8);
    CHECK(getrandom(&random[1], 16, 0) == 16 && random[0] != random[1] && random[1] != random[2]);
    printf("%lx %lx %lx %ld\n", random[0], random[1], *(unsigned long *)getauxval(AT_RANDOM),
           nanoseconds(CLOCK_REALTIME));
}

static void call_unknown(void)
{
    for (int repeat = 0; repeat < 3; repeat++) {
        CHECK_FAILS(syscall(9999), ENOSYS);
    }
}

static void *idle(void *argument)
{
    return argument;
}

static void start_thread(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, idle, NULL);
}

static void wait_forever(void)
{
    sem_t semaphore;
    sem_init(&semaphore, 0, 0);
    sem_wait(&semaphore);
}

static void use_all_memory(void)
{
    static void **volatile list;
    list = malloc((size_t)1 << 30);
    CHECK(!list);
    for (void **node = malloc(1000); node; node = malloc(1000)) {
        *node = list;
        list = node;
    }
}

int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {{"describe", describe},
                     {"unknown", call_unknown},
                     {"thread", start_thread},
                     {"deadlock", wait_forever},
                     {"greedy", use_all_memory}};

    for (size_t index = 0; index < sizeof scenarios / sizeof *scenarios; index++) {
        if (strcmp(arguments[count - 1], scenarios[index].name) == 0) {
            scenarios[index].run();
            return EXIT_SUCCESS;
        }
    }
    return EXIT_FAILURE;
}

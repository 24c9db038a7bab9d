/* The child leaves its verdict in a shared page, so any other way of ending counts as a crash. */
#include "ir/trial.h"

#include "common/message.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* docs/limits.md states these, and bindings/python/caif/_screen.py has the same. */
enum {
    MIB = 1 << 20,
    BASE_SECONDS = 10,
    SECONDS_PER_MIB = 2,
    BASE_MEMORY_BYTES = 512 * MIB,
    MEMORY_PER_INPUT_BYTE = 200,
    STACK_MARGIN = 2, /* So that what fits the trial also fits the stages after it. */
};

struct verdict {
    bool has_passed;
    char reason[512];
};

static struct verdict *verdict;

void trial_fail(const char *reason)
{
    snprintf(verdict->reason, sizeof verdict->reason, "%.*s", (int)strcspn(reason, "\n"), reason);
    _exit(EXIT_FAILURE);
}

static void lower_limit(int resource, rlim_t most)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && most < limit.rlim_cur) {
        limit.rlim_cur = most;
        setrlimit(resource, &limit);
    }
}

/* Zero if it is unknown. */
static rlim_t mapped_bytes(void)
{
    char pages[32] = "";
    FILE *stream = fopen("/proc/self/statm", "re");
    if (stream) {
        (void)!fgets(pages, sizeof pages, stream);
        fclose(stream);
    }
    return strtoull(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
}

static void set_limits(size_t input_bytes)
{
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, BASE_SECONDS + SECONDS_PER_MIB * (input_bytes / MIB));

    rlim_t mapped = mapped_bytes();
    if (mapped > 0) {
        lower_limit(RLIMIT_AS, mapped + BASE_MEMORY_BYTES + MEMORY_PER_INPUT_BYTE * input_bytes);
    }

    struct rlimit stack;
    bool is_bounded = getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur != RLIM_INFINITY;
    if (is_bounded) {
        lower_limit(RLIMIT_STACK, stack.rlim_cur / STACK_MARGIN);
    }
}

static void exit_at_once(void)
{
    _exit(EXIT_FAILURE);
}

/* The parent's handlers would delete the parent's files. */
static void detach(void)
{
    for (int number = 1; number < NSIG; number++) {
        signal(number, SIG_DFL);
    }
    if (atexit(exit_at_once) != 0) {
        trial_fail("out of memory");
    }

    int null_device = open("/dev/null", O_WRONLY);
    dup2(null_device, STDOUT_FILENO);
    dup2(null_device, STDERR_FILENO);
}

static bool judge(const char *name, int status)
{
    if (verdict->has_passed) {
        return true;
    }
    if (*verdict->reason) {
        return message_error("%s: %s", name, verdict->reason);
    }
    bool is_slow = WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU;
    return message_error("%s: the input is damaged or nests too deeply: LLVM's reader %s", name,
                         is_slow ? "ran out of time" : "crashed or ran out of memory");
}

static bool run_child(trial_work *work, const struct trial_input *input)
{
    pid_t child = fork();
    if (child < 0) {
        return message_error("cannot check '%s': %s", input->name, strerror(errno));
    }
    if (child == 0) {
        detach();
        set_limits(input->size_bytes);
        work(input);
        verdict->has_passed = true;
        _exit(EXIT_SUCCESS);
    }

    /* If SIGCHLD is ignored, this fails only once the child has ended. */
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    return judge(input->name, status);
}

bool trial_run(trial_work *work, const struct trial_input *input)
{
    verdict =
        mmap(NULL, sizeof *verdict, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (verdict == MAP_FAILED) {
        return message_error("out of memory");
    }
    bool has_passed = run_child(work, input);
    munmap(verdict, sizeof *verdict);
    return has_passed;
}

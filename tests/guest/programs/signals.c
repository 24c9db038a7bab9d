/* Signals that a program sends itself or earns. It ends in abort. */
#include <fenv.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"

static volatile sig_atomic_t arrivals;
static volatile uintptr_t fault_address;
static volatile uintptr_t handler_stack;
static char *volatile page;

static void count_arrival(int number, siginfo_t *information, void *context)
{
    arrivals += information->si_signo == number && information->si_pid == getpid() &&
                !sigismember(&((ucontext_t *)context)->uc_sigmask, number);
    fesetround(FE_UPWARD);
}

static void unprotect(int number, siginfo_t *information, void *context)
{
    arrivals += number == SIGSEGV && information->si_code == SEGV_ACCERR;
    fault_address = (uintptr_t)information->si_addr;
    handler_stack = (uintptr_t)context;
    mprotect(page, 1, PROT_READ | PROT_WRITE);
}

static void handle(int number, void (*handler)(int, siginfo_t *, void *), unsigned flags)
{
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = (int)(SA_SIGINFO | flags)};
    CHECK(sigaction(number, &action, NULL) == 0);
}

static void check_blocking(void)
{
    handle(SIGUSR1, count_arrival, 0);
    CHECK(raise(SIGUSR1) == 0 && arrivals == 1 && fegetround() == FE_TONEAREST);

    sigset_t set;
    sigset_t pending;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    CHECK(sigprocmask(SIG_BLOCK, &set, NULL) == 0 && raise(SIGUSR1) == 0 && arrivals == 1);
    CHECK(sigpending(&pending) == 0 && sigismember(&pending, SIGUSR1));
    CHECK(sigprocmask(SIG_UNBLOCK, &set, NULL) == 0 && arrivals == 2);

    CHECK(signal(SIGTERM, SIG_IGN) == SIG_DFL && raise(SIGTERM) == 0 && raise(SIGCHLD) == 0);
    CHECK(signal(SIGKILL, SIG_IGN) == SIG_ERR);
}

static void check_fault_recovery(void)
{
    static char stack[1 << 16];
    CHECK(sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL) == 0);
    handle(SIGSEGV, unprotect, SA_ONSTACK | SA_RESETHAND);

    page = mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    volatile char *byte = page + 5;
    *byte = 7;
    CHECK(*byte == 7 && arrivals == 3 && fault_address == (uintptr_t)byte);
    CHECK(handler_stack - (uintptr_t)stack < sizeof stack);
    CHECK(signal(SIGSEGV, SIG_DFL) == SIG_DFL);
}

static void check_broken_pipe(void)
{
    int ends[2];
    CHECK(signal(SIGPIPE, SIG_IGN) != SIG_ERR && pipe(ends) == 0 && close(ends[0]) == 0);
    CHECK_FAILS(write(ends[1], "x", 1), EPIPE);
}

int main(void)
{
    check_blocking();
    check_fault_recovery();
    check_broken_pipe();
    puts("aborting");
    fflush(stdout);
    abort();
}

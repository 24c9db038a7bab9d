// Enters and leaves `target` in the way that the argument names, three times over.
//
// A test counts the byte stores that it sees: from t5 inside a visit, and from t6 outside.
#include <csetjmp>
#include <csignal>
#include <cstring>

#include <fusesim/marker.h>

#define SEPARATE extern "C" __attribute__((noipa))
#define INSIDE() asm volatile("sb t5, %0" : "=m"(sink) : : "memory")
#define OUTSIDE() asm volatile("sb t6, %0" : "=m"(sink) : : "memory")

static char sink;
static std::jmp_buf landing;
static void (*body)();
static int depth;

SEPARATE void target()
{
    INSIDE();
    body();
    INSIDE();
}

SEPARATE void jump_to_target()
{
    OUTSIDE();
    target();
}

SEPARATE void leaf()
{
    INSIDE();
}

SEPARATE void recurse()
{
    if (++depth % 4 != 0) {
        target();
    }
}

SEPARATE void jump_back()
{
    std::longjmp(landing, 1);
}

SEPARATE void throw_up()
{
    throw 1;
}

SEPARATE void jump_within()
{
    if (setjmp(landing) == 0) {
        jump_back();
    }
    INSIDE();
}

SEPARATE void catch_within()
{
    try {
        throw_up();
    } catch (int) {
        INSIDE();
    }
}

SEPARATE void take_signal()
{
    std::signal(SIGUSR1, [](int) { INSIDE(); });
    std::raise(SIGUSR1);
}

SEPARATE void call_target()
{
    target();
    OUTSIDE();
}

SEPARATE void tail_call_target()
{
    jump_to_target();
    OUTSIDE();
}

SEPARATE void await_jump()
{
    if (setjmp(landing) == 0) {
        target();
    }
}

// Nothing touches the stack between the landing and the next call.
SEPARATE void call_after_jump()
{
    if (setjmp(landing) != 0) {
        body = leaf;
    }
    target();
    OUTSIDE();
    body = jump_back;
}

SEPARATE void await_throw()
{
    try {
        target();
    } catch (int) {
        OUTSIDE();
    }
}

SEPARATE void mark()
{
    FUSESIM_REGION_END();
    OUTSIDE();
    FUSESIM_REGION_BEGIN();
    INSIDE();
    FUSESIM_REGION_BEGIN();
    FUSESIM_REGION_END();
    INSIDE();
    FUSESIM_REGION_END();
}

static const struct {
    const char *name;
    void (*caller)();
    void (*body)();
} ways[] = {
    {"call", call_target, leaf},
    {"tail-call", tail_call_target, leaf},
    {"recursion", call_target, recurse},
    {"jump-within", tail_call_target, jump_within},
    {"catch-within", tail_call_target, catch_within},
    {"signal", call_target, take_signal},
    {"jump-out", await_jump, jump_back},
    {"jump-out-and-call", call_after_jump, jump_back},
    {"throw-out", await_throw, throw_up},
    {"markers", mark, nullptr},
};

int main(int, char **arguments)
{
    for (const auto &way : ways) {
        body = way.body;
        for (int round = 0; round < 3 && std::strcmp(way.name, arguments[1]) == 0; round++) {
            way.caller();
            OUTSIDE();
        }
    }
}

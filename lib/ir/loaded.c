#include "ir/loaded.h"

#include <dlfcn.h>
#include <llvm-c/Core.h>
#include <llvm/Config/llvm-config.h>
#include <stddef.h>

/* LLVM 16 is the first to have it. */
#pragma weak LLVMGetVersion

typedef void version_getter(unsigned *major, unsigned *minor, unsigned *patch);

/* Zero if there is no such function. */
static unsigned major_from(version_getter *get_version)
{
    unsigned major = 0;
    if (get_version) {
        get_version(&major, NULL, NULL);
    }
    return major;
}

/*
 * Shared LLVMs version their symbols, so our own calls reach ours even in a program that was linked
 * with another. The lookup by name finds the program's, which made the modules that we are given.
 */
static unsigned loaded_major(void)
{
    unsigned ours = major_from(LLVMGetVersion);
    version_getter *first = (version_getter *)dlsym(RTLD_DEFAULT, "LLVMGetVersion");
    if (!first) {
        (void)dlerror();
    }
    return first && ours == LLVM_VERSION_MAJOR ? major_from(first) : ours;
}

bool version_matches(void)
{
    return loaded_major() == LLVM_VERSION_MAJOR;
}

/* A status has no handle to keep a message on, so there is a constant for each version. */
#define QUOTE(number) #number
#define SENTENCE(built, loaded) \
    "libcaif was built for LLVM " QUOTE(built) ", but this program has " loaded
#define ONE(number) [number] = SENTENCE(LLVM_VERSION_MAJOR, "LLVM " #number)
#define FIVE(tens, a, b, c, d, e) \
    ONE(tens##a), ONE(tens##b), ONE(tens##c), ONE(tens##d), ONE(tens##e)
#define TEN(tens) FIVE(tens, 0, 1, 2, 3, 4), FIVE(tens, 5, 6, 7, 8, 9)

const char *version_mismatch_text(void)
{
    static const char *const sentences[] = {
        [0] = SENTENCE(LLVM_VERSION_MAJOR, "no LLVM, or one older than 16"),
        TEN(1),
        TEN(2),
        TEN(3),
        TEN(4),
    };

    unsigned major = loaded_major();
    bool is_listed = major < sizeof sentences / sizeof sentences[0];
    return is_listed && major != LLVM_VERSION_MAJOR ? sentences[major] : NULL;
}

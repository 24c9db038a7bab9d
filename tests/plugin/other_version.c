/* Ahead of LLVM in a program's libraries, this makes it pass for LLVM 18. */
#include <llvm-c/Core.h>

__attribute__((visibility("default"))) void LLVMGetVersion(unsigned *major, unsigned *minor,
                                                           unsigned *patch)
{
    *major = 18;
    if (minor) {
        *minor = 1;
    }
    if (patch) {
        *patch = 0;
    }
}

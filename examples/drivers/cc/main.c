/* The driver as a program of its own, for builds in which it cannot live inside clang. */
#include "cc/driver.h"

int main(int count, char **arguments)
{
    (void)count;
    return driver_run(&(struct driver){.name = COMMAND_NAME, .clang = CLANG_PATH}, arguments + 1);
}

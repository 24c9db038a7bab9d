/* The driver as a program of its own, for where it cannot live inside clang; see launch.h. */
#include "cc/driver.h"
#include "common/message.h"

#include <stdlib.h>

int main(int count, char **arguments)
{
    if (!driver_is_launched(count, arguments)) {
        message_error("this is a part of caif-cc and caif-c++; run one of those");
        return EXIT_FAILURE;
    }
    return driver_run(arguments, NULL);
}

/* The handle for options, which oracle.c and hints.c fill too: options.c does without LLVM. */
#ifndef API_OPTIONS_H
#define API_OPTIONS_H

#include "options/settings.h"

struct caif_options {
    struct settings settings;
    struct diagnostic error;
};

/* The settings inside a caller's options; the defaults for NULL. */
struct settings settings_of(const caif_options *options);

#endif

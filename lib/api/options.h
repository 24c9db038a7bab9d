/* The handle for options, which oracle.c needs too, since options.c must do without LLVM. */
#ifndef API_OPTIONS_H
#define API_OPTIONS_H

#include "options/settings.h"

struct caif_options {
    struct settings settings;
    struct diagnostic error;
};

#endif

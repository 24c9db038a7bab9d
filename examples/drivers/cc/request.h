/* What the command line asks for: our own options, and the rest as a command for clang. */
#ifndef CC_REQUEST_H
#define CC_REQUEST_H

#include "cc/command.h"
#include "ir/pipeline.h"

struct request {
    struct command words; /* As given, with response files expanded. */
    struct command clang; /* Clang, our defaults, and the words that are not ours. */
    struct pipeline pipeline;

    bool plain;           /* -fcaif=off */
    bool skips_scheduler; /* -fcaif-no-schedule */
    bool dry_run;         /* -### */
    bool verbose;         /* -v */
    bool help;
    bool version;
};

/* Fills a zeroed request from `arguments`, which end in NULL. False, with a message, if bad. */
bool request_parse(struct request *request, const char *clang, char **arguments);

void request_destroy(struct request *request);

#endif

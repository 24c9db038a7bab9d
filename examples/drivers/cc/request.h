/* What the command line asks for: our own options, and the rest as a command for clang. */
#ifndef CC_REQUEST_H
#define CC_REQUEST_H

#include "cc/exact.h"
#include "ir/pipeline.h"
#include "jobs/command.h"

struct request {
    struct command words; /* As given, with response files expanded. */
    struct command clang; /* Clang, our defaults, and the words that are not ours. */
    struct pipeline pipeline;
    struct exact_build exact;

    bool plain;           /* -fcaif=off */
    bool skips_scheduler; /* -fcaif-no-schedule */
    bool dry_run;         /* -### */
    bool verbose;         /* -v */
    bool help;
    bool version;
};

/* Fills a zeroed request from `arguments`, which end in NULL. False, with a message, if bad. */
bool request_parse(struct request *request, const char *clang, char **arguments);

/* False, with a message, if writing `path` would replace a report or an input of ours. */
bool request_admits_result(const struct request *request, const char *path);

/* Fixes the options and opens the files of reports, unless that has been done. */
bool request_start(struct request *request);

/* Puts the reports in place. */
bool request_commit(struct request *request);

void request_destroy(struct request *request);

#endif

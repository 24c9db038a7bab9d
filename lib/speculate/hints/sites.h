/* The content of training files: two-way branches, their words, and how they went. */
#ifndef SPECULATE_HINTS_SITES_H
#define SPECULATE_HINTS_SITES_H

#include <caif/status.h>

#include "speculate/hints/bag.h"
#include "support/diagnostic.h"
#include "support/vector.h"

/* Who, other than a model, may have an opinion on a site. */
enum adviser {
    ADVISER_LLVM,
    ADVISER_HEURISTIC,
    ADVISER_EXPECT,
    ADVISER_COUNT,
};

struct site {
    const char *program;
    const char *file;
    const char *function;
    uint64_t block;
    struct bag bag;
    double opinions[ADVISER_COUNT]; /* The chance of "yes", or NO_OPINION. */
    uint64_t yes_runs;
    uint64_t no_runs;
};

/*
 * Only the sites that ran, each once, sorted with the program first. So nothing that is computed
 * from them depends on the order of the files. Zeroed, it is empty.
 */
struct sites {
    VECTOR(struct site) all;
    struct arena arena;
};

/* Adds a training file's sites, or none if it fails. The text needs no terminator. */
caif_status sites_read(struct sites *sites, const char *name, const char *text, size_t size_bytes,
                       struct diagnostic *error);

/* The index past the last site of the program that site `first` belongs to. */
size_t sites_program_end(const struct sites *sites, size_t first);

static inline double site_runs(const struct site *site)
{
    return (double)site->yes_runs + (double)site->no_runs;
}

static inline double site_yes_share(const struct site *site)
{
    return (double)site->yes_runs / site_runs(site);
}

/* One if it mostly went the "yes" way, zero if mostly not, and a half for a tie. */
static inline double site_leaning(const struct site *site)
{
    return site->yes_runs == site->no_runs ? 0.5 : site->yes_runs > site->no_runs;
}

#endif

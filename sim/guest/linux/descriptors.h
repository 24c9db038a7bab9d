/* A guest's file descriptors. Each stands for one of the host's; their numbers are unrelated. */
#ifndef GUEST_LINUX_DESCRIPTORS_H
#define GUEST_LINUX_DESCRIPTORS_H

#include "support/common.h"

enum {
    MAX_DESCRIPTORS = 1024
};

struct mount;

struct descriptor {
    const struct mount *mount; /* Where it was opened; NULL for a standard stream or a pipe. */
    int host;
    bool is_open;
    bool is_borrowed;    /* The caller's stream, which we never close. */
    bool is_writable;    /* It lies where the guest may change files, however it was opened. */
    bool is_random;      /* Reads come from the guest's generator. */
    bool closes_on_exec; /* Only remembered: there is no exec. */
};

struct descriptors {
    struct descriptor items[MAX_DESCRIPTORS];
};

/* `descriptors` must be zeroed. A negative stream starts closed. */
void descriptors_initialize(struct descriptors *descriptors, const int streams[3]);
void descriptors_release(struct descriptors *descriptors);

/* Does nothing if it is not open. Returns 0 or -errno. */
int64_t descriptor_close(struct descriptor *descriptor);

/* NULL if it is not open. As in the kernel, only the low 32 bits of a number count. */
struct descriptor *descriptor_find(struct descriptors *descriptors, uint32_t number);

/* The host's descriptor; or -1, which makes any host call fail with EBADF. */
int descriptor_host(struct descriptors *descriptors, uint32_t number);

#endif

/*
 * A job takes some public handles through their main work, and writes what it sees in a transcript.
 * The same jobs run with failing allocations and on several threads, so they assert nothing
 * themselves, allocate nothing, and share nothing.
 */
#ifndef FAULTS_JOB_H
#define FAULTS_JOB_H

#include <stdbool.h>
#include <stddef.h>

enum {
    TRANSCRIPT_BYTES = 256 * 1024
};

struct transcript {
    bool retries; /* Whether STEP() repeats a call that fails. */

    int status;              /* The first that was not success. */
    const char *failed_call; /* Which gave it. */
    bool has_given_up;
    const char *broken_promise; /* Something that is wrong whatever the status. */

    size_t length;
    char text[TRANSCRIPT_BYTES];
};

struct bench; /* What a library's jobs start from. */

struct job {
    const char *name;
    void (*work)(struct transcript *transcript, const struct bench *bench);
    const char *input;    /* A path. */
    const char *settings; /* Such as "level=paper jam=off". */
    const char
        *evidence; /* Is in the transcript, if the job has reached the code that it is for. */
};

/* Each library has its own table, bench, and status for a lack of memory. */
extern const struct job jobs[];
extern const int job_count;
extern const int memory_status;

/* Sets up the bench, does the job's work on it, and clears it away. */
void bench_run(struct transcript *transcript, const struct job *job);

void job_run(const struct job *job, struct transcript *transcript, bool retries);

/* Splits the next NAME=VALUE off `*settings`. False at their end. */
struct setting {
    char name[64];
    char value[256];
};
bool job_next_setting(const char **settings, struct setting *setting);

/* The terminated content of a small input file. */
struct input {
    size_t bytes;
    char text[16 * 1024];
};
bool job_read(struct transcript *transcript, const char *path, struct input *input);

void note(struct transcript *transcript, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Unless `holds`, the job has found a fault. */
bool promise(struct transcript *transcript, bool holds, const char *what);

bool record_status(struct transcript *transcript, int status, const char *call, bool is_last_try);

/* A call that may leave its work half done. True if it succeeds. */
#define ONCE(call) record_status(transcript, (int)(call), #call, true)

/* A call that changes nothing when it fails, so that a second try must give the usual result. */
#define STEP(call)                                                          \
    (record_status(transcript, (int)(call), #call, !transcript->retries) || \
     (transcript->retries && ONCE(call)))

#endif

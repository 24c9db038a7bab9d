#include "faults/job.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void job_run(const struct job *job, struct transcript *transcript, bool retries)
{
    memset(transcript, 0, offsetof(struct transcript, text) + 1);
    transcript->retries = retries;
    bench_run(transcript, job);
}

bool job_next_setting(const char **settings, struct setting *setting)
{
    int length = 0;
    if (*settings) {
        sscanf(*settings, " %63[^=]=%255s%n", setting->name, setting->value, &length);
        *settings += length;
    }
    return length > 0;
}

bool job_read(struct transcript *transcript, const char *path, struct input *input)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (!promise(transcript, descriptor >= 0, "the input exists")) {
        return false;
    }

    ssize_t bytes = read(descriptor, input->text, sizeof input->text);
    close(descriptor);
    if (!promise(transcript, bytes >= 0 && (size_t)bytes < sizeof input->text, "the input fits")) {
        return false;
    }
    input->bytes = (size_t)bytes;
    input->text[bytes] = '\0';
    return true;
}

void note(struct transcript *transcript, const char *format, ...)
{
    size_t room_bytes = sizeof transcript->text - transcript->length;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(transcript->text + transcript->length, room_bytes, format, arguments);
    va_end(arguments);
    if (promise(transcript, (size_t)length < room_bytes, "the transcript fits")) {
        transcript->length += (size_t)length;
    }
}

bool promise(struct transcript *transcript, bool holds, const char *what)
{
    if (!holds && !transcript->broken_promise) {
        transcript->broken_promise = what;
    }
    return holds;
}

bool record_status(struct transcript *transcript, int status, const char *call, bool is_last_try)
{
    if (status == 0) {
        return true;
    }

    if (transcript->status == 0 || status != memory_status) {
        transcript->status = status;
        transcript->failed_call = call;
    }
    transcript->has_given_up |= is_last_try;
    return false;
}

#include "guest/run.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void prepare_streams(struct run *run)
{
    if (!run->output) {
        run->output = temporary_file();
    }
    if (run->input) {
        ck_assert_int_eq(fflush(run->input), 0);
        ck_assert_int_eq(lseek(fileno(run->input), 0, SEEK_SET), 0);
    }
}

static void note_warning(void *context, const char *message)
{
    diagnostic_append(context, "%s\n", message);
}

void run_start(struct run *run)
{
    char path[1024];
    snprintf(path, sizeof path, PROGRAMS "%s", run->program);
    prepare_streams(run);
    char folder[PATH_MAX];
    ck_assert_ptr_nonnull(realpath(PROGRAMS, folder));

    const struct guest_setup setup = {
        .path = path,
        .arguments = (const char *[]){path, run->argument, NULL},
        .environment = (const char *[]){"COLOUR=green", NULL},
        .streams = {run->input ? fileno(run->input) : -1, fileno(run->output), STDERR_FILENO},
        .sysroot = SYSROOT,
        .folders = &(struct guest_folder){folder, false},
        .folder_count = 1,
        .instruction_limit = run->instruction_limit,
        .memory_limit_bytes = run->memory_limit_bytes ? run->memory_limit_bytes : 1 << 28,
        .warn = note_warning,
        .warn_context = &run->warnings,
    };
    struct diagnostic error;
    if (guest_create(&setup, &run->guest, &error) != FUSESIM_OK) {
        ck_abort_msg("%s", error.message);
    }
}

const struct guest_outcome *run_to_end(struct run *run)
{
    run_start(run);
    while (guest_outcome(run->guest)->state == GUEST_RUNNING) {
        struct record records[1024];
        run->instructions += guest_execute(run->guest, records, COUNT_OF(records));
    }
    return guest_outcome(run->guest);
}

void run_release(struct run *run)
{
    guest_destroy(run->guest);
    fclose(run->output);
}

int run_on_qemu(struct run *run, const char *options)
{
    char command[2048];
    snprintf(command, sizeof command,
             "exec env -i COLOUR=green \"$(command -v qemu-riscv64)\" -L '" SYSROOT
             "' %s '" PROGRAMS "%s' %s",
             options, run->program, run->argument ? run->argument : "");
    prepare_streams(run);

    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        dup2(run->input ? fileno(run->input) : STDIN_FILENO, STDIN_FILENO);
        dup2(fileno(run->output), STDOUT_FILENO);
        execl("/bin/sh", "sh", "-c", command, NULL);
        _exit(EXIT_FAILURE);
    }

    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

const char *run_output(const struct run *run)
{
    static char text[4096];
    ssize_t length = pread(fileno(run->output), text, sizeof text - 1, 0);
    ck_assert_int_ge(length, 0);
    text[length] = '\0';
    return text;
}

/* Reads GCC's options. Of several that contradict one another, the last one counts. */
#include "wrap/gcc.h"

#include "jobs/job.h"

#include <stdlib.h>
#include <string.h>

enum {
    INTEGER_REGISTERS = 32,
};

/* In Ada and Go a load may throw without any option saying so, so their compilers are not here. */
static const char *const compilers[] = {"cc1", "cc1plus", "f951", NULL};

/* With one of these, a compiler writes something else, or nothing. */
static const char *const other_products[] = {
    "-E", "-fsyntax-only", "--help*", "--target-help", "--version", NULL};

static const char *const register_options[] = {"-ffixed-", "-fcall-saved-", "-fcall-used-", NULL};

bool gcc_generates_code(const struct command *job)
{
    size_t level = command_find(job, "-O*");
    return is_one_of(basename(job->words[0]), compilers) && !command_has_any(job, other_products) &&
           job_value(job, "-o") && level && strcmp(job->words[level], "-O0") != 0;
}

const char *gcc_obstacle(const struct command *job)
{
    size_t lto = command_find(job, "-flto=*");
    size_t plain_lto = command_find(job, "-flto");
    if ((lto > plain_lto ? lto : plain_lto) > command_find(job, "-fno-lto")) {
        return "-flto leaves code generation to the linker";
    }
    if (command_find(job, "-fnon-call-exceptions") >
        command_find(job, "-fno-non-call-exceptions")) {
        return "with -fnon-call-exceptions, a handler sees the order of instructions";
    }
    return NULL;
}

const char *gcc_source(const struct command *job)
{
    const char *name = job_value(job, "-dumpbase");
    return name ? name : "the input";
}

void gcc_mark_spills(struct command *job)
{
    if (!command_find(job, "-fno-verbose-asm")) {
        command_append(job, "-fverbose-asm");
    }
}

/* GCC also takes its own number for a register: x0 to x31, and then f0 to f31. */
static void reserve(caif_assembly *assembly, const char *name)
{
    name += *name == '%' || *name == '#';
    char numbered[sizeof "f-2147483648"];
    if (*name && strspn(name, "0123456789") == strlen(name) && strlen(name) <= 2) {
        int number = (int)strtol(name, NULL, 10);
        bool is_integer = number < INTEGER_REGISTERS;
        snprintf(numbered, sizeof numbered, "%c%d", is_integer ? 'x' : 'f',
                 is_integer ? number : number - INTEGER_REGISTERS);
        name = numbered;
    }

    /* GCC reports a wrong name itself. The scheduler touches no register that it cannot name. */
    (void)caif_assembly_reserve(assembly, name);
}

void gcc_reserve_registers(const struct command *job, caif_assembly *assembly)
{
    for (size_t position = 1; position < job->count; position++) {
        for (const char *const *option = register_options; *option; option++) {
            const char *name = after_prefix(job->words[position], *option);
            if (name) {
                reserve(assembly, name);
            }
        }
    }
}

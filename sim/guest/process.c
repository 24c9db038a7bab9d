/* What any part of a guest may need: warnings, the end of the run, and randomness. */
#include "guest/process.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "support/splitmix.h"

enum {
    MESSAGE_BYTES = 256,
};

void process_random_bytes(struct guest *guest, void *data, size_t bytes)
{
    for (size_t done = 0; done < bytes; done += sizeof(uint64_t)) {
        uint64_t value = splitmix_at(0, guest->random_words++);
        memcpy((char *)data + done, &value, min_u64(sizeof value, bytes - done));
    }
}

void process_warn(struct guest *guest, const char *format, ...)
{
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    uint64_t key = 0;
    for (const char *letter = message; *letter; letter++) {
        key = splitmix_scatter(key + (unsigned char)*letter);
    }

    /* If there is no memory to note it, the warning may come again, which does no harm. */
    if (guest->warn && !map_find(&guest->warnings_given, key)) {
        map_put(&guest->arena, &guest->warnings_given, key, guest);
        guest->warn(guest->warn_context, message);
    }
}

/* The instruction that trapped, or the system call that is being served. */
static uint64_t current_pc(const struct hart *hart)
{
    return hart->trap == TRAP_SYSTEM_CALL ? hart->trap_value : hart->pc;
}

/* The function; or else the file, and the address that a disassembly of it shows. */
static void append_location(const struct guest *guest, uint64_t pc, struct diagnostic *text)
{
    struct guest_symbol symbol;
    const struct module *module = modules_find(&guest->modules, pc);
    if (guest_symbol_at(guest, pc, &symbol)) {
        diagnostic_append(text, " (%s+0x%" PRIx64 ")", symbol.name, pc - symbol.address);
    } else if (module && module->bias != 0) {
        diagnostic_append(text, " (0x%" PRIx64 " in %s)", pc - module->bias, module->name);
    }
}

void process_stop(struct guest *guest, enum guest_state state, int signal_number,
                  const char *format, ...)
{
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    struct guest_outcome *outcome = &guest->outcome;
    if (outcome->state != GUEST_RUNNING) {
        return;
    }
    outcome->state = state;
    outcome->signal_number = signal_number;

    uint64_t pc = current_pc(&guest->hart);
    diagnostic_set(&outcome->cause, "%s at pc 0x%" PRIx64, message, pc);
    append_location(guest, pc, &outcome->cause);
}

void process_stop_out_of_memory(struct guest *guest)
{
    const struct memory *memory = &guest->hart.memory;
    if (memory->failure == MEMORY_OVER_LIMIT) {
        process_stop(guest, GUEST_LIMITED, SIGKILL,
                     "the program passed its memory limit of %" PRIu64 " bytes",
                     memory->limit_bytes);
    } else {
        process_stop(guest, GUEST_STARVED, 0, "the host ran out of memory");
    }
}

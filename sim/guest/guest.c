/* A guest's life: load it, run its hart, and serve each trap. */
#include "guest/guest.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "guest/linux/calls.h"
#include "guest/process.h"

static fusesim_status start(struct guest *guest, struct elf_file *file,
                            const struct guest_setup *setup)
{
    guest->gate = setup->gate;
    guest->warn = setup->warn;
    guest->warn_context = setup->warn_context;
    guest->instruction_limit = setup->instruction_limit ? setup->instruction_limit : UINT64_MAX;
    descriptors_initialize(&guest->descriptors, setup->streams);
    limits_initialize(guest);

    if (!paths_initialize(&guest->paths, setup) ||
        !hart_initialize(&guest->hart, setup->memory_limit_bytes)) {
        return elf_host_error(file, ENOMEM);
    }
    return process_load(guest, file, setup);
}

fusesim_status guest_create(const struct guest_setup *setup, struct guest **guest,
                            struct diagnostic *error)
{
    *guest = NULL;
    struct elf_file file;
    fusesim_status status = elf_open(&file, setup->path, error);
    if (status == FUSESIM_OK) {
        *guest = calloc(1, sizeof **guest);
        status = *guest ? start(*guest, &file, setup) : elf_host_error(&file, ENOMEM);
    }
    elf_close(&file);

    if (status != FUSESIM_OK) {
        guest_destroy(*guest);
        *guest = NULL;
    }
    return status;
}

void guest_destroy(struct guest *guest)
{
    if (guest) {
        hart_release(&guest->hart);
        descriptors_release(&guest->descriptors);
        paths_release(&guest->paths);
        modules_release(&guest->modules);
        arena_release(&guest->arena);
        free(guest);
    }
}

size_t guest_execute(struct guest *guest, struct record *records, size_t capacity)
{
    capacity = min_u64(capacity, guest->instruction_limit - guest->hart.retired);
    size_t count = 0;
    while (count < capacity && guest->outcome.state == GUEST_RUNNING) {
        count += hart_run(&guest->hart, records + count, capacity - count);
        if (guest->hart.trap == TRAP_SYSTEM_CALL) {
            linux_serve_call(guest);
        } else if (guest->hart.trap != TRAP_NONE) {
            process_handle_fault(guest);
        }
    }

    if (guest->hart.retired == guest->instruction_limit) {
        process_stop(guest, GUEST_LIMITED, SIGKILL,
                     "the program reached its limit of %" PRIu64 " instructions",
                     guest->instruction_limit);
    }
    return count;
}

const struct guest_outcome *guest_outcome(const struct guest *guest)
{
    return &guest->outcome;
}

bool guest_read_code(struct guest *guest, uint64_t address, void *code, size_t bytes)
{
    return memory_read(&guest->hart.memory, address, code, bytes, MAY_EXECUTE);
}

/* Keeps a symbol table for each mapped file, and looks through them. */
#include "guest/modules.h"

#include <errno.h>
#include <string.h>

#include "guest/process.h"

static bool is_code(const Elf64_Phdr *segment)
{
    return segment->p_type == PT_LOAD && segment->p_flags & PF_X;
}

static void place(struct modules *modules, struct module *module, const struct elf_file *file,
                  uint64_t bias)
{
    uint64_t start = UINT64_MAX;
    uint64_t end = 0;
    for (size_t index = 0; index < file->header.e_phnum; index++) {
        const Elf64_Phdr *segment = &file->segments[index];
        if (is_code(segment)) {
            start = min_u64(start, bias + segment->p_vaddr);
            end = bias + segment->p_vaddr + segment->p_memsz;
        }
    }

    for (size_t index = 0; index < modules->list.count; index++) {
        struct module *other = &modules->list.items[index];
        if (other->start < end && start < other->end) {
            other->end = other->start;
        }
    }
    module->bias = bias;
    module->start = start;
    module->end = end;
}

/* A library that is opened again and again is read once. The program itself stays where it is. */
static struct module *find_library(struct modules *modules, const struct stat *identity)
{
    for (size_t index = 1; index < modules->list.count; index++) {
        const struct stat *known = &modules->list.items[index].identity;
        if (known->st_dev == identity->st_dev && known->st_ino == identity->st_ino &&
            memcmp(&known->st_ctim, &identity->st_ctim, sizeof known->st_ctim) == 0) {
            return &modules->list.items[index];
        }
    }
    return NULL;
}

fusesim_status modules_add(struct modules *modules, struct elf_file *file, uint64_t bias)
{
    struct module *known = find_library(modules, &file->status);
    if (known) {
        place(modules, known, file, bias);
        return FUSESIM_OK;
    }

    const char *name = basename(file->path);
    struct module fresh = {.name = arena_copy_text(&modules->arena, name, strlen(name)),
                           .identity = file->status};
    bool is_added = fresh.name && VECTOR_PUSH(&modules->arena, &modules->list, fresh);
    if (!is_added) {
        return elf_host_error(file, ENOMEM);
    }

    struct module *module = &modules->list.items[modules->list.count - 1];
    place(modules, module, file, bias);
    return symbols_read(&module->symbols, file);
}

/* Names are a courtesy: the mapping stands whatever is wrong with the file. */
bool modules_note_mapping(struct modules *modules, const char *path, int descriptor,
                          uint64_t offset, uint64_t address)
{
    struct diagnostic ignored;
    struct elf_file file;
    fusesim_status status = elf_open_descriptor(&file, path, descriptor, &ignored);
    for (size_t index = 0; status == FUSESIM_OK && index < file.header.e_phnum; index++) {
        const Elf64_Phdr *segment = &file.segments[index];
        if (is_code(segment) && page_floor(segment->p_offset) == offset) {
            status = modules_add(modules, &file, address - page_floor(segment->p_vaddr));
            break;
        }
    }
    elf_close(&file);
    return status != FUSESIM_ERROR_MEMORY;
}

void modules_release(struct modules *modules)
{
    for (size_t index = 0; index < modules->list.count; index++) {
        symbols_release(&modules->list.items[index].symbols);
    }
    arena_release(&modules->arena);
}

const struct module *modules_find(const struct modules *modules, uint64_t address)
{
    for (size_t index = 0; index < modules->list.count; index++) {
        const struct module *module = &modules->list.items[index];
        if (address >= module->start && address < module->end) {
            return module;
        }
    }
    return NULL;
}

static bool relocate(const struct module *module, const struct guest_symbol *found,
                     struct guest_symbol *symbol)
{
    if (found) {
        *symbol = *found;
        symbol->address += module->bias;
    }
    return found != NULL;
}

bool guest_symbol_at(const struct guest *guest, uint64_t address, struct guest_symbol *symbol)
{
    const struct module *module = modules_find(&guest->modules, address);
    return module &&
           relocate(module, symbols_find_address(&module->symbols, address - module->bias), symbol);
}

bool guest_symbol_named(const struct guest *guest, const char *name, struct guest_symbol *symbol)
{
    for (size_t index = 0; index < guest->modules.list.count; index++) {
        const struct module *module = &guest->modules.list.items[index];
        if (module->start < module->end &&
            relocate(module, symbols_find_name(&module->symbols, name), symbol)) {
            return true;
        }
    }
    return false;
}

/* Collects functions and code labels from an ELF symbol table. */
#include "guest/symbols.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool names_code(const struct elf_file *file, const Elf64_Sym *symbol, const char *name)
{
    /* "$x" marks the start of instructions, and ".L" an assembler's private label. */
    unsigned type = ELF64_ST_TYPE(symbol->st_info);
    if ((type != STT_FUNC && type != STT_NOTYPE) || symbol->st_shndx >= file->header.e_shnum ||
        name[0] == '\0' || name[0] == '$' || strncmp(name, ".L", 2) == 0) {
        return false;
    }

    const Elf64_Shdr *section = &file->sections[symbol->st_shndx];
    return section->sh_flags & SHF_EXECINSTR &&
           symbol->st_value - section->sh_addr < section->sh_size;
}

/* Of the names for one address, people know the plainest: malloc, not __libc_malloc. */
static int compare_symbols(const void *left_item, const void *right_item)
{
    const struct guest_symbol *left = left_item;
    const struct guest_symbol *right = right_item;
    if (left->address != right->address) {
        return left->address < right->address ? -1 : 1;
    }
    if (left->size_bytes != right->size_bytes) {
        return left->size_bytes > right->size_bytes ? -1 : 1;
    }

    size_t left_underscores = strspn(left->name, "_");
    size_t right_underscores = strspn(right->name, "_");
    if (left_underscores != right_underscores) {
        return left_underscores < right_underscores ? -1 : 1;
    }
    size_t left_length = strlen(left->name);
    size_t right_length = strlen(right->name);
    if (left_length != right_length) {
        return left_length < right_length ? -1 : 1;
    }
    return strcmp(left->name, right->name);
}

static uint64_t end_of_section(const struct elf_file *file, uint64_t address)
{
    for (size_t index = 0; index < file->header.e_shnum; index++) {
        const Elf64_Shdr *section = &file->sections[index];
        if (section->sh_flags & SHF_EXECINSTR && address - section->sh_addr < section->sh_size) {
            return section->sh_addr + section->sh_size;
        }
    }
    return address;
}

/* Hand-written assembly often gives no size. Such a symbol lasts until the next one. */
static void infer_sizes(struct symbols *symbols, const struct elf_file *file)
{
    uint64_t next_address = UINT64_MAX;
    for (size_t index = symbols->all.count; index-- > 0;) {
        struct guest_symbol *symbol = &symbols->all.items[index];
        if (index + 1 < symbols->all.count && symbol[1].address > symbol->address) {
            next_address = symbol[1].address;
        }
        if (symbol->size_bytes == 0) {
            uint64_t end = min_u64(next_address, end_of_section(file, symbol->address));
            symbol->size_bytes = end - symbol->address;
        }
    }
}

/* False if the arena was exhausted, here or while the symbols were collected. */
static bool index_symbols(struct symbols *symbols, const struct elf_file *file)
{
    if (symbols->all.count > 0) {
        qsort(symbols->all.items, symbols->all.count, sizeof *symbols->all.items, compare_symbols);
    }
    infer_sizes(symbols, file);

    uint64_t covered = 0;
    for (size_t index = 0; index < symbols->all.count; index++) {
        struct guest_symbol symbol = symbols->all.items[index];
        if (symbol.address >= covered) {
            covered = symbol.address + symbol.size_bytes;
            (void)VECTOR_PUSH(&symbols->arena, &symbols->disjoint, symbol);
        }
    }
    return !symbols->arena.exhausted;
}

static fusesim_status collect(struct symbols *symbols, const struct elf_file *file,
                              const Elf64_Sym *entries, size_t count, const char *names,
                              size_t names_bytes)
{
    for (const Elf64_Sym *entry = entries; entry < entries + count; entry++) {
        if (entry->st_name > names_bytes) {
            return elf_damaged(file, "a symbol's name lies outside the string table");
        }

        struct guest_symbol symbol = {names + entry->st_name, entry->st_value, entry->st_size};
        if (names_code(file, entry, symbol.name)) {
            (void)VECTOR_PUSH(&symbols->arena, &symbols->all, symbol);
        }
    }
    return index_symbols(symbols, file) ? FUSESIM_OK : elf_host_error(file, ENOMEM);
}

static fusesim_status read_table(struct symbols *symbols, struct elf_file *file,
                                 const Elf64_Shdr *table)
{
    if (table->sh_entsize != sizeof(Elf64_Sym) || table->sh_link >= file->header.e_shnum) {
        return elf_damaged(file, "the symbol table's header is inconsistent");
    }

    const Elf64_Shdr *strings = &file->sections[table->sh_link];
    const void *entries;
    const void *names;
    fusesim_status status =
        elf_read(file, &file->arena, table->sh_offset, table->sh_size, "the symbols", &entries);
    if (status == FUSESIM_OK) {
        status = elf_read(file, &symbols->arena, strings->sh_offset, strings->sh_size,
                          "the symbols' names", &names);
    }
    if (status != FUSESIM_OK) {
        return status;
    }
    return collect(symbols, file, entries, table->sh_size / sizeof(Elf64_Sym), names,
                   strings->sh_size);
}

static const Elf64_Shdr *find_section(const struct elf_file *file, uint32_t type)
{
    for (size_t index = 0; index < file->header.e_shnum; index++) {
        if (file->sections[index].sh_type == type) {
            return &file->sections[index];
        }
    }
    return NULL;
}

/* A stripped library still names what it exports. */
fusesim_status symbols_read(struct symbols *symbols, struct elf_file *file)
{
    const Elf64_Shdr *table = find_section(file, SHT_SYMTAB);
    table = table ? table : find_section(file, SHT_DYNSYM);
    return table ? read_table(symbols, file, table) : FUSESIM_OK;
}

void symbols_release(struct symbols *symbols)
{
    arena_release(&symbols->arena);
}

static int compare_address(const void *key, const void *item)
{
    uint64_t address = *(const uint64_t *)key;
    const struct guest_symbol *symbol = item;
    return address < symbol->address ? -1 : address - symbol->address >= symbol->size_bytes;
}

const struct guest_symbol *symbols_find_address(const struct symbols *symbols, uint64_t address)
{
    if (symbols->disjoint.count == 0) {
        return NULL;
    }
    return bsearch(&address, symbols->disjoint.items, symbols->disjoint.count,
                   sizeof *symbols->disjoint.items, compare_address);
}

const struct guest_symbol *symbols_find_name(const struct symbols *symbols, const char *name)
{
    for (size_t index = 0; index < symbols->all.count; index++) {
        if (strcmp(symbols->all.items[index].name, name) == 0) {
            return &symbols->all.items[index];
        }
    }
    return NULL;
}

/* The public profile: a core's counts, named and sorted into tables. */
#include <stdlib.h>
#include <string.h>

#include "api/handles.h"
#include "guest/guest.h"
#include "riscv/encoding.h"
#include "support/sized.h"

enum {
    TEXT_BYTES = 64
};

struct entry {
    fusesim_profile_row row;
    size_t site_index;
};

struct table {
    struct entry *entries;
    size_t count;
};

struct fusesim_profile {
    struct arena arena;
    struct table instructions;
    struct table functions;
    VECTOR(fusesim_missed_pair) missed_pairs;
};

static int compare(uint64_t left, uint64_t right)
{
    return (left > right) - (left < right);
}

static int by_cost(const void *left_entry, const void *right_entry)
{
    const fusesim_profile_row *left = &((const struct entry *)left_entry)->row;
    const fusesim_profile_row *right = &((const struct entry *)right_entry)->row;
    int order = compare(right->cycles, left->cycles);
    order = order != 0 ? order : compare(right->instructions, left->instructions);
    return order != 0 ? order : compare(left->pc, right->pc);
}

static int by_count(const void *left_pair, const void *right_pair, void *context)
{
    const fusesim_missed_pair *left = left_pair;
    const fusesim_missed_pair *right = right_pair;
    const struct entry *rows = context;
    int order = compare(right->count, left->count);
    order = order != 0 ? order : compare(rows[left->head_row].row.pc, rows[right->head_row].row.pc);
    order = order != 0 ? order : compare(rows[left->tail_row].row.pc, rows[right->tail_row].row.pc);
    return order != 0 ? order : compare(left->reason, right->reason);
}

static const char *copy_text(fusesim_profile *profile, const char *text)
{
    return arena_copy_text(&profile->arena, text, strlen(text));
}

static void list_instructions(fusesim_profile *profile, const struct profiler *profiler,
                              uint64_t cycles)
{
    struct entry *entries = profile->instructions.entries;
    profile->instructions.count = profiler->sites.count;
    for (size_t index = 0; index < profiler->sites.count; index++) {
        const struct site *site = profiler->sites.items[index];
        char text[TEXT_BYTES];
        riscv_disassemble(&site->instruction, site->row.pc, text, sizeof text);
        entries[index] = (struct entry){site->row, index};
        entries[index].row.text = copy_text(profile, text);
        cycles -= site->row.cycles;
    }

    /* No commit follows the cycle that ends a run. */
    entries[profiler->last_site->index].row.cycles += cycles;
    qsort(entries, profile->instructions.count, sizeof *entries, by_cost);
}

static void list_missed_pairs(fusesim_profile *profile, const struct profiler *profiler,
                              size_t *row_of_site)
{
    struct entry *entries = profile->instructions.entries;
    for (size_t row = 0; row < profile->instructions.count; row++) {
        row_of_site[entries[row].site_index] = row;
    }

    for (size_t row = 0; row < profile->instructions.count; row++) {
        const struct site *tail = profiler->sites.items[entries[row].site_index];
        for (const struct miss *miss = tail->misses; miss; miss = miss->next) {
            fusesim_missed_pair pair = {
                .count = miss->count,
                .reason = miss->reason,
                .distance = miss->distance,
                .head_row = row_of_site[miss->head->index],
                .tail_row = row,
            };
            if (pair.count > 0) {
                (void)VECTOR_PUSH(&profile->arena, &profile->missed_pairs, pair);
                entries[pair.head_row].row.missed += pair.count;
                entries[pair.tail_row].row.missed += pair.count;
            }
        }
    }

    if (profile->missed_pairs.count > 0) {
        qsort_r(profile->missed_pairs.items, profile->missed_pairs.count,
                sizeof(fusesim_missed_pair), by_count, entries);
    }
}

static fusesim_symbol symbol_at(fusesim_guest *guest, uint64_t pc)
{
    fusesim_symbol symbol = {.size = sizeof symbol};
    bool is_named =
        guest && fusesim_guest_symbol_at(guest, pc, &symbol) == FUSESIM_OK && symbol.name;
    return is_named ? symbol : (fusesim_symbol){.name = ""};
}

static void add_counts(fusesim_profile_row *sum, const fusesim_profile_row *row)
{
    sum->instructions += row->instructions;
    sum->cycles += row->cycles;
    sum->mem_ops += row->mem_ops;
    sum->paired += row->paired;
    sum->missed += row->missed;
    sum->mispredictions += row->mispredictions;
}

static void list_functions(fusesim_profile *profile, fusesim_guest *guest)
{
    struct table *functions = &profile->functions;
    struct map function_at = {0};
    for (size_t index = 0; index < profile->instructions.count; index++) {
        fusesim_profile_row *row = &profile->instructions.entries[index].row;
        fusesim_symbol symbol = symbol_at(guest, row->pc);
        fusesim_profile_row *function = map_find(&function_at, symbol.address);
        if (!function) {
            function = &functions->entries[functions->count++].row;
            function->pc = symbol.address;
            function->function = copy_text(profile, symbol.name);
            function->text = "";
            (void)map_put(&profile->arena, &function_at, symbol.address, function);
        }

        row->function = function->function;
        row->function_offset = symbol.name[0] != '\0' ? row->pc - symbol.address : 0;
        add_counts(function, row);
    }
    qsort(functions->entries, functions->count, sizeof *functions->entries, by_cost);
}

/* What cannot be decoded is taken for arithmetic of its length. False if it cannot be read. */
static bool read_instruction(struct guest *process, uint64_t pc,
                             struct riscv_instruction *instruction)
{
    uint16_t halves[2] = {0};
    bool is_read = guest_read_code(process, pc, &halves[0], sizeof *halves);
    bool is_long = !riscv_is_compressed(halves[0]);
    is_read &= !is_long || guest_read_code(process, pc + 2, &halves[1], sizeof *halves);
    if (!riscv_decode(halves[0] | (uint32_t)halves[1] << 16, instruction)) {
        *instruction =
            (struct riscv_instruction){.unit = RISCV_UNIT_ALU, .length_bytes = is_long ? 4 : 2};
    }
    return is_read;
}

static uint64_t runs_at(const struct profiler *profiler, uint64_t pc)
{
    const struct site *site = map_find(&profiler->site_at_pc, pc);
    return site ? site->row.instructions : 0;
}

static void list_stretches(fusesim_profile *profile, const struct profiler *profiler,
                           fusesim_guest *guest, fusesim_profile_row *function)
{
    VECTOR(uint64_t) runs = {0};
    uint64_t end = function->pc + symbol_at(guest, function->pc).size_bytes;
    struct riscv_instruction instruction;
    for (uint64_t first = function->pc, pc = first;
         pc < end && read_instruction(guest_process(guest), pc, &instruction);
         pc += instruction.length_bytes) {
        if (is_control_transfer(&instruction)) {
            (void)VECTOR_PUSH(&profile->arena, &runs, runs_at(profiler, first));
            (void)VECTOR_PUSH(&profile->arena, &runs, runs_at(profiler, pc));
            first = pc + instruction.length_bytes;
        }
    }
    function->stretch_runs = runs.items;
    function->stretch_count = runs.count / 2;
}

static bool fill_tables(fusesim_profile *profile, const struct front *front, fusesim_guest *guest)
{
    const struct profiler *profiler = front->audience.profiler;
    size_t count = profiler->sites.count;
    if (count == 0) {
        return true;
    }

    size_t *row_of_site = ARENA_NEW(&profile->arena, size_t, count);
    profile->instructions.entries = ARENA_NEW(&profile->arena, struct entry, count);
    profile->functions.entries = ARENA_NEW(&profile->arena, struct entry, count);
    if (profile->arena.exhausted) {
        return false;
    }

    uint64_t counters[COUNTER_ARRAY_SIZE];
    list_instructions(profile, profiler, front_read(front, counters).measured_cycles);
    list_missed_pairs(profile, profiler, row_of_site);
    list_functions(profile, guest);
    for (size_t index = 0; index < profile->functions.count; index++) {
        list_stretches(profile, profiler, guest, &profile->functions.entries[index].row);
    }
    return !profile->arena.exhausted;
}

fusesim_status fusesim_core_enable_profile(fusesim_core *core)
{
    fusesim_status status = core_require_unused(core, "a profile");
    if (status != FUSESIM_OK) {
        return status;
    }

    struct audience *audience = &core->front.audience;
    if (!audience->profiler) {
        audience->profiler = ARENA_NEW(&audience->arena, struct profiler, 1);
    }
    if (!audience->profiler) {
        return FAIL(&core->error, FUSESIM_ERROR_MEMORY, "out of memory");
    }
    audience->profiler->rules = &core->rules;
    audience->profiler->settings = &core->settings;
    return FUSESIM_OK;
}

fusesim_status fusesim_profile_create(fusesim_core *core, fusesim_guest *guest,
                                      fusesim_profile **profile)
{
    if (profile) {
        *profile = NULL;
    }
    if (!core || !profile) {
        return FUSESIM_ERROR_ARGUMENT;
    }
    if (!core->front.audience.profiler) {
        return FAIL(&core->error, FUSESIM_ERROR_STATE, "profiling is not enabled on this core");
    }

    fusesim_profile *made = core->front.audience.arena.exhausted ? NULL : calloc(1, sizeof *made);
    if (!made || !fill_tables(made, &core->front, guest)) {
        fusesim_profile_destroy(made);
        return FAIL(&core->error, FUSESIM_ERROR_MEMORY, "out of memory");
    }
    *profile = made;
    return FUSESIM_OK;
}

void fusesim_profile_destroy(fusesim_profile *profile)
{
    if (profile) {
        arena_release(&profile->arena);
        free(profile);
    }
}

size_t fusesim_profile_count(const fusesim_profile *profile, fusesim_profile_table table)
{
    if (!profile) {
        return 0;
    }

    switch (table) {
    case FUSESIM_PROFILE_INSTRUCTIONS:
        return profile->instructions.count;
    case FUSESIM_PROFILE_FUNCTIONS:
        return profile->functions.count;
    case FUSESIM_PROFILE_MISSED_PAIRS:
        return profile->missed_pairs.count;
    }
    return 0;
}

fusesim_status fusesim_profile_get_row(const fusesim_profile *profile, fusesim_profile_table table,
                                       size_t index, fusesim_profile_row *row)
{
    if (table == FUSESIM_PROFILE_MISSED_PAIRS || index >= fusesim_profile_count(profile, table) ||
        !sized_is_usable(row)) {
        return FUSESIM_ERROR_ARGUMENT;
    }

    const struct table *rows =
        table == FUSESIM_PROFILE_FUNCTIONS ? &profile->functions : &profile->instructions;
    sized_write(row, &rows->entries[index].row, sizeof *row);
    return FUSESIM_OK;
}

fusesim_status fusesim_profile_get_missed_pair(const fusesim_profile *profile, size_t index,
                                               fusesim_missed_pair *pair)
{
    if (index >= fusesim_profile_count(profile, FUSESIM_PROFILE_MISSED_PAIRS) ||
        !sized_is_usable(pair)) {
        return FUSESIM_ERROR_ARGUMENT;
    }

    sized_write(pair, &profile->missed_pairs.items[index], sizeof *pair);
    return FUSESIM_OK;
}

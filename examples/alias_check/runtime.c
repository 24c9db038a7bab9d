/*
 * The guest's half of the alias check: tests the claims, and at exit writes alias-check.txt.
 * Link with --wrap=free and --wrap=realloc. It serves one thread.
 */
#include "claims.h"

#include <inttypes.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names. */
extern struct checkpoint __start_alias_check[] __attribute__((weak));
extern struct checkpoint __stop_alias_check[] __attribute__((weak));
void __wrap_free(void *block);
void *__wrap_realloc(void *block, size_t bytes);

/* No block is handed out twice, so two objects never share an address. Freeing is a write. */
void __wrap_free(void *block)
{
    if (block) {
        memset(block, 0xDD, malloc_usable_size(block));
    }
}

void *__wrap_realloc(void *block, size_t bytes)
{
    void *moved = malloc(bytes);
    if (moved && block) {
        size_t old_bytes = malloc_usable_size(block);
        memcpy(moved, block, bytes < old_bytes ? bytes : old_bytes);
        __wrap_free(block);
    }
    return moved;
}
/* NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming) */

/* The instrumented code defines the first, and calls the others. */
extern const char alias_check_names[ANALYSIS_LIMIT][ANALYSIS_NAME_BYTES];
void alias_check_accesses(struct checkpoint *checkpoint, struct slot *slots);
void alias_check_before_call(struct checkpoint *checkpoint, struct slot *slots);
void alias_check_after_call(struct checkpoint *checkpoint, struct slot *slots);

void alias_check_accesses(struct checkpoint *checkpoint, struct slot *slots)
{
    struct claim *end = checkpoint->claims + checkpoint->claim_count;
    for (struct claim *claim = checkpoint->claims; claim < end; claim++) {
        uintptr_t earlier = (uintptr_t)slots[claim->earlier].address;
        uintptr_t later = (uintptr_t)slots[claim->later].address;
        if (later - earlier < claim->earlier_bytes || earlier - later < claim->later_bytes) {
            claim->is_broken = 1;
        }
    }
    checkpoint->executions++;
}

/* FNV-1a. */
static uint64_t digest(const unsigned char *bytes, uint32_t count)
{
    uint64_t hash = 0xCBF29CE484222325;
    for (uint32_t index = 0; index < count; index++) {
        hash = (hash ^ bytes[index]) * 0x100000001B3;
    }
    return hash;
}

void alias_check_before_call(struct checkpoint *checkpoint, struct slot *slots)
{
    for (uint32_t index = 0; index < checkpoint->claim_count; index++) {
        const struct claim *claim = &checkpoint->claims[index];
        struct slot *slot = &slots[claim->earlier];
        slot->digest = digest(slot->address, claim->earlier_bytes);
    }
}

void alias_check_after_call(struct checkpoint *checkpoint, struct slot *slots)
{
    for (uint32_t index = 0; index < checkpoint->claim_count; index++) {
        struct claim *claim = &checkpoint->claims[index];
        const struct slot *slot = &slots[claim->earlier];
        claim->is_broken |= slot->digest != digest(slot->address, claim->earlier_bytes);
    }
    checkpoint->executions++;
}

struct tally {
    uint64_t checked;
    uint64_t executed;
    uint64_t tests;
    uint64_t broken[BREACH_COUNT];
};

static void count_claims(FILE *report, const struct checkpoint *checkpoint, struct tally *tallies)
{
    for (uint32_t index = 0; index < checkpoint->claim_count; index++) {
        const struct claim *claim = &checkpoint->claims[index];
        struct tally *tally = &tallies[claim->analysis];
        tally->checked++;
        tally->executed += checkpoint->executions > 0;
        tally->tests += checkpoint->executions;
        tally->broken[claim->breach] += claim->is_broken;

        if (claim->is_broken && claim->breach == BREACH_VIOLATION) {
            fprintf(report, "violation %s: access %" PRIu32 " %s %" PRIu32,
                    alias_check_names[claim->analysis], claim->earlier,
                    checkpoint->is_call ? "is changed by a call after access" : "overlaps access",
                    claim->later - checkpoint->is_call);
            fprintf(report, " in block %" PRIu32 " of %s\n", checkpoint->block,
                    checkpoint->function);
        }
    }
}

static void report_kind(FILE *report, uint32_t is_call)
{
    struct tally tallies[ANALYSIS_LIMIT] = {0};
    for (struct checkpoint *each = __start_alias_check; each != __stop_alias_check; each++) {
        if (each->is_call == is_call) {
            count_claims(report, each, tallies);
        }
    }

    for (size_t analysis = 0; analysis < ANALYSIS_LIMIT; analysis++) {
        const struct tally *tally = &tallies[analysis];
        if (tally->checked == 0) {
            continue;
        }
        fprintf(report, "%s %s %" PRIu64 " %" PRIu64 " %" PRIu64, is_call ? "calls" : "pairs",
                alias_check_names[analysis], tally->checked, tally->executed, tally->tests);
        for (size_t breach = 0; breach < BREACH_COUNT; breach++) {
            fprintf(report, " %" PRIu64, tally->broken[breach]);
        }
        fputc('\n', report);
    }
}

/* The lowest priority runs after the program's own destructors. */
__attribute__((destructor(101))) static void write_report(void)
{
    FILE *report = fopen("alias-check.txt", "w");
    if (report) {
        fputs("alias-check 1\n", report);
        report_kind(report, 0);
        report_kind(report, 1);
        fputs("end\n", report);
        fclose(report);
    }
}

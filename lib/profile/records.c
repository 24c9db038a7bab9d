#include "profile/records.h"

#include <stdlib.h>
#include <string.h>

/* The back end asks about this share when it decides what to optimise for size. */
enum {
    SHARE_VERY_HOT = 950000,
};

static struct record *first_named(const struct records *records, const char *name)
{
    return map_find(&records->by_name, format_mix_text(0, name));
}

static bool is_same_function(const struct record *left, const struct record *right)
{
    bool is_same = left->identity.checksum == right->identity.checksum &&
                   left->block_count == right->block_count &&
                   strcmp(left->identity.name, right->identity.name) == 0 &&
                   strcmp(left->identity.file, right->identity.file) == 0;
    for (size_t index = 0; is_same && index < left->block_count; index++) {
        is_same = left->blocks[index].width == right->blocks[index].width;
    }
    return is_same;
}

/* A record for the same function, with no counts yet. */
static struct record *add_empty(struct records *records, const struct record *model)
{
    struct arena *arena = &records->arena;
    const struct identity *identity = &model->identity;
    struct record copy = {
        .identity.name = arena_copy_text(arena, identity->name, strlen(identity->name)),
        .identity.file = arena_copy_text(arena, identity->file, strlen(identity->file)),
        .identity.checksum = identity->checksum,
        .blocks = ARENA_NEW(arena, struct record_block, model->block_count),
        .block_count = model->block_count,
        .next = first_named(records, identity->name),
    };
    for (size_t index = 0; copy.blocks && index < copy.block_count; index++) {
        size_t width = model->blocks[index].width;
        copy.blocks[index] = (struct record_block){ARENA_NEW(arena, uint64_t, width), width};
    }

    struct record *record = ARENA_NEW(arena, struct record, 1);
    if (arena->exhausted) {
        return NULL;
    }
    *record = copy;
    bool is_listed = VECTOR_PUSH(arena, &records->all, record) &&
                     map_put(arena, &records->by_name, format_mix_text(0, identity->name), record);
    return is_listed ? record : NULL;
}

bool records_add(struct records *records, const struct record *record)
{
    struct record *sum = first_named(records, record->identity.name);
    while (sum && !is_same_function(sum, record)) {
        sum = sum->next;
    }
    sum = sum ? sum : add_empty(records, record);

    for (size_t block = 0; sum && block < sum->block_count; block++) {
        uint64_t *counts = sum->blocks[block].counts;
        for (size_t index = 0; index < sum->blocks[block].width; index++) {
            counts[index] = add_saturating(counts[index], record->blocks[block].counts[index]);
        }
    }
    return sum != NULL;
}

/* How well two paths agree: 0 if their last names differ, and most if they are the same. */
static size_t agreement(const char *left, const char *right)
{
    if (strcmp(left, right) == 0) {
        return SIZE_MAX;
    }

    size_t names = 0;
    for (size_t at_left = strlen(left), at_right = strlen(right); at_left > 0 && at_right > 0;) {
        if (left[--at_left] != right[--at_right]) {
            break;
        }
        names += (at_left == 0 || left[at_left - 1] == '/') &&
                 (at_right == 0 || right[at_right - 1] == '/');
    }
    return names;
}

const struct record *records_find(const struct records *records, const struct identity *identity,
                                  bool *is_known)
{
    const struct record *best = NULL;
    size_t best_agreement = 0;
    for (const struct record *record = first_named(records, identity->name); record;
         record = record->next) {
        if (strcmp(record->identity.name, identity->name) != 0) {
            continue;
        }
        size_t agreed = agreement(record->identity.file, identity->file);
        if (agreed > best_agreement) {
            best = NULL;
            best_agreement = agreed;
        }
        if (agreed > 0 && agreed == best_agreement &&
            record->identity.checksum == identity->checksum) {
            best = record;
        }
    }
    *is_known = best_agreement > 0;
    return best;
}

static int by_falling_count(const void *left, const void *right)
{
    uint64_t left_count = *(const uint64_t *)left;
    uint64_t right_count = *(const uint64_t *)right;
    return (left_count < right_count) - (left_count > right_count);
}

/* Lists the counts of the blocks that ran, and returns how many they are. */
static size_t tally(const struct records *records, struct summary *summary, uint64_t *counts)
{
    size_t listed = 0;
    for (size_t index = 0; index < records->all.count; index++) {
        const struct record *record = records->all.items[index];
        summary->highest_entry_count =
            max_u64(summary->highest_entry_count, record->blocks[0].counts[0]);
        for (size_t block = 0; block < record->block_count; block++) {
            uint64_t count = record->blocks[block].counts[0];
            summary->total = add_saturating(summary->total, count);
            summary->highest = max_u64(summary->highest, count);
            counts[listed] = count;
            listed += count > 0;
        }
    }
    return listed;
}

static void find_cutoff(struct cutoff *cutoff, const uint64_t *counts, size_t count, uint64_t total)
{
    double wanted = (double)total * cutoff->share / SHARE_WHOLE;
    cutoff->least_count = 1;
    for (double covered = 0; cutoff->block_count < count && covered < wanted;) {
        cutoff->least_count = counts[cutoff->block_count++];
        covered += (double)cutoff->least_count;
    }
}

bool records_summarize(const struct records *records, struct summary *summary)
{
    *summary = (struct summary){
        .function_count = records->all.count,
        .cutoffs = {{.share = SHARE_VERY_HOT}, {.share = SHARE_HOT}, {.share = SHARE_NOT_COLD}},
    };
    for (size_t index = 0; index < records->all.count; index++) {
        summary->block_count += records->all.items[index]->block_count;
    }
    uint64_t *counts = calloc(summary->block_count + 1, sizeof *counts);
    if (!counts) {
        return false;
    }

    size_t count = tally(records, summary, counts);
    qsort(counts, count, sizeof *counts, by_falling_count);
    for (size_t index = 0; index < COUNT_OF(summary->cutoffs); index++) {
        find_cutoff(&summary->cutoffs[index], counts, count, summary->total);
    }
    free(counts);
    return true;
}

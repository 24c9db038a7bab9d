#include "predict/history.h"

enum {
    WORD_BITS = 16,
    BITS_PER_BRANCH = 2,
    BRANCHES_PER_WORD = WORD_BITS / BITS_PER_BRANCH
};

/* The geometric series from 6 to 3,000. */
const uint16_t history_lengths[TABLE_COUNT] = {
    6,   9,   12,  18,  26,   26,   37,   37,  /* Short tags. */
    54,  54,  78,  78,  112,  112,  161,  161, /* Long tags. */
    232, 335, 482, 695, 1002, 1444, 2081, LONGEST_HISTORY_BITS,
};

void history_init(struct history *history)
{
    *history = (struct history){0};
    for (unsigned table = 0; table < TABLE_COUNT; table++) {
        struct history_group *group = &history->groups[table / LANES];
        unsigned lane = table % LANES;
        unsigned length = history_lengths[table];
        unsigned tag_bits = group_tag_bits(table / LANES);

        group->index.exit_weight[lane] = 1U << (length % INDEX_BITS);
        group->tag.exit_weight[lane] = 1U << (length % tag_bits);
        group->narrow_tag.exit_weight[lane] = 1U << (length % (tag_bits - 1));
        group->entry_weight[lane] = length < WORD_BITS ? 1U << (WORD_BITS - length) : 0;
    }
}

static inline void advance_fold(struct fold *fold, unsigned width, lanes entering, lanes leaving)
{
    lanes shifted = (fold->value << BITS_PER_BRANCH) ^ entering ^ (leaving * fold->exit_weight);
    fold->value = (shifted ^ (shifted >> width)) & (uint16_t)((1U << width) - 1);
}

static inline void advance_group(struct history_group *group, unsigned tag_bits, lanes entering)
{
    lanes leaving = group->leaving >> (WORD_BITS - BITS_PER_BRANCH);
    group->leaving = (group->leaving << BITS_PER_BRANCH) | (entering * group->entry_weight);

    advance_fold(&group->index, INDEX_BITS, entering, leaving);
    advance_fold(&group->tag, tag_bits, entering, leaving);
    advance_fold(&group->narrow_tag, tag_bits - 1, entering, leaving);
}

/* Files the finished word, and reads the next 16 bits that will leave each long history. */
static void close_word(struct history *history)
{
    uint64_t newest = history->branch_count / BRANCHES_PER_WORD;
    history->words[newest % HISTORY_WORDS] = history->open_word;

#pragma GCC unroll 24
    for (unsigned table = 0; table < TABLE_COUNT; table++) {
        if (history_lengths[table] >= WORD_BITS) {
            unsigned age = history_lengths[table] - WORD_BITS;
            uint64_t word = newest - age / WORD_BITS;
            uint32_t older = history->words[(word - 1) % HISTORY_WORDS];
            uint32_t bits = older << WORD_BITS | history->words[word % HISTORY_WORDS];
            history->groups[table / LANES].leaving[table % LANES] = bits >> (age % WORD_BITS);
        }
    }
}

void history_push(struct history *history, uint64_t pc, unsigned outcome)
{
    uint16_t bits = outcome & ((1U << BITS_PER_BRANCH) - 1);
    lanes entering = (lanes){0} + bits;
#pragma GCC unroll 3
    for (unsigned group = 0; group < TABLE_GROUPS; group++) {
        advance_group(&history->groups[group], group_tag_bits(group), entering);
    }

    uint32_t address_bits = (pc >> 1 ^ pc >> 3 ^ pc >> 6) & 0x7f;
    history->path = (history->path << BITS_PER_BRANCH ^ address_bits) & ((1U << PATH_BITS) - 1);

    history->open_word = history->open_word << BITS_PER_BRANCH | bits;
    if (++history->branch_count % BRANCHES_PER_WORD == 0) {
        close_word(history);
    }
}

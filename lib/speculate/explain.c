#include "speculate/explain.h"

#include <stdio.h>
#include <string.h>

#include "ir/walk.h"
#include "speculate/odds/odds.h"

/* NULL when memory runs out. The digits are made by hand, since a host may have set a locale. */
static const char *list_probabilities(struct arena *arena, const struct fork *fork)
{
    const size_t item_bytes = sizeof " 0.0000";
    char *text = arena_allocate(arena, fork->edge_count, item_bytes);
    for (unsigned edge = 0; text && edge < fork->edge_count; edge++) {
        unsigned parts = (unsigned)(fork->probabilities[edge] * 20000 + 1) / 2;
        (void)snprintf(text + edge * (item_bytes - 1), item_bytes, " %u.%04u", parts / 10000 % 10,
                       parts % 10000);
    }
    return text ? text + 1 : NULL;
}

/* Likewise. */
static const char *list_words(struct arena *arena, struct bag bag)
{
    size_t size_bytes = 2;
    for (size_t index = 0; index < bag.count; index++) {
        size_bytes += 1 + strlen(bag.words[index]);
    }
    char *text = ARENA_NEW(arena, char, size_bytes);
    for (size_t index = 0, used = 0; text && index < bag.count; index++) {
        used += snprintf(text + used, size_bytes - used, " %s", bag.words[index]);
    }
    return text ? text + 1 : NULL;
}

static void explain_block(const struct job *job, struct arena *arena, const struct odds *odds,
                          LLVMBasicBlockRef block)
{
    const struct fork *fork = odds_fork(odds, block);
    const struct remark_detail details[] = {
        {" takes its successors with probabilities ", "Probabilities",
         list_probabilities(arena, fork)},
        {", source: ", "Source", caif_odds_source_name(fork->source)},
        {", words: ", "Words", list_words(arena, fork->words)},
    };
    struct remark remark = {
        .is_analysis = true,
        .name = "Branch",
        .summary = "branch",
        .subject = LLVMGetBasicBlockTerminator(block),
        .details = details,
        .detail_count = COUNT_OF(details) - (fork->words.count == 0),
    };
    if (!arena->exhausted) {
        remarks_add(&job->report->remarks, &remark);
    }
}

bool odds_explain(const struct job *job)
{
    if (!job->settings->explain_branches || !job->report->remarks.enabled) {
        return true;
    }
    struct arena arena = {0};
    struct odds odds;
    if (odds_find(&odds, &arena, job->ir, settings_hint_model(job->settings), job->function)) {
        FOR_EACH_BLOCK (block, job->function) {
            if (odds_fork(&odds, block)->edge_count > 1) {
                explain_block(job, &arena, &odds, block);
            }
        }
    }
    bool succeeded = !arena.exhausted;
    arena_release(&arena);
    return succeeded;
}

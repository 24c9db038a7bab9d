#include "sim/profile.h"

#include <inttypes.h>

#include "common/message.h"

/* A row's share is of the cycles; without timing, of the instructions. */
struct whole {
    bool is_timed;
    uint64_t amount;
};

fusesim_profile_row profile_row(const fusesim_profile *profile, fusesim_profile_table table,
                                size_t index)
{
    fusesim_profile_row row = {.size = sizeof row};
    fusesim_profile_get_row(profile, table, index, &row);
    return row;
}

fusesim_missed_pair profile_missed_pair(const fusesim_profile *profile, size_t index)
{
    fusesim_missed_pair pair = {.size = sizeof pair};
    fusesim_profile_get_missed_pair(profile, index, &pair);
    return pair;
}

size_t profile_shown_rows(const fusesim_profile *profile, fusesim_profile_table table,
                          uint64_t most_rows)
{
    size_t rows = fusesim_profile_count(profile, table);
    return rows < most_rows ? rows : most_rows;
}

static struct whole find_whole(const fusesim_profile *profile)
{
    uint64_t cycles = 0;
    uint64_t instructions = 0;
    for (size_t index = 0; index < fusesim_profile_count(profile, FUSESIM_PROFILE_FUNCTIONS);
         index++) {
        fusesim_profile_row row = profile_row(profile, FUSESIM_PROFILE_FUNCTIONS, index);
        cycles += row.cycles;
        instructions += row.instructions;
    }
    return (struct whole){cycles > 0, cycles > 0 ? cycles : instructions};
}

static void print_instruction(FILE *stream, const fusesim_profile_row *row)
{
    fprintf(stream, "%#10" PRIx64 "  %-28s", row->pc, row->text);
    if (row->function[0] != '\0') {
        fputc(' ', stream);
        message_quote(stream, row->function);
        fprintf(stream, "+%#" PRIx64, row->function_offset);
    }
    fputc('\n', stream);
}

static void print_counts(FILE *stream, const fusesim_profile_row *row, struct whole whole)
{
    double amount = (double)(whole.is_timed ? row->cycles : row->instructions);
    fprintf(stream, "%5.1f%% ", 100 * amount / (double)whole.amount);
    if (whole.is_timed) {
        fprintf(stream, "%11" PRIu64 " %8" PRIu64 " ", row->cycles, row->mispredictions);
    }
    fprintf(stream, "%12" PRIu64 " %10" PRIu64 " %10" PRIu64 " %10" PRIu64 "  ", row->instructions,
            row->mem_ops, row->paired, row->missed);
}

static void print_table(FILE *stream, const fusesim_profile *profile, fusesim_profile_table table,
                        uint64_t most_rows)
{
    struct whole whole = find_whole(profile);
    bool has_functions = table == FUSESIM_PROFILE_FUNCTIONS;
    fprintf(stream, "%s\n share %sinstructions   accesses     paired     missed\n",
            has_functions ? "Hottest functions, without their callees" : "Hottest instructions",
            whole.is_timed ? "     cycles mispred. " : "");

    for (size_t index = 0; index < profile_shown_rows(profile, table, most_rows); index++) {
        fusesim_profile_row row = profile_row(profile, table, index);
        print_counts(stream, &row, whole);
        if (has_functions) {
            message_quote(stream, row.function[0] != '\0' ? row.function : "(no symbol)");
            fputc('\n', stream);
        } else {
            print_instruction(stream, &row);
        }
    }
    fputc('\n', stream);
}

static void print_missed_pairs(FILE *stream, const fusesim_profile *profile, uint64_t most_rows)
{
    size_t rows = profile_shown_rows(profile, FUSESIM_PROFILE_MISSED_PAIRS, most_rows);
    fputs(rows > 0 ? "Hottest missed pairs\n" : "No pair was missed\n", stream);

    for (size_t index = 0; index < rows; index++) {
        fusesim_missed_pair pair = profile_missed_pair(profile, index);
        fusesim_profile_row head =
            profile_row(profile, FUSESIM_PROFILE_INSTRUCTIONS, pair.head_row);
        fusesim_profile_row tail =
            profile_row(profile, FUSESIM_PROFILE_INSTRUCTIONS, pair.tail_row);

        fprintf(stream, "%" PRIu64 " x at distance %" PRIu32 ": %s\n", pair.count, pair.distance,
                fusesim_reason_text(pair.reason));
        print_instruction(stream, &head);
        print_instruction(stream, &tail);
    }
    fputc('\n', stream);
}

void profile_print(FILE *stream, const fusesim_profile *profile, uint64_t most_rows)
{
    print_table(stream, profile, FUSESIM_PROFILE_FUNCTIONS, most_rows);
    print_table(stream, profile, FUSESIM_PROFILE_INSTRUCTIONS, most_rows);
    print_missed_pairs(stream, profile, most_rows);
}

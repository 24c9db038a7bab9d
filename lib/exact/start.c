#include "exact/start.h"

#include "machine/text/weights.h"

/* Scheduling keeps labels and transfers in order, so the two versions have the same nodes. */
struct chooser {
    const struct exact_request *request;
    const struct cost_model *model;
    struct exact_report *report;
    struct version input;
    struct version scheduled;
    bool *keeps_input; /* For the first node of each function. */
};

bool read_version(const struct exact_request *request, struct span text, struct version *version)
{
    const struct promises *promises = request->text.promises;
    struct listing *listing = &version->listing;
    struct text_error error;
    *listing = (struct listing){.text = text, .is_for_routines = true};
    if (!read_listing(listing, &error) || listing->arena.exhausted) {
        return false;
    }

    analyse_listing(listing, promises);
    version->lifting = (struct lift_request){
        .listing = listing,
        .reserved = request->text.may_rename ? promises->reserved : EVERY_REGISTER,
        .node_weights =
            listing->arena.exhausted ? NULL : find_measured_weights(listing, request->counts),
    };
    return !listing->arena.exhausted;
}

bool starts_chosen_function(const struct exact_request *request, const struct node *node)
{
    return node == node->function->first && count_instructions(node->function) > 0 &&
           (!request->chosen || names_find(request->chosen, function_name(node->function)));
}

static void note_heuristic(struct chooser *chooser, const struct routine *scheduled,
                           struct function_report *function)
{
    function->result.cost_heuristic = cost_of_routine(chooser->model, scheduled);
    function->blocks = ARENA_NEW(&chooser->report->arena, caif_exact_block, scheduled->block_count);
    function->result.block_count = function->blocks ? scheduled->block_count : 0;
    for (size_t index = 0; index < function->result.block_count; index++) {
        const struct routine_block *block = &scheduled->blocks[index];
        function->blocks[index].cost_heuristic =
            cost_of_block(chooser->model, block->instructions, block->count, NULL).total;
    }
}

static void choose_function(struct chooser *chooser, size_t first_node)
{
    const struct function *function = chooser->input.listing.nodes[first_node].function;
    struct arena *report_arena = &chooser->report->arena;
    struct span name = function_name(function);
    struct function_report entry = {
        .result = {.size = sizeof entry.result,
                   .name = arena_copy_text(report_arena, name.begin, span_length(name)),
                   .instructions = count_instructions(function)},
    };

    struct arena arena = {0};
    struct text_routine input;
    struct text_routine scheduled;
    entry.result.reason = lift_function(&chooser->input.lifting, function, &arena, &input);
    if (!entry.result.reason) {
        entry.result.reason = lift_function(&chooser->scheduled.lifting,
                                            chooser->scheduled.listing.nodes[first_node].function,
                                            &arena, &scheduled);
    }
    if (!entry.result.reason) {
        entry.result.cost_before = cost_of_routine(chooser->model, input.routine);
        note_heuristic(chooser, scheduled.routine, &entry);
    }

    chooser->keeps_input[first_node] =
        entry.result.reason ? !chooser->request->chosen
                            : entry.result.cost_before <= entry.result.cost_heuristic;
    (void)VECTOR_PUSH(report_arena, &chooser->report->functions, entry);
    report_arena->exhausted |= arena.exhausted;
    arena_release(&arena);
}

/* The nodes' texts cover the file. */
static struct span text_of_node(const struct listing *listing, size_t index)
{
    struct span text = listing->text;
    const struct node *node = &listing->nodes[index];
    return (struct span){index > 0 ? text.begin + node->begin->begin : text.begin,
                         index + 1 < listing->node_count ? text.begin + node[1].begin->begin
                                                         : text.end};
}

static struct span join(const struct chooser *chooser, struct arena *arena)
{
    const struct listing *input = &chooser->input.listing;
    const struct listing *scheduled = &chooser->scheduled.listing;
    char *text =
        ARENA_NEW(arena, char, span_length(input->text) + span_length(scheduled->text) + 1);
    if (!text) {
        return (struct span){0};
    }

    char *end = text;
    for (size_t index = 0; index < input->node_count; index++) {
        bool keeps_input = chooser->keeps_input[input->nodes[index].function->first - input->nodes];
        struct span piece = text_of_node(keeps_input ? input : scheduled, index);
        memcpy(end, piece.begin, span_length(piece));
        end += span_length(piece);
    }
    return (struct span){text, end};
}

static struct span choose_and_join(struct chooser *chooser, struct arena *arena)
{
    const struct listing *input = &chooser->input.listing;
    if (input->node_count == 0) {
        return input->text;
    }

    chooser->keeps_input = ARENA_NEW(arena, bool, input->node_count);
    for (size_t index = 0; chooser->keeps_input && index < input->node_count; index++) {
        if (starts_chosen_function(chooser->request, &input->nodes[index])) {
            choose_function(chooser, index);
        }
    }
    return arena->exhausted || chooser->report->arena.exhausted ? (struct span){0}
                                                                : join(chooser, arena);
}

struct span choose_start(const struct exact_request *request, const struct cost_model *model,
                         struct span scheduled, struct exact_report *report, struct arena *arena)
{
    struct chooser chooser = {request, model, .report = report};
    bool is_read = read_version(request, request->text.text, &chooser.input) &&
                   read_version(request, scheduled, &chooser.scheduled);
    if (is_read && chooser.scheduled.listing.node_count != chooser.input.listing.node_count) {
        arena_release(&chooser.scheduled.listing.arena);
        is_read = read_version(request, request->text.text, &chooser.scheduled);
    }

    struct span start = is_read ? choose_and_join(&chooser, arena) : (struct span){0};
    arena_release(&chooser.input.listing.arena);
    arena_release(&chooser.scheduled.listing.arena);
    return start;
}

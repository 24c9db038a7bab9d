#include "exact/lifted.h"

const struct routine *lift_sample(struct sample *sample, const char *text, unsigned facts,
                                  register_mask reserved)
{
    *sample = (struct sample){.reason = "the text has no function"};
    struct listing *listing = &sample->listing;
    listing->text = span_of(arena_copy_text(&listing->arena, text, strlen(text)));
    listing->is_for_routines = true;

    struct text_error error;
    if (!read_listing(listing, &error)) {
        sample->reason = "the text is not RISC-V assembly";
        return NULL;
    }
    analyse_listing(listing, &(struct promises){.for_all = facts, .reserved = reserved});

    const struct lift_request request = {listing, reserved, NULL};
    FOR_EACH_NODE (node, listing) {
        if (count_instructions(node->function) > 0) {
            sample->reason =
                lift_function(&request, node->function, &listing->arena, &sample->lifted);
            break;
        }
    }
    return sample->reason ? NULL : sample->lifted.routine;
}

void sample_release(struct sample *sample)
{
    arena_release(&sample->listing.arena);
}

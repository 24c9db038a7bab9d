/* The stages of the search for scalar instructions. */
#include "ise/scalar.h"
#include "ise/scalar/choose.h"
#include "ise/scalar/publish.h"
#include "ise/scalar/survey.h"

bool scalar_discover(struct scalar_selection *selection, struct arena *arena,
                     const struct flow_program *program, const struct scalar_limits *limits)
{
    struct arena scratch = {0};
    struct catalogue catalogue = {.arena = &scratch, .program = program, .limits = limits};
    struct cover cover;
    *selection = (struct scalar_selection){0};

    bool is_done = survey_program(&catalogue, selection) &&
                   cover_start(&cover, &scratch, program) && choose_patterns(&cover, &catalogue) &&
                   publish_cover(selection, arena, &cover);
    arena_release(&scratch);
    arena->exhausted |= !is_done;
    return is_done;
}

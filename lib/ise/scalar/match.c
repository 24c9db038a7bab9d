/*
 * Proves two shapes isomorphic by backtracking. It goes from users to operands, so the only choices
 * are the image of a step without users, and whether to commute. Colours settle nearly all of them.
 */
#include "ise/scalar/shape.h"

#include <string.h>

enum {
    UNBOUND = UINT8_MAX,
    MOST_ATTEMPTS = 4096, /* Beyond this, shapes count as different, which is safe. */
};

struct matcher {
    const struct shape *model;
    const struct shape *other;
    uint8_t *images;
    bool is_taken[MOST_VERTICES];
    uint8_t trail[MOST_VERTICES]; /* The model's bound vertices, in order. */
    uint32_t bound_count;
    uint32_t attempts;
};

static bool bind(struct matcher *matcher, uint32_t vertex, uint32_t image)
{
    if (matcher->images[vertex] != UNBOUND) {
        return matcher->images[vertex] == image;
    }

    const struct vertex *left = &matcher->model->vertices[vertex];
    const struct vertex *right = &matcher->other->vertices[image];
    if (matcher->is_taken[image] || left->key != right->key || left->colour != right->colour ||
        left->operand_count != right->operand_count) {
        return false;
    }
    matcher->images[vertex] = image;
    matcher->is_taken[image] = true;
    matcher->trail[matcher->bound_count++] = vertex;
    return true;
}

static void unbind(struct matcher *matcher, uint32_t kept_count)
{
    while (matcher->bound_count > kept_count) {
        uint32_t vertex = matcher->trail[--matcher->bound_count];
        matcher->is_taken[matcher->images[vertex]] = false;
        matcher->images[vertex] = UNBOUND;
    }
}

static bool bind_step(struct matcher *matcher, uint32_t step, uint32_t image, bool commutes)
{
    const struct vertex *left = &matcher->model->vertices[step];
    const struct vertex *right = &matcher->other->vertices[image];
    bool agrees = bind(matcher, step, image);
    for (uint32_t index = 0; agrees && index < left->operand_count; index++) {
        uint32_t slot = commutes && index < 2 ? 1 - index : index;
        agrees = bind(matcher, left->operands[index], right->operands[slot]);
    }
    return agrees;
}

/* Matches the model's first `count` steps, the later ones being done. */
static bool match_steps(struct matcher *matcher, uint32_t count)
{
    if (count == 0) {
        return true;
    }
    if (++matcher->attempts > MOST_ATTEMPTS) {
        return false;
    }

    uint32_t step = count - 1;
    const struct vertex *vertex = &matcher->model->vertices[step];
    uint32_t orders = vertex->is_commutative && vertex->operands[0] != vertex->operands[1] ? 2 : 1;
    bool is_free = matcher->images[step] == UNBOUND;
    uint32_t first = is_free ? 0 : matcher->images[step];
    uint32_t end = is_free ? matcher->other->step_count : first + 1;

    uint32_t bound_count = matcher->bound_count;
    for (uint32_t image = first; image < end; image++) {
        for (uint32_t order = 0; order < orders; order++) {
            if (bind_step(matcher, step, image, order == 1) && match_steps(matcher, step)) {
                return true;
            }
            unbind(matcher, bound_count);
        }
    }
    return false;
}

bool shape_match(const struct shape *model, const struct shape *other,
                 uint8_t images[MOST_VERTICES])
{
    struct matcher matcher = {.model = model, .other = other, .images = images};
    memset(images, UNBOUND, MOST_VERTICES);
    return model->step_count == other->step_count && model->vertex_count == other->vertex_count &&
           match_steps(&matcher, model->step_count);
}

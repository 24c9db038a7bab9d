/*
 * Double-precision work with divides, square roots and libm: a few bodies under gravity, watched
 * on a polar grid. Usage: orbits [STEPS]
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    BODIES = 8,
    AXES = 3,
    SECTORS = 16
};

struct body {
    double position[AXES];
    double velocity[AXES];
    double mass;
};

static const double STEP = 0.01;

static void attract(struct body *one, struct body *other)
{
    double apart[AXES];
    double squared = 0.01;
    for (int axis = 0; axis < AXES; axis++) {
        apart[axis] = other->position[axis] - one->position[axis];
        squared += apart[axis] * apart[axis];
    }

    double pull = STEP / (squared * sqrt(squared));
    for (int axis = 0; axis < AXES; axis++) {
        one->velocity[axis] += apart[axis] * other->mass * pull;
        other->velocity[axis] -= apart[axis] * one->mass * pull;
    }
}

static void advance(struct body *bodies, double *brightness)
{
    for (int index = 0; index < BODIES; index++) {
        struct body *body = &bodies[index];
        for (int other = index + 1; other < BODIES; other++) {
            attract(body, &bodies[other]);
        }
        for (int axis = 0; axis < AXES; axis++) {
            body->position[axis] += body->velocity[axis] * STEP;
        }

        double turns = atan2(body->position[1], body->position[0]) / (2 * M_PI) + 1;
        brightness[(int)floor(turns * SECTORS) % SECTORS] += exp(-fabs(body->position[2]));
    }
}

int main(int argument_count, char **arguments)
{
    struct body bodies[BODIES];
    for (int index = 0; index < BODIES; index++) {
        bodies[index] = (struct body){
            {cos(index), sin(index), 0.1 * index}, {-sin(index), cos(index), 0}, 1.0 / (1 + index)};
    }

    double brightness[SECTORS] = {0};
    for (long steps = argument_count > 1 ? strtol(arguments[1], NULL, 10) : 1500; steps > 0;
         steps--) {
        advance(bodies, brightness);
    }
    return printf("%a %a\n", brightness[0], bodies[0].position[0]) < 0;
}

/*
 * Runs a random program. A step that would be undefined does nothing, and gives null. A thread that
 * goes too deep stops there for good, as it always may, and outside code starts another.
 */
#include <setjmp.h>
#include <string.h>

#include "alias/points_program.h"

enum {
    CALLS_FROM_OUTSIDE = 16,
    MOST_OBJECTS = 400,
    DEEPEST_CALL = 6,
    NO_OBJECT = 0,
    FIRST_GLOBAL = 1,
    FIRST_FUNCTION = FIRST_GLOBAL + VARIABLES,
    FOREIGN = FIRST_FUNCTION + FUNCTIONS, /* Outside code's own object. */
};

struct pointer {
    int object;
    int word;
};

static const struct pointer null = {NO_OBJECT, 0};

/* Its sets are of steps. */
struct word {
    struct pointer content;
    uint64_t pointers;
    uint64_t readers;
    uint64_t writers;
};

struct object {
    struct word words[WORDS];
    bool is_live;
    bool is_heap;
    bool is_known; /* To outside code. */
    int depth;     /* The calls that were under way before it was on the stack. */
};

struct machine {
    struct program *program;
    struct observations *observations;
    struct object objects[MOST_OBJECTS];
    int object_count;
    int calls[DEEPEST_CALL]; /* The steps under way. */
    int depth;
    struct pointer nowhere;
    jmp_buf stop;
};

static struct pointer call(struct machine *machine, int function, const struct pointer *arguments);

static int pick(struct machine *machine, int bound)
{
    return program_pick(machine->program, bound);
}

static void require(struct machine *machine, bool condition)
{
    if (!condition) {
        longjmp(machine->stop, 1);
    }
}

static bool is_function(struct pointer pointer)
{
    return pointer.object >= FIRST_FUNCTION && pointer.object < FOREIGN && pointer.word == 0;
}

static bool is_valid(const struct machine *machine, struct pointer pointer)
{
    return machine->objects[pointer.object].is_live && pointer.word >= 0 && pointer.word < WORDS;
}

static uint64_t calls_since(const struct machine *machine, int depth)
{
    uint64_t calls = 0;
    for (; depth < machine->depth; depth++) {
        calls |= UINT64_C(1) << machine->calls[depth];
    }
    return calls;
}

static struct pointer *touch(struct machine *machine, struct pointer pointer, bool writes)
{
    if (!is_valid(machine, pointer)) {
        machine->nowhere = null;
        return &machine->nowhere;
    }

    struct object *object = &machine->objects[pointer.object];
    struct word *word = &object->words[pointer.word];
    *(writes ? &word->writers : &word->readers) |= calls_since(machine, object->depth);
    return &word->content;
}

static struct pointer allocate(struct machine *machine, bool is_heap)
{
    require(machine, machine->object_count < MOST_OBJECTS);
    machine->objects[machine->object_count] =
        (struct object){.is_live = true, .is_heap = is_heap, .depth = is_heap ? 0 : machine->depth};
    return (struct pointer){machine->object_count++, 0};
}

static void copy(struct machine *machine, struct pointer to, struct pointer from, int count)
{
    struct pointer words[WORDS];

    for (int index = 0; index < count; index++) {
        words[index] = *touch(machine, (struct pointer){from.object, from.word + index}, false);
    }
    for (int index = 0; index < count; index++) {
        *touch(machine, (struct pointer){to.object, to.word + index}, true) = words[index];
    }
}

static struct pointer reallocate(struct machine *machine, struct pointer old)
{
    if (!is_valid(machine, old) || !machine->objects[old.object].is_heap || old.word != 0) {
        return null;
    }
    if (pick(machine, 2)) {
        return old;
    }
    struct pointer moved = allocate(machine, true);
    copy(machine, moved, old, WORDS);
    machine->objects[old.object].is_live = false;
    return moved;
}

static void learn(struct machine *machine, struct pointer pointer)
{
    machine->objects[pointer.object].is_known |= pointer.object != NO_OBJECT;
}

static struct pointer pick_known(struct machine *machine)
{
    for (int attempt = 0; attempt < 8; attempt++) {
        int object = pick(machine, pick(machine, 2) ? FOREIGN : machine->object_count);
        if (machine->objects[object].is_known) {
            bool has_words = machine->objects[object].is_live;
            return (struct pointer){object, has_words ? pick(machine, WORDS) : 0};
        }
    }
    return (struct pointer){FOREIGN, 0};
}

static void meddle_with(struct machine *machine, struct pointer pointer)
{
    pointer.word = pick(machine, WORDS);
    if (is_valid(machine, pointer)) {
        learn(machine, *touch(machine, pointer, false));
        if (pick(machine, 3) == 0) {
            *touch(machine, pointer, true) = pick_known(machine);
        }
    }
}

static void call_from_outside(struct machine *machine, int function)
{
    struct pointer arguments[] = {pick_known(machine), pick_known(machine)};
    learn(machine, call(machine, function, arguments));
}

/* Outside code reads and writes what it knows of, and calls the functions that it knows of. */
static struct pointer run_outside(struct machine *machine)
{
    machine->observations->synchronized |= calls_since(machine, 0);
    for (int count = 0; count < 3; count++) {
        struct pointer pointer = pick_known(machine);
        if (is_function(pointer) && machine->depth < 2) {
            call_from_outside(machine, pointer.object - FIRST_FUNCTION);
        } else {
            meddle_with(machine, pointer);
        }
    }
    return pick_known(machine);
}

static struct pointer dispatch(struct machine *machine, struct pointer callee,
                               const struct pointer *arguments)
{
    if (!is_function(callee)) {
        return null;
    }
    if (machine->program->linkages[callee.object - FIRST_GLOBAL] == WEAK && pick(machine, 2)) {
        learn(machine, arguments[0]);
        learn(machine, arguments[1]);
        return run_outside(machine);
    }
    return call(machine, callee.object - FIRST_FUNCTION, arguments);
}

/* Runs a step that other code takes part in. */
static struct pointer hand_over(struct machine *machine, const struct step *step,
                                const struct pointer *values)
{
    struct pointer arguments[] = {values[step->first], values[step->second]};
    switch (step->action) {
    case CALL:
        return dispatch(machine, (struct pointer){FIRST_FUNCTION + step->number, 0}, arguments);
    case DISPATCH:
        return dispatch(machine, values[step->number], arguments);
    case FENCE:
        return run_outside(machine);
    default:
        if (step->is_varied) {
            meddle_with(machine, arguments[0]);
            meddle_with(machine, pick_known(machine));
            return pick_known(machine);
        }
        learn(machine, arguments[0]);
        return run_outside(machine);
    }
}

static struct pointer pick_element(struct machine *machine, struct pointer from,
                                   const struct step *step)
{
    struct pointer to = {from.object, pick(machine, WORDS)};
    bool fits =
        (to.word - from.word) % step->number == 0 && (to.word >= from.word || !step->is_varied);
    return fits ? to : from;
}

static struct pointer evaluate(struct machine *machine, int index, const struct pointer *values)
{
    const struct step *step = &machine->program->steps[index];
    struct pointer first = values[step->first];
    switch (step->action) {
    case PARAMETER:
        return values[index];
    case VARIABLE:
    case FUNCTION:
        return (struct pointer){
            (step->action == VARIABLE ? FIRST_GLOBAL : FIRST_FUNCTION) + step->number, 0};
    case ALLOCA:
    case MALLOC:
        return allocate(machine, step->action == MALLOC);
    case REALLOC:
        return reallocate(machine, first);
    case OFFSET:
        return (struct pointer){first.object, first.word + step->number};
    case INDEX:
        return pick_element(machine, first, step);
    case SELECT:
        return pick(machine, 2) ? first : values[step->second];
    case LOAD:
        return *touch(machine, first, false);
    case STORE:
        return *touch(machine, first, true) = values[step->second];
    case COPY:
        copy(machine, first, values[step->second], step->is_varied ? 1 : step->number);
        return first;
    case EXIT:
        machine->observations->exited |= calls_since(machine, 0);
        return first;
    default:
        require(machine, machine->depth < DEEPEST_CALL);
        machine->calls[machine->depth++] = index;
        first = hand_over(machine, step, values);
        machine->depth--;
        return first;
    }
}

static void assign(struct machine *machine, struct pointer *values, int index, struct pointer value)
{
    values[index] = value;
    if (is_valid(machine, value)) {
        machine->objects[value.object].words[value.word].pointers |= UINT64_C(1) << index;
    }
}

static void run_steps(struct machine *machine, int start, int end, struct pointer *values)
{
    for (int index = start; index < end; index++) {
        const struct step *step = &machine->program->steps[index];
        if (step->action != BRANCH && step->action != LOOP) {
            assign(machine, values, index, evaluate(machine, index, values));
            continue;
        }

        int trips = step->action == LOOP ? 1 + pick(machine, 4) : pick(machine, 2);
        for (int trip = 0; trip < trips; trip++) {
            assign(machine, values, index, values[trip == 0 ? step->first : step->second]);
            run_steps(machine, index + 1, index + 1 + step->number, values);
        }
        index += step->number;
    }
}

static void pop_frames(struct machine *machine, int first_object)
{
    for (int object = first_object; object < machine->object_count; object++) {
        machine->objects[object].is_live &= machine->objects[object].is_heap;
    }
}

static struct pointer call(struct machine *machine, int function, const struct pointer *arguments)
{
    int start = function * STEPS_PER_FUNCTION;
    int first_object = machine->object_count;
    struct pointer values[STEPS] = {0};
    memcpy(&values[start], arguments, 2 * sizeof *arguments);

    run_steps(machine, start, start + STEPS_PER_FUNCTION, values);
    pop_frames(machine, first_object);
    int result = machine->program->results[function];
    return result < 0 ? null : values[result];
}

static void load_program(struct machine *machine)
{
    for (int global = 0; global < VARIABLES + FUNCTIONS; global++) {
        struct object *object = &machine->objects[FIRST_GLOBAL + global];
        object->is_live = global < VARIABLES;
        object->is_known = machine->program->linkages[global] != INTERNAL;
        for (int word = 0; object->is_live && word < WORDS; word++) {
            object->words[word].content.object =
                FIRST_GLOBAL + machine->program->initializers[global][word];
        }
    }
    machine->objects[FOREIGN] = (struct object){.is_live = true, .is_known = true};
    machine->object_count = FOREIGN + 1;
}

static void run_thread(struct machine *machine)
{
    machine->depth = 0;
    if (setjmp(machine->stop) == 0) {
        run_outside(machine);
        call_from_outside(machine, 0);
    }
}

static void observe_word(const struct word *word, struct observations *observations)
{
    for (int step = 0; word->pointers && step < STEPS; step++) {
        observations->met[step] |= (word->pointers >> step & 1) ? word->pointers : 0;
        observations->read[step] |= (word->readers >> step & 1) ? word->pointers : 0;
        observations->written[step] |= (word->writers >> step & 1) ? word->pointers : 0;
    }
}

void program_run(struct program *program, struct observations *observations)
{
    struct machine machine = {program, observations, .object_count = 0};
    *observations = (struct observations){0};
    load_program(&machine);
    for (int count = 0; count < CALLS_FROM_OUTSIDE; count++) {
        run_thread(&machine);
    }
    for (int word = 0; word < machine.object_count * WORDS; word++) {
        observe_word(&machine.objects[word / WORDS].words[word % WORDS], observations);
    }
}

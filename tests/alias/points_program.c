/* Makes and prints the random programs. */
#include "alias/points_program.h"

/* Actions, in proportion. */
static const enum action actions[] = {
    VARIABLE, VARIABLE, VARIABLE, FUNCTION, ALLOCA, MALLOC, REALLOC, OFFSET, OFFSET,  OFFSET,
    INDEX,    SELECT,   LOAD,     LOAD,     LOAD,   STORE,  STORE,   STORE,  STORE,   COPY,
    CALL,     CALL,     DISPATCH, BRANCH,   LOOP,   LOOP,   EXIT,    FENCE,  OUTSIDE,
};

/* The values that a step may use, the latest last. */
struct scope {
    int count;
    int values[STEPS_PER_FUNCTION];
};

static bool has_value(const struct step *step)
{
    return step->action != STORE && step->action != COPY && step->action != FENCE &&
           step->action != EXIT && step->action != BRANCH;
}

/* Favours recent values, so that steps often meet at one word. */
static int pick_value(struct program *program, const struct scope *scope)
{
    int reach = program_pick(program, 2) ? scope->count : (int)min_u64(scope->count, 2);
    return scope->values[scope->count - 1 - program_pick(program, reach)];
}

static int pick_number(struct program *program, enum action action, const struct scope *scope,
                       int steps_left)
{
    switch (action) {
    case VARIABLE:
        return program_pick(program, VARIABLES);
    case FUNCTION:
    case CALL:
        return program_pick(program, FUNCTIONS);
    case OFFSET:
        return program_pick(program, 4) ? 1 + program_pick(program, 2) : -1;
    case DISPATCH:
        return pick_value(program, scope);
    case BRANCH:
    case LOOP:
        return program_pick(program, (int)min_u64(steps_left, 5) + 1);
    default:
        return 1 + program_pick(program, 2);
    }
}

static void avoid_recursion(struct step *call, int caller)
{
    int later_count = FUNCTIONS - 1 - caller;
    call->action = later_count > 0 ? CALL : VARIABLE;
    call->number = later_count > 0 ? caller + 1 + call->number % later_count : call->number;
}

static void generate_steps(struct program *program, int start, int end, struct scope *scope)
{
    for (int index = start; index < end; index++) {
        struct step *step = &program->steps[index];
        do {
            step->action = actions[program_pick(program, COUNT_OF(actions))];
        } while (!(program->repertoire >> step->action & 1));
        step->first = pick_value(program, scope);
        step->second = pick_value(program, scope);
        step->number = pick_number(program, step->action, scope, end - index - 1);
        if (step->action == CALL && program_pick(program, 8) > 0) {
            avoid_recursion(step, index / STEPS_PER_FUNCTION);
        }
        step->is_varied =
            program_pick(program, step->action == LOAD || step->action == STORE ? 24 : 2) == 0;
        if (has_value(step)) {
            scope->values[scope->count++] = index;
        }

        if (step->action == BRANCH || step->action == LOOP) {
            struct scope inner = *scope;
            generate_steps(program, index + 1, index + 1 + step->number, &inner);
            step->second = pick_value(program, &inner);
            index += step->number;
        }
    }
}

/* Function zero is the way in. Unless the program is open, it ignores its arguments. */
static void generate_function(struct program *program, int function, bool is_open)
{
    int start = function * STEPS_PER_FUNCTION;
    bool is_sealed = function == 0 && !is_open;
    for (int index = start; index < start + 2; index++) {
        program->steps[index] =
            (struct step){is_sealed ? VARIABLE : PARAMETER, .number = index - start};
    }

    struct scope scope = {2, {start, start + 1}};
    generate_steps(program, start + 2, start + STEPS_PER_FUNCTION, &scope);
    program->results[function] = is_sealed ? -1 : pick_value(program, &scope);
}

void program_generate(struct program *program, uint64_t seed)
{
    *program = (struct program){.random = seed};

    /* With every action in it, a program soon lets all its pointers lead everywhere. */
    program->repertoire = 1U << VARIABLE | 1U << LOAD | 1U << STORE | 1U << CALL;
    for (enum action action = VARIABLE; action <= LOOP; action++) {
        program->repertoire |= program_pick(program, 5) < 2 ? 1U << action : 0;
    }

    bool is_open = program_pick(program, 3) == 0;
    for (int global = 0; global < VARIABLES + FUNCTIONS; global++) {
        bool is_shown = is_open && program_pick(program, 6) == 0;
        program->linkages[global] = is_shown ? EXPORTED + program_pick(program, 2) : INTERNAL;
    }
    program->linkages[VARIABLES] = EXPORTED;

    for (int word = 0; word < VARIABLES * WORDS; word++) {
        int other = program_pick(program, VARIABLES + FUNCTIONS);
        program->initializers[word / WORDS][word % WORDS] =
            program_pick(program, 8) ? VARIABLES - 1 : other;
    }
    for (int function = 0; function < FUNCTIONS; function++) {
        generate_function(program, function, is_open);
    }
}

/*
 * $ is the step's index; A, B and N are its operands; W is N words in bytes. The second spelling is
 * the variation.
 */
static const char *const spellings[][2] = {
    [PARAMETER] = {"%v$ = getelementptr i8, ptr %aN, i64 0"},
    [VARIABLE] = {"%v$ = getelementptr i8, ptr @gN, i64 0"},
    [FUNCTION] = {"%v$ = freeze ptr @fN"},
    [ALLOCA] = {"%v$ = alloca [4 x ptr]"},
    [MALLOC] = {"%v$ = call ptr @malloc(i64 32)"},
    [REALLOC] = {"%v$ = call ptr @realloc(ptr %vA, i64 32)"},
    [OFFSET] = {"%v$ = getelementptr ptr, ptr %vA, i64 N"},
    [INDEX] =
        {"%i$ = call i64 @any()  %v$ = getelementptr [N x ptr], ptr %vA, i64 %i$",
         "%i$ = call i64 @any()  %v$ = getelementptr inbounds nuw [N x ptr], ptr %vA, i64 %i$"},
    [SELECT] = {"%c$ = call i1 @coin()  %v$ = select i1 %c$, ptr %vA, ptr %vB"},
    [LOAD] = {"%v$ = load ptr, ptr %vA", "%d$ = load double, ptr %vA  %i$ = bitcast double %d$ to "
                                         "i64  %v$ = inttoptr i64 %i$ to ptr"},
    [STORE] = {"store ptr %vB, ptr %vA", "%i$ = ptrtoint ptr %vB to i64  store i64 %i$, ptr %vA"},
    [COPY] = {"call void @llvm.memmove.p0.p0.i64(ptr %vA, ptr %vB, i64 W, i1 false)",
              "%i$ = load i64, ptr %vB  store i64 %i$, ptr %vA"},
    [CALL] = {"%v$ = call ptr @fN(ptr %vA, ptr %vB)"},
    [DISPATCH] = {"%v$ = call ptr %vN(ptr %vA, ptr %vB)"},
    [OUTSIDE] = {"%v$ = call ptr @outside(ptr %vA)", "%v$ = call ptr @leaf(ptr %vA)"},
    [FENCE] = {"fence seq_cst"},
    [EXIT] = {"call void @may_exit()"},
    [BRANCH] = {"%c$ = call i1 @coin()  br i1 %c$, label %body$, label %end$\nbody$:"},
    [LOOP] = {"br label %before$\nbefore$: br label %body$\n"
              "body$: %v$ = phi ptr [%vA, %before$], [%vB, %latch$]"},
};

static const char declarations[] =
    "declare noalias ptr @malloc(i64) #1\n"
    "declare noalias ptr @realloc(ptr, i64) #1\n"
    "declare i64 @any() #0\n"
    "declare i1 @coin() #0\n"
    "declare void @may_exit() memory(none)\n"
    "declare ptr @outside(ptr)\n"
    "declare ptr @leaf(ptr nocapture) nocallback nosync nounwind willreturn\n"
    "attributes #0 = {nounwind willreturn memory(none)}\n"
    "attributes #1 = {nounwind willreturn memory(argmem: readwrite, inaccessiblemem: readwrite)}\n";

static void print_spelling(FILE *text, const char *spelling, const struct step *step, int index)
{
    for (const char *letter = spelling; *letter; letter++) {
        if (*letter == '$' || *letter == 'N') {
            fprintf(text, "%d", *letter == '$' ? index : step->number);
        } else if (*letter == 'A' || *letter == 'B') {
            fprintf(text, "%d", *letter == 'A' ? step->first : step->second);
        } else if (*letter == 'W') {
            fprintf(text, "%d", 8 * step->number);
        } else {
            fputc(*letter, text);
        }
    }
    fputc('\n', text);
}

static void print_steps(const struct program *program, FILE *text, int start, int end)
{
    static const char branch_end[] = "br label %end$\nend$:";
    static const char loop_end[] = "br label %latch$\nlatch$: %c$ = call i1 @coin() "
                                   "br i1 %c$, label %body$, label %end$\nend$:";

    for (int index = start; index < end; index++) {
        const struct step *step = &program->steps[index];
        const char *const *both = spellings[step->action];
        print_spelling(text, step->is_varied && both[1] ? both[1] : both[0], step, index);
        if (step->action == BRANCH || step->action == LOOP) {
            print_steps(program, text, index + 1, index + 1 + step->number);
            print_spelling(text, step->action == LOOP ? loop_end : branch_end, step, index);
            index += step->number;
        }
    }
}

void program_print(const struct program *program, FILE *text)
{
    static const char *const linkages[] = {"internal", "", "weak"};

    fputs(declarations, text);
    for (int variable = 0; variable < VARIABLES; variable++) {
        fprintf(text, "@g%d = %s global [4 x ptr] [", variable,
                linkages[program->linkages[variable]]);
        for (int word = 0; word < WORDS; word++) {
            int global = program->initializers[variable][word];
            fprintf(text, "ptr @%c%d%s", global < VARIABLES ? 'g' : 'f',
                    global < VARIABLES ? global : global - VARIABLES,
                    word + 1 < WORDS ? ", " : "]\n");
        }
    }

    for (int function = 0; function < FUNCTIONS; function++) {
        fprintf(text, "define %s ptr @f%d(ptr %%a0, ptr %%a1) {\n",
                linkages[program->linkages[VARIABLES + function]], function);
        print_steps(program, text, function * STEPS_PER_FUNCTION,
                    (function + 1) * STEPS_PER_FUNCTION);
        if (program->results[function] < 0) {
            fputs("ret ptr null }\n", text);
        } else {
            fprintf(text, "ret ptr %%v%d }\n", program->results[function]);
        }
    }
}

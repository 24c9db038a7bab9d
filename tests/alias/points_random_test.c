/* Every claim about a random program is held against what happens when it runs. */
#include <stdlib.h>

#include "alias/points_program.h"
#include "alias/points_rig.h"
#include "ir/walk.h"

enum {
    BATCHES = 4,
    PROGRAMS_PER_BATCH = 400,
};

/* The claims that were about steps that ran, so that a run could have refuted them. */
struct tally {
    size_t separations[POINTS_STAGE_FLOW + 1];
    size_t spared_writes;
};

static LLVMModuleRef compile(const struct program *program)
{
    char *source;
    size_t length;
    FILE *text = open_memstream(&source, &length);
    ck_assert_ptr_nonnull(text);
    program_print(program, text);
    fclose(text);

    LLVMModuleRef module = ir_parse(source);
    free(source);
    return module;
}

/* What the analysis knows of each step. A step without a value has zeros. */
struct claims {
    points_place places[STEPS];
    points_call calls[STEPS];
};

static struct claims collect_claims(struct rig rig)
{
    struct claims claims = {0};
    FOR_EACH_FUNCTION (function, rig.module) {
        FOR_EACH_BLOCK (block, function) {
            FOR_EACH_INSTRUCTION (instruction, block) {
                size_t length;
                const char *name = LLVMGetValueName2(instruction, &length);
                if (length > 0 && name[0] == 'v') {
                    long step = strtol(name + 1, NULL, 10);
                    claims.places[step] = points_place_of(rig.points, instruction);
                    claims.calls[step] = points_call_of(rig.points, instruction);
                }
            }
        }
    }
    return claims;
}

static bool has(uint64_t steps, int step)
{
    return steps >> step & 1;
}

static bool step_holds(const struct points *points, const struct claims *claims,
                       const struct observations *seen, int step, struct tally *tally)
{
    points_call call = claims->calls[step];
    for (int other = 0; other < STEPS; other++) {
        points_place place = claims->places[other];
        enum points_stage stage = points_separate(points, claims->places[step], 8, place, 8);
        caif_mod_ref effect = points_mod_ref(points, call, place, 8);
        if ((has(seen->met[step], other) && stage != POINTS_STAGE_NONE) ||
            (has(seen->read[step], other) && !(effect & CAIF_MOD_REF_READ)) ||
            (has(seen->written[step], other) && !(effect & CAIF_MOD_REF_WRITE))) {
            return false;
        }
        tally->separations[stage] += seen->met[step] && seen->met[other];
        tally->spared_writes +=
            seen->written[step] && seen->met[other] && !(effect & CAIF_MOD_REF_WRITE);
    }
    return !(has(seen->exited, step) && points_call_returns(points, call)) &&
           !(has(seen->synchronized, step) && points_call_is_unsynchronized(points, call));
}

static void check_program(int seed, struct tally *tally)
{
    struct program program;
    struct observations seen;
    program_generate(&program, seed);
    program_run(&program, &seen);

    struct rig rig = rig_solve(compile(&program), EVERY_STAGE);
    struct claims claims = collect_claims(rig);
    for (int step = 0; step < STEPS; step++) {
        if (!step_holds(rig.points, &claims, &seen, step, tally)) {
            program_print(&program, stderr);
            ck_abort_msg("seed %d: wrong about %%v%d", seed, step);
        }
    }
    rig_close(rig);
}

START_TEST(every_claim_holds_when_the_program_runs)
{
    struct tally tally = {0};
    for (int index = 0; index < PROGRAMS_PER_BATCH; index++) {
        check_program(_i * PROGRAMS_PER_BATCH + index, &tally);
    }
    ck_assert_uint_gt(tally.separations[POINTS_STAGE_ANDERSEN], 0);
    ck_assert_uint_gt(tally.separations[POINTS_STAGE_FLOW], 0);
    ck_assert_uint_gt(tally.spared_writes, 0);
}
END_TEST

/* For a longer campaign, set CAIF_POINTS_BATCHES. */
void add_tests(TCase *tests)
{
    const char *batches = getenv("CAIF_POINTS_BATCHES");
    tcase_add_loop_test(tests, every_claim_holds_when_the_program_runs, 0,
                        batches ? (int)strtol(batches, NULL, 10) : BATCHES);
}

/*
 * Whether a load would read the same value at the place as it does where it stands.
 *
 * That matters only when the load runs, so its flags and metadata may be believed here. Its address
 * is the same all along the way, which holds no definition that dominates the place. Offsets,
 * objects and types therefore hold for a store of any iteration. Scopes and oracles do not.
 */
#include "alias/scopes.h"
#include "ir/effects.h"
#include "speculate/safety/paths.h"

struct way {
    const struct speculation *speculation;
    struct location location;
    LLVMValueRef cleared_once; /* A write that is known to be harmless only within an iteration. */
    bool opens_scope;
};

static caif_reason check_write(struct way *way, LLVMValueRef instruction)
{
    const unsigned within_iteration = 1U << CAIF_ANALYSIS_SCOPES | 1U << CAIF_ANALYSIS_ORACLE;
    struct alias_analysis *alias = way->speculation->alias;

    alias->evidence = 0;
    if (alias_mod_ref(alias, instruction, &way->location) & CAIF_MOD_REF_WRITE) {
        return CAIF_REASON_MAY_CHANGE;
    }
    if (alias->evidence & within_iteration) {
        way->cleared_once = instruction;
    }
    way->opens_scope |= scopes_opened_for(&alias->ir, instruction, way->speculation->load);
    return CAIF_REASON_NONE;
}

static struct finding check_crossing(void *context, LLVMValueRef instruction)
{
    struct way *way = context;
    caif_reason reason = paths_hazard(way->speculation->alias, instruction, way->location.pointer);
    if (reason == CAIF_REASON_NONE &&
        (LLVMIsAStoreInst(instruction) || effects_is_call(instruction))) {
        reason = check_write(way, instruction);
    }
    return (struct finding){reason, .ends_path = instruction == way->speculation->place};
}

struct objection safety_check_way(const struct speculation *speculation)
{
    struct access access;
    access_describe(&speculation->alias->ir, speculation->load, &access);

    struct way way = {.speculation = speculation, .location = location_of(&access)};
    struct retreat retreat = {
        .cfg = speculation->cfg,
        .visit = check_crossing,
        .context = &way,
        .at_entry = CAIF_REASON_IMMOVABLE, /* The place does not dominate the load. */
    };
    struct objection objection = paths_retreat(&retreat, speculation->load);
    if (objection.reason == CAIF_REASON_NONE && way.cleared_once &&
        (retreat.has_looped || way.opens_scope)) {
        return (struct objection){CAIF_REASON_MAY_CHANGE, way.cleared_once};
    }
    return objection;
}

/* The name and the sentence of each reason code. */
#include "caif/reason.h"

#include "support/common.h"

struct wording {
    const char *name;
    const char *text;
};

static const struct wording wordings[] = {
    [CAIF_REASON_NONE] = {"none", "nothing stands in the way"},
    [CAIF_REASON_NOT_A_PAIR] =
        {"not-a-pair",
         "head and tail are not two loads or two stores, in that order, in one block"},
    [CAIF_REASON_TOO_FAR] = {"too-far", "too many instructions lie between head and tail"},
    [CAIF_REASON_ALREADY_PAIRED] = {"already-paired",
                                    "one of the accesses belongs to another pair"},
    [CAIF_REASON_VOLATILE] = {"volatile", "a volatile access would move or be crossed"},
    [CAIF_REASON_ATOMIC] = {"atomic", "an atomic access or a fence would move or be crossed"},
    [CAIF_REASON_DEPENDS_ON_HEAD] = {"depends-on-head",
                                     "the tail needs the value that the head loads"},
    [CAIF_REASON_IMMOVABLE] = {"immovable",
                               "the pair needs a move of an instruction that cannot move"},
    [CAIF_REASON_TAIL_CONFLICT] =
        {"tail-conflict", "the tail would cross an instruction that may access the same memory"},
    [CAIF_REASON_CHAIN_CONFLICT] =
        {"chain-conflict",
         "a load that the tail needs would cross an instruction that may write its memory"},
    [CAIF_REASON_HEAD_CONFLICT] = {"head-conflict",
                                   "the head may write memory that the tail writes or needs"},
    [CAIF_REASON_MAY_NOT_RETURN] = {"may-not-return",
                                    "an access would cross a call that may not return"},
    [CAIF_REASON_SYNCHRONIZES] =
        {"synchronizes", "an access would cross a call that may synchronize with another thread"},
    [CAIF_REASON_BARRIER] = {"barrier",
                             "an access would cross an instruction that nothing may cross"},
    [CAIF_REASON_SCOPE] = {"scope", "an access would cross the start of its noalias scope"},
    [CAIF_REASON_SINK_CONFLICT] =
        {"sink-conflict", "the head would cross an instruction that may access the same memory"},
    [CAIF_REASON_DEPENDENT_CONFLICT] =
        {"dependent-conflict",
         "an access that needs the head would cross one that may reach the same memory"},
    [CAIF_REASON_REQUESTED] = {"requested", "an option or the caller asked for no more"},
    [CAIF_REASON_STALE] = {"stale", "an access was deleted after the plan was built"},
    [CAIF_REASON_NOT_FUSIBLE] = {"not-fusible",
                                 "the addresses are not known to lie as the fusion rules require"},
    [CAIF_REASON_TARGET] = {"target", "the module is not for RISC-V"},
    [CAIF_REASON_OPTNONE] = {"optnone", "the function must not be optimised"},
    [CAIF_REASON_OPTSIZE] = {"optsize", "the function is optimised for size"},
    [CAIF_REASON_NOT_RV64] = {"not-rv64", "packing needs an RV64 target triple"},
    [CAIF_REASON_SANITIZED] = {"sanitized", "a sanitizer or hardening must see each access"},
    [CAIF_REASON_ADDRESS_SPACE] = {"address-space", "an access is outside address space 0"},
    [CAIF_REASON_TYPE] =
        {"type", "the function's target features give no single instruction for this type"},
    [CAIF_REASON_MISALIGNED] = {"misaligned", "an access may be misaligned"},
    [CAIF_REASON_PACKING_COSTS] = {"packing-costs",
                                   "packing would cost an instruction that the back end can save"},
    [CAIF_REASON_PRESSURE] = {"register-pressure", "that would probably cause a spill"},
    [CAIF_REASON_LIVE_ACROSS_CALL] = {"live-across-call",
                                      "one more value would have to outlive a call"},
    [CAIF_REASON_CRITICAL_LOAD] = {"critical-load",
                                   "the pair may delay a load that the next iteration waits for"},
    [CAIF_REASON_PACKING_NEEDLESS] =
        {"packing-needless", "outside innermost loops a clustered pair stays together as well"},
    [CAIF_REASON_LOOP_HINT] = {"loop-hint",
                               "the loop is unrolled already, or has an unrolling pragma"},
    [CAIF_REASON_LOOP_TOO_LARGE] = {"loop-too-large", "the loop has too many instructions"},
    [CAIF_REASON_LOOP_NO_ACCESS] = {"loop-no-access", "the loop neither loads nor stores"},
    [CAIF_REASON_LOOP_NOT_COUNTED] = {"loop-not-counted",
                                      "the loop does not end on a simple counter alone"},
    [CAIF_REASON_LOOP_NOT_COPYABLE] = {"loop-not-copyable",
                                       "the loop holds an instruction that must not be copied"},
    [CAIF_REASON_LOOP_EFFECTS] = {"loop-effects",
                                  "the loop has a call, or a volatile or atomic access"},
    [CAIF_REASON_LOOP_DIVERGES] = {"loop-diverges",
                                   "an iteration takes its own branches, or needs the one before"},
    [CAIF_REASON_LOOP_DEPENDENCE] = {"loop-dependence",
                                     "one iteration may write memory that another uses"},
    [CAIF_REASON_NO_MEMORY_RULE] = {"no-memory-rule",
                                    "no rule pairs the kinds of access that are here"},
    [CAIF_REASON_UNCHECKABLE] = {"uncheckable", "an address has no range that could be checked"},
    [CAIF_REASON_TOO_MANY_CHECKS] = {"too-many-checks", "a check would compare too many ranges"},
    [CAIF_REASON_LOOP_COLD] = {"loop-cold", "the loop hardly ever runs"},
    [CAIF_REASON_LOOP_SHORT] = {"loop-short", "the loop runs too few iterations"},
    [CAIF_REASON_LOOP_NO_GAIN] = {"loop-no-gain", "the loop would gain too little for its size"},
    [CAIF_REASON_LOOP_SPILLS] = {"loop-spills", "the loop would run out of registers"},
    [CAIF_REASON_UNLIKELY] = {"unlikely", "the load is too unlikely to be needed"},
    [CAIF_REASON_COLD] = {"cold", "the load hardly ever runs"},
    [CAIF_REASON_OTHER_LOOP] = {"other-loop", "the load would enter, leave or cross a loop"},
    [CAIF_REASON_NO_GAIN] = {"no-gain", "the load would gain no partner, and hide little latency"},
    [CAIF_REASON_GROWTH] = {"growth", "the code has grown as much as it may"},
    [CAIF_REASON_ANALYSIS_BUDGET] = {"analysis-budget", "the analysis ran out of its work budget"},
    [CAIF_REASON_MAY_FAULT] = {"may-fault", "the load might fault if it ran earlier"},
    [CAIF_REASON_MAY_BE_FREED] = {"may-be-freed",
                                  "the memory may be freed, unmapped or out of scope there"},
    [CAIF_REASON_MAY_CHANGE] = {"may-change",
                                "something on the way to the load may write its bytes"},
};

static struct wording wording_of(caif_reason reason)
{
    if ((size_t)reason >= COUNT_OF(wordings) || !wordings[reason].name) {
        return (struct wording){"unknown", "the reason is unknown"};
    }
    return wordings[reason];
}

const char *caif_reason_name(caif_reason reason)
{
    return wording_of(reason).name;
}

const char *caif_reason_text(caif_reason reason)
{
    return wording_of(reason).text;
}

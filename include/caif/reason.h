/**
 * @file
 * Why two accesses were, or were not, made a pair, and why a loop was not unrolled.
 */
#ifndef CAIF_REASON_H
#define CAIF_REASON_H

#include <caif/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A reason for leaving code alone. The values are permanent; later releases may add more. */
typedef enum caif_reason CAIF_ENUM_BASE {
    CAIF_REASON_NONE = 0,            /**< Nothing stands in the way. */
    CAIF_REASON_NOT_A_PAIR = 1,      /**< Not two loads or two stores, in order, in one block. */
    CAIF_REASON_TOO_FAR = 2,         /**< Too many instructions lie between head and tail. */
    CAIF_REASON_ALREADY_PAIRED = 3,  /**< The head or the tail belongs to another pair. */
    CAIF_REASON_VOLATILE = 4,        /**< A volatile access would move or be crossed. */
    CAIF_REASON_ATOMIC = 5,          /**< An atomic access or a fence would move or be crossed. */
    CAIF_REASON_DEPENDS_ON_HEAD = 6, /**< The tail needs the value that the head loads. */
    CAIF_REASON_IMMOVABLE = 7,       /**< The chain holds an instruction that cannot move. */
    CAIF_REASON_TAIL_CONFLICT = 8,   /**< The tail would cross a conflicting access. */
    CAIF_REASON_CHAIN_CONFLICT = 9,  /**< A load that the tail needs would cross a write to it. */
    CAIF_REASON_HEAD_CONFLICT = 10,  /**< The tail, or a load it needs, may overlap a head store. */
    CAIF_REASON_MAY_NOT_RETURN = 11, /**< A call in between may exit, unwind or run for ever. */
    CAIF_REASON_SYNCHRONIZES = 12,   /**< A call in between may synchronize with another thread. */
    CAIF_REASON_BARRIER = 13,        /**< Nothing may cross an instruction in between. */
    CAIF_REASON_SCOPE = 14,          /**< An access would leave its `noalias` scope. */
    CAIF_REASON_SINK_CONFLICT = 60,  /**< The head would sink past a conflicting access. */
    CAIF_REASON_DEPENDENT_CONFLICT = 61, /**< So would an access that needs the head's value. */

    CAIF_REASON_REQUESTED = 15,         /**< An option or the caller asked for no more. */
    CAIF_REASON_STALE = 16,             /**< An access was deleted after the plan was built. */
    CAIF_REASON_NOT_FUSIBLE = 17,       /**< The addresses are not known to fit the rules. */
    CAIF_REASON_TARGET = 18,            /**< The module is not for RISC-V. */
    CAIF_REASON_OPTNONE = 19,           /**< The function is `optnone` or `naked`. */
    CAIF_REASON_OPTSIZE = 20,           /**< The function is optimised for size. */
    CAIF_REASON_NOT_RV64 = 21,          /**< Packing needs an RV64 target triple. */
    CAIF_REASON_SANITIZED = 22,         /**< A sanitizer or hardening must see each access. */
    CAIF_REASON_ADDRESS_SPACE = 23,     /**< An access is outside address space 0. */
    CAIF_REASON_TYPE = 24,              /**< The target has no one instruction for a type. */
    CAIF_REASON_MISALIGNED = 25,        /**< An access may be misaligned. */
    CAIF_REASON_PACKING_COSTS = 26,     /**< Packing would hide a saving from the back end. */
    CAIF_REASON_PRESSURE = 27,          /**< Pairing, or packing, may cause a spill. */
    CAIF_REASON_LIVE_ACROSS_CALL = 62,  /**< One more value would have to outlive a call. */
    CAIF_REASON_CRITICAL_LOAD = 63,     /**< The pair may delay a load that a loop waits for. */
    CAIF_REASON_PACKING_NEEDLESS = 64,  /**< Outside innermost loops, clustering does as well. */
    CAIF_REASON_LOOP_HINT = 28,         /**< The loop is unrolled already, or has a pragma. */
    CAIF_REASON_LOOP_TOO_LARGE = 29,    /**< The loop reaches the option `unroll_limit`. */
    CAIF_REASON_LOOP_NO_ACCESS = 30,    /**< The loop neither loads nor stores. */
    CAIF_REASON_LOOP_NOT_COUNTED = 31,  /**< The loop does not end on a simple counter alone. */
    CAIF_REASON_LOOP_NOT_COPYABLE = 32, /**< The loop holds what must not be copied. */
    CAIF_REASON_LOOP_EFFECTS = 70, /**< The loop has a call or an access that must keep its turn. */
    CAIF_REASON_LOOP_DIVERGES = 71,   /**< Iterations cannot share their inner loops. */
    CAIF_REASON_LOOP_DEPENDENCE = 72, /**< Iterations may meet in memory. */
    CAIF_REASON_NO_MEMORY_RULE = 33,  /**< No rule pairs the kinds of access that are here. */
    CAIF_REASON_LOOP_COLD = 34,       /**< The loop hardly ever runs. */
    CAIF_REASON_LOOP_SHORT = 35,      /**< The loop runs too few iterations. */
    CAIF_REASON_LOOP_NO_GAIN = 36,    /**< The loop would gain too little for its size. */
    CAIF_REASON_LOOP_SPILLS = 37,     /**< The loop would run out of registers. */
    CAIF_REASON_GROWTH = 38,          /**< The code has grown as much as it may. */

    CAIF_REASON_UNLIKELY = 130,   /**< The load is needed less often than `speculate_threshold`. */
    CAIF_REASON_COLD = 131,       /**< The load hardly ever runs. */
    CAIF_REASON_OTHER_LOOP = 132, /**< The load would enter, leave or cross a loop. */
    CAIF_REASON_NO_GAIN = 133,    /**< The load would gain no partner, and hide little latency. */

    CAIF_REASON_ANALYSIS_BUDGET = 80, /**< An analysis used up the option `analysis_budget`. */
    CAIF_REASON_UNCHECKABLE = 50,     /**< An address has no range that a check could compare. */
    CAIF_REASON_TOO_MANY_CHECKS = 51, /**< A run-time check would compare too many ranges. */

    CAIF_REASON_MAY_FAULT = 110,    /**< The load might fault if it ran earlier. */
    CAIF_REASON_MAY_BE_FREED = 111, /**< The memory may be freed, unmapped or out of scope there. */
    CAIF_REASON_MAY_CHANGE = 112,   /**< Something on the way to the load may write its bytes. */
} caif_reason;

/**
 * Names a reason, for remarks and scripts. Names are as permanent as the values.
 * @param reason Any value.
 * @return A static string such as "tail-conflict"; "unknown" for a value that is not a reason.
 */
CAIF_API const char *caif_reason_name(caif_reason reason);

/**
 * Explains a reason to a person. The wording may change between releases.
 * @param reason Any value.
 * @return A static sentence, without a capital or a full stop.
 */
CAIF_API const char *caif_reason_text(caif_reason reason);

#ifdef __cplusplus
}
#endif

#endif

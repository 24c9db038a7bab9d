/**
 * @file
 * Why two accesses were, or were not, made a pair.
 */
#ifndef CAIF_REASON_H
#define CAIF_REASON_H

#include <caif/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A reason for leaving code alone. The values are permanent; later releases may add more. */
typedef enum caif_reason {
    CAIF_REASON_NONE = 0,            /**< Nothing stands in the way. */
    CAIF_REASON_NOT_A_PAIR = 1,      /**< Not two loads or two stores, in order, in one block. */
    CAIF_REASON_TOO_FAR = 2,         /**< Too many instructions lie between head and tail. */
    CAIF_REASON_ALREADY_PAIRED = 3,  /**< The head or the tail belongs to another pair. */
    CAIF_REASON_VOLATILE = 4,        /**< A volatile access would move or be crossed. */
    CAIF_REASON_ATOMIC = 5,          /**< An atomic access or a fence would move or be crossed. */
    CAIF_REASON_DEPENDS_ON_HEAD = 6, /**< The tail needs the value that the head loads. */
    CAIF_REASON_IMMOVABLE = 7,       /**< The tail needs an instruction that cannot move. */
    CAIF_REASON_TAIL_CONFLICT = 8,   /**< The tail would cross a conflicting access. */
    CAIF_REASON_CHAIN_CONFLICT = 9,  /**< A load that the tail needs would cross a write to it. */
    CAIF_REASON_HEAD_CONFLICT = 10,  /**< The tail, or a load it needs, may overlap a head store. */
    CAIF_REASON_MAY_NOT_RETURN = 11, /**< A call in between may exit, unwind or run for ever. */
    CAIF_REASON_SYNCHRONIZES = 12,   /**< A call in between may synchronize with another thread. */
    CAIF_REASON_BARRIER = 13,        /**< Nothing may cross an instruction in between. */
    CAIF_REASON_SCOPE = 14,          /**< An access would leave its `noalias` scope. */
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

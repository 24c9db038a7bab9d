/* What a function's own attributes and its module's triple say about the code it will become. */
#ifndef IR_TARGET_H
#define IR_TARGET_H

#include "ir/access.h"

/* What the cost models assume of every core. */
enum {
    CACHE_LINE_BYTES = 64
};

enum architecture {
    ARCHITECTURE_UNSTATED,
    ARCHITECTURE_RV32,
    ARCHITECTURE_RV64,
    ARCHITECTURE_OTHER,
};

struct target {
    enum architecture architecture;
    bool has_float;
    bool has_double;
    bool has_prefetch;      /* Zicbop. */
    bool allows_misaligned; /* The back end emits a misaligned access whole, not byte by byte. */
    bool is_unoptimized;
    bool prefers_small_code;
    bool is_sanitized;
};

/*
 * A feature that the function does not name counts as absent, whatever a back end may be told. Only
 * a function that names none at all has F and D from the module's ABI, if that is `lp64d`.
 */
struct target target_describe(const struct ir_module *ir, LLVMValueRef function);

/* Whether some text, such as "+reserve-x", occurs in the function's list of features. */
bool target_mentions_feature(LLVMValueRef function, const char *text);

/* Whether the function lists its features, and is for no processor in particular. */
bool target_takes_tuning(LLVMValueRef function);

/* Adds a feature to the list of a function that has one. False when memory runs out. */
bool target_add_feature(LLVMValueRef function, const char *name);

/* Whether the function has any attribute of a NULL-terminated list. */
bool function_has_any(LLVMValueRef function, const char *const *names);

/* Whether the back end will make an access byte by byte, for want of alignment. */
bool target_splits(const struct target *target, const struct access *access);

#endif

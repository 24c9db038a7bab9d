#include "ir/target.h"

#include <stdio.h>
#include <string.h>

#include "support/arena.h"

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static enum architecture architecture_of(const struct ir_module *ir)
{
    const char *triple = LLVMGetTarget(ir->module);
    if (triple[0] == '\0') {
        return ARCHITECTURE_UNSTATED;
    }
    if (starts_with(triple, "riscv32")) {
        return ARCHITECTURE_RV32;
    }
    bool is_rv64 = starts_with(triple, "riscv64") && LLVMPointerSize(ir->layout) == 8;
    return is_rv64 ? ARCHITECTURE_RV64 : ARCHITECTURE_OTHER;
}

static LLVMAttributeRef features_of(LLVMValueRef function)
{
    static const char key[] = "target-features";
    return LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, sizeof key - 1);
}

/* The sign of a feature's last mention in a list such as "+m,+f,-d"; zero if there is none. */
static char feature_sign(LLVMValueRef function, const char *name)
{
    LLVMAttributeRef attribute = features_of(function);
    unsigned length = 0;
    const char *list = attribute ? LLVMGetStringAttributeValue(attribute, &length) : "";

    char sign = 0;
    for (size_t start = 0; start < length;) {
        const char *comma = memchr(list + start, ',', length - start);
        size_t end = comma ? (size_t)(comma - list) : length;
        if (end - start == 1 + strlen(name) && memcmp(list + start + 1, name, strlen(name)) == 0) {
            sign = list[start];
        }
        start = end + 1;
    }
    return sign;
}

/* Whether the module's calling convention is that one. */
static bool has_abi(const struct ir_module *ir, const char *name)
{
    static const char key[] = "target-abi";
    LLVMMetadataRef flag = LLVMGetModuleFlag(ir->module, key, sizeof key - 1);
    unsigned length = 0;
    const char *abi = flag ? LLVMGetMDString(LLVMMetadataAsValue(ir->context, flag), &length) : "";
    return abi && length == strlen(name) && memcmp(abi, name, length) == 0;
}

bool target_mentions_feature(LLVMValueRef function, const char *text)
{
    LLVMAttributeRef attribute = features_of(function);
    unsigned length = 0;
    const char *list = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
    return list && memmem(list, length, text, strlen(text));
}

static bool names_a_processor(LLVMValueRef function, const char *key)
{
    LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                                               key, (unsigned)strlen(key));
    unsigned length = 0;
    const char *name = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
    return length > 0 && !starts_with(name, "generic");
}

/* A function's list replaces the back end's own, so one that has none cannot be given one. */
bool target_takes_tuning(LLVMValueRef function)
{
    return target_mentions_feature(function, "+") && !names_a_processor(function, "target-cpu") &&
           !names_a_processor(function, "tune-cpu");
}

bool target_add_feature(LLVMValueRef function, const char *name)
{
    unsigned length;
    const char *list = LLVMGetStringAttributeValue(features_of(function), &length);
    size_t bytes = length + sizeof ",+" + strlen(name);

    struct arena arena = {0};
    char *longer = ARENA_NEW(&arena, char, bytes);
    if (longer) {
        (void)snprintf(longer, bytes, "%.*s,+%s", (int)length, list, name);
        LLVMAddTargetDependentFunctionAttr(function, "target-features", longer);
    }
    arena_release(&arena);
    return longer != NULL;
}

/* A name that is not built into LLVM has kind 0, and may be that of a string attribute. */
bool function_has_any(LLVMValueRef function, const char *const *names)
{
    LLVMAttributeIndex index = LLVMAttributeFunctionIndex;
    for (; *names; names++) {
        unsigned length = (unsigned)strlen(*names);
        unsigned kind = LLVMGetEnumAttributeKindForName(*names, length);
        if (kind != 0 ? LLVMGetEnumAttributeAtIndex(function, index, kind)
                      : LLVMGetStringAttributeAtIndex(function, index, *names, length)) {
            return true;
        }
    }
    return false;
}

struct target target_describe(const struct ir_module *ir, LLVMValueRef function)
{
    static const char *const unoptimized[] = {"optnone", "naked", NULL};
    static const char *const small[] = {"optsize", "minsize", NULL};
    static const char *const sanitizers[] = {
        "sanitize_address", "sanitize_hwaddress",           "sanitize_memory", "sanitize_memtag",
        "sanitize_thread",  "sanitize_numerical_stability", "sanitize_type",   NULL,
    };

    /* D implies F, and so the removal of F removes D. */
    char float_sign = feature_sign(function, "f");
    bool has_double = feature_sign(function, "d") == '+' && float_sign != '-';
    if (!features_of(function)) {
        /* The back end's own features apply, and they must include what the ABI needs. */
        has_double = has_abi(ir, "lp64d");
    }
    return (struct target){
        .architecture = architecture_of(ir),
        .has_float = float_sign == '+' || has_double,
        .has_double = has_double,
        .has_prefetch = feature_sign(function, "zicbop") == '+',
        .allows_misaligned = feature_sign(function, "unaligned-scalar-mem") == '+',
        .is_unoptimized = function_has_any(function, unoptimized),
        .prefers_small_code = function_has_any(function, small),
        .is_sanitized = function_has_any(function, sanitizers),
    };
}

bool target_splits(const struct target *target, const struct access *access)
{
    return !target->allows_misaligned && LLVMGetAlignment(access->instruction) < access->size_bytes;
}

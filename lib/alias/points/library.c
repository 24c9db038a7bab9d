#include "alias/points/library.h"

#include <string.h>

#include "ir/effects.h"
#include "ir/walk.h"

static const struct {
    const char *name;
    enum library_role role;
} allocators[] = {
    {"malloc", LIBRARY_ALLOCATES},    {"calloc", LIBRARY_ALLOCATES},
    {"memalign", LIBRARY_ALLOCATES},  {"aligned_alloc", LIBRARY_ALLOCATES},
    {"_Znwm", LIBRARY_ALLOCATES},     {"_Znam", LIBRARY_ALLOCATES},
    {"realloc", LIBRARY_REALLOCATES}, {"free", LIBRARY_FREES},
    {"_ZdlPv", LIBRARY_FREES},        {"_ZdlPvm", LIBRARY_FREES},
    {"_ZdaPv", LIBRARY_FREES},        {"_ZdaPvm", LIBRARY_FREES},
};

static bool is_named(const char *text, size_t length, const char *name)
{
    return length == strlen(name) && memcmp(text, name, length) == 0;
}

static enum library_role role_by_name(const char *name, size_t length)
{
    for (size_t index = 0; index < COUNT_OF(allocators); index++) {
        if (is_named(name, length, allocators[index].name)) {
            return allocators[index].role;
        }
    }
    return LIBRARY_OTHER;
}

/* The linker's --wrap puts one function in another's place, and sbrk supplies the heap. */
static bool replaces_allocator(LLVMValueRef global)
{
    static const char wrapper[] = "__wrap_";

    size_t length;
    const char *name = LLVMGetValueName2(global, &length);
    if (length > strlen(wrapper) && memcmp(name, wrapper, strlen(wrapper)) == 0) {
        name += strlen(wrapper);
        length -= strlen(wrapper);
    }
    return role_by_name(name, length) != LIBRARY_OTHER || is_named(name, length, "sbrk") ||
           is_named(name, length, "_sbrk");
}

bool library_is_replaced(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION (function, module) {
        if (!LLVMIsDeclaration(function) && replaces_allocator(function)) {
            return true;
        }
    }
    FOR_EACH_ALIAS (alias, module) {
        if (replaces_allocator(alias)) {
            return true;
        }
    }
    return false;
}

enum library_role library_role_of(const struct ir_module *ir, LLVMValueRef call)
{
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    if (!callee || LLVMGetNumArgOperands(call) == 0 ||
        (call_has(ir, call, ATTRIBUTE_NOBUILTIN) && !call_has(ir, call, ATTRIBUTE_BUILTIN))) {
        return LIBRARY_OTHER;
    }

    size_t length;
    const char *name = LLVMGetValueName2(callee, &length);
    return role_by_name(name, length);
}

#include "speculate/hints/label.h"

#include <llvm-c/Core.h>
#include <string.h>

static const char marked_key[] = "caif.names";

/* What clang and LLVM call addresses and stack slots, up to the first dot and without a number. */
static const char *const made_up_places[] = {
    "add",  "agg",    "arraydecay", "arrayidx",  "arrayinit", "cleanup", "coerce",
    "gep",  "incdec", "indirect",   "invariant", "ref",       "retval",  "scevgep",
    "this", "tmp",    "uglygep",    "vbase",     "vfn",       "vla",     NULL,
};

/* And other values. A variable may be called `cmp` or `rem`, so these do not apply to places. */
static const char *const made_up_values[] = {
    "and",      "bf",      "bin",      "bound", "brmerge", "call",        "cast",       "cmp",
    "common",   "cond",    "conflict", "conv",  "dec",     "diff",        "div",        "epil",
    "exitcond", "found",   "frombool", "idx",   "idxprom", "inc",         "ind",        "indvar",
    "indvars",  "isempty", "isnull",   "land",  "lcmp",    "lftr",        "lnot",       "loadedv",
    "lor",      "lsr",     "memtmp",   "mul",   "narrow",  "neg",         "niter",      "not",
    "or",       "phi",     "prol",     "rdx",   "rem",     "sext",        "sh",         "sh_prom",
    "shl",      "shr",     "smax",     "smin",  "spec",    "storedv",     "storemerge", "sub",
    "switch",   "tobool",  "trunc",    "umax",  "umin",    "unroll_iter", "vec",        "vtable",
    "wide",     "xor",     "xtraiter", NULL,
};

bool label_is_marked(LLVMModuleRef module)
{
    return LLVMGetNamedMetadata(module, marked_key, sizeof marked_key - 1) != NULL;
}

void label_set_marked(LLVMModuleRef module)
{
    LLVMGetOrInsertNamedMetadata(module, marked_key, sizeof marked_key - 1);
}

static const char *name_of(LLVMValueRef value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length > 0 ? name : "";
}

static bool is_listed(const char *const *list, const char *name, size_t length)
{
    while (*list && (**list != *name || strncmp(*list, name, length) != 0 || (*list)[length])) {
        list++;
    }
    return *list != NULL;
}

static void add_local_name(struct words *words, LLVMValueRef value, const char *name)
{
    size_t length = strcspn(name, ".");
    while (length > 0 && strchr("0123456789", name[length - 1])) {
        length--;
    }

    bool is_place =
        LLVMIsAAllocaInst(value) || LLVMIsAArgument(value) || LLVMIsAGetElementPtrInst(value);
    if (!is_listed(made_up_places, name, length) &&
        (is_place || !is_listed(made_up_values, name, length))) {
        words_add_identifier(words, name, length);
    }
}

/* C's static variables are called "function.variable". Any other dot starts a short suffix. */
static void add_global_name(struct words *words, LLVMValueRef global, const char *name)
{
    const char *dot = strchr(name, '.');
    if (LLVMIsAGlobalVariable(global) && dot && strcspn(dot + 1, ".0123456789") > 1) {
        name = dot + 1;
    }
    if (LLVMGetLinkage(global) != LLVMPrivateLinkage) {
        words_add_symbol(words, name, strcspn(name, "."));
    }
}

void label_add_words(struct words *words, LLVMValueRef value)
{
    const char *name = name_of(value);
    if (LLVMIsAGlobalValue(value)) {
        add_global_name(words, value, name);
    } else if (*name == '[') {
        words_add_identifier(words, name, strcspn(name, "+-]"));
    } else if (*name) {
        add_local_name(words, value, name);
    }
}

bool label_read(LLVMValueRef value, struct label *label)
{
    const char *name = name_of(value);
    *label = (struct label){0};
    if (*name != '[') {
        return false;
    }

    const char *result = name + strcspn(name, "+-]");
    words_add_identifier(&label->sources, name, (size_t)(result - name));
    words_add_identifier(&label->result, result, strcspn(result, "]"));
    label->is_opposite = *result == '-';
    return true;
}

static char *write_words(char *end, char opening, const struct words *words)
{
    *end++ = opening;
    for (size_t index = 0; index < words->count; index++) {
        if (index > 0) {
            *end++ = ',';
        }
        size_t length = strlen(words->items[index]);
        memcpy(end, words->items[index], length);
        end += length;
    }
    return end;
}

void label_write(LLVMValueRef instruction, const struct label *label)
{
    char name[2 * MOST_WORDS * WORD_BYTES + 1];
    char *end = write_words(name, '[', &label->sources);
    if (label->result.count > 0) {
        end = write_words(end, label->is_opposite ? '-' : '+', &label->result);
    }
    *end++ = ']';
    LLVMSetValueName2(instruction, name, (size_t)(end - name));
}

#include "ise/lift/labels.h"

#include <string.h>

struct known_type {
    const char *text;
    uint32_t number;
};

struct entry {
    struct label label;
    enum role role;
    LLVMTypeRef operand_types[MOST_OPERANDS];
    struct entry *next;
};

static const struct known_type *know_type(struct labels *labels, LLVMTypeRef type)
{
    struct known_type *known = map_find(&labels->types, pointer_key(type));
    if (known) {
        return known;
    }

    char *printed = LLVMPrintTypeToString(type);
    const char *text = arena_copy_text(labels->arena, printed, strlen(printed));
    LLVMDisposeMessage(printed);
    known = ARENA_NEW(labels->arena, struct known_type, 1);
    if (!text || !known || !map_put(labels->arena, &labels->types, pointer_key(type), known)) {
        return NULL;
    }
    *known = (struct known_type){text, labels->type_count++};
    return known;
}

/* FNV-1a. */
static uint64_t hash_label(const struct label *label)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325) + label->type_number;
    for (const char *letter = label->text; *letter; letter++) {
        hash = (hash ^ (unsigned char)*letter) * UINT64_C(0x100000001b3);
    }
    return hash;
}

static bool are_alike(const struct entry *first, const struct entry *second)
{
    bool is_same = first->role == second->role && first->label.type == second->label.type &&
                   strcmp(first->label.text, second->label.text) == 0;
    for (size_t index = 0; index < MOST_OPERANDS; index++) {
        is_same = is_same && first->operand_types[index] == second->operand_types[index];
    }
    return is_same;
}

static const struct label *intern(struct labels *labels, struct entry wanted, LLVMTypeRef type)
{
    const struct known_type *known = know_type(labels, type);
    if (!known) {
        return NULL;
    }
    wanted.label.type = known->text;
    wanted.label.type_number = known->number;

    uint64_t hash = hash_label(&wanted.label);
    wanted.next = map_find(&labels->entries, hash);
    for (const struct entry *entry = wanted.next; entry; entry = entry->next) {
        if (are_alike(entry, &wanted)) {
            return &entry->label;
        }
    }

    struct entry *entry = ARENA_NEW(labels->arena, struct entry, 1);
    const char *text = arena_copy_text(labels->arena, wanted.label.text, strlen(wanted.label.text));
    if (!entry || !text || !map_put(labels->arena, &labels->entries, hash, entry)) {
        return NULL;
    }
    *entry = wanted;
    entry->label.text = text;
    entry->label.number = labels->count++;
    return &entry->label;
}

const struct label *label_of_type(struct labels *labels, enum role role, LLVMTypeRef type)
{
    struct entry wanted = {.label.text = role == ROLE_INPUT ? "input" : "fixed", .role = role};
    return intern(labels, wanted, type);
}

const struct label *label_of_constant(struct labels *labels, LLVMValueRef constant)
{
    /* LLVM prints the type, and then the value as one word. */
    char *printed = LLVMPrintValueToString(constant);
    const char *space = strrchr(printed, ' ');
    struct entry wanted = {.label.text = space ? space + 1 : printed, .role = ROLE_CONSTANT};
    const struct label *label = intern(labels, wanted, LLVMTypeOf(constant));
    LLVMDisposeMessage(printed);
    return label;
}

const struct label *label_of_operation(struct labels *labels, LLVMValueRef instruction,
                                       const struct operation *operation,
                                       const struct component_table *components)
{
    struct component cost = operation_cost(operation, components);
    struct entry wanted = {
        .label.text = operation->text,
        .label.is_commutative = operation->is_commutative,
        .label.delay_millicycles = cost.delay_millicycles,
        .label.area_milliadders = cost.area_milliadders,
        .role = ROLE_OPERATION,
    };

    size_t count = 0;
    for (int index = 0; index < LLVMGetNumOperands(instruction); index++) {
        if (!operation_absorbs(instruction, index)) {
            wanted.operand_types[count++] = LLVMTypeOf(LLVMGetOperand(instruction, index));
        }
    }
    return intern(labels, wanted, LLVMTypeOf(instruction));
}

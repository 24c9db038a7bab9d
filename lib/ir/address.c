#include "ir/address.h"

#include "ir/gep.h"
#include "ir/integer.h"
#include "ir/recurrence.h"

static unsigned pointer_width(const struct addresses *addresses, LLVMValueRef pointer)
{
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
    return 8 * LLVMPointerSizeForAS(addresses->ir->layout, space);
}

/* Adds `index` elements to an address. A narrow index is sign-extended, a wide one truncated. */
static void add_elements(struct addresses *addresses, struct address *address, LLVMTypeRef element,
                         LLVMValueRef index)
{
    enum reading reading = integer_width(index) < address->width_bits ? READ_SIGNED : READ_MODULAR;
    symbols_add(&addresses->symbols, &address->offset, integer_read(addresses, index, reading),
                LLVMABISizeOfType(addresses->ir->layout, element));
}

/* Adds the offset of a getelementptr that yields one pointer. False if it is not a polynomial. */
static bool add_indices(struct addresses *addresses, struct address *address, LLVMValueRef gep)
{
    if (!ir_has_fixed_size(LLVMGetGEPSourceElementType(gep))) {
        return false;
    }

    for (struct gep_index index = {0}; gep_next_index(addresses->ir, gep, &index);) {
        if (index.kind == GEP_ELEMENTS) {
            add_elements(addresses, address, index.type, index.value);
        } else if (index.kind == GEP_FIELD) {
            address->offset.constant += index.field_offset_bytes;
        } else {
            return false;
        }
    }
    return true;
}

static bool expand_recurrence(struct addresses *addresses, LLVMValueRef phi,
                              struct address *address)
{
    struct recurrence recurrence;
    if (!addresses_may_unfold(addresses, phi) || !recurrence_match(phi, &recurrence)) {
        return false;
    }

    struct address step = {.width_bits = pointer_width(addresses, phi)};
    for (size_t index = 0; index < recurrence.increment_count; index++) {
        if (!add_indices(addresses, &step, recurrence.increments[index].instruction)) {
            return false;
        }
    }

    struct symbols *symbols = &addresses->symbols;
    *address = address_of(addresses, recurrence.start);
    symbols_add(symbols, &address->offset,
                symbols_accumulate(symbols, recurrence.header, &step.offset), 1);
    return true;
}

static bool expand(struct addresses *addresses, LLVMValueRef pointer, struct address *address)
{
    if (ir_opcode(pointer) != LLVMGetElementPtr) {
        return expand_recurrence(addresses, pointer, address);
    }
    *address = address_of(addresses, LLVMGetOperand(pointer, 0));
    return add_indices(addresses, address, pointer);
}

static struct address describe_afresh(struct addresses *addresses, LLVMValueRef pointer)
{
    unsigned width_bits = pointer_width(addresses, pointer);
    bool is_plain_number = width_bits <= 64 && !addresses->ir->has_narrow_indices;

    struct address address;
    addresses->depth++;
    bool expanded =
        is_plain_number && addresses_may_descend(addresses) && expand(addresses, pointer, &address);
    addresses->depth--;
    if (!expanded) {
        return (struct address){.base = pointer, .width_bits = min_u64(width_bits, 64)};
    }

    polynomial_truncate(&address.offset, width_bits);
    return address;
}

struct address address_of(struct addresses *addresses, LLVMValueRef pointer)
{
    struct address *cached = map_find(&addresses->pointers, pointer_key(pointer));
    if (cached) {
        return *cached;
    }

    struct address address = describe_afresh(addresses, pointer);
    cached = ARENA_NEW(&addresses->symbols.arena, struct address, 1);
    if (cached) {
        *cached = address;
        map_put(&addresses->symbols.arena, &addresses->pointers, pointer_key(pointer), cached);
    }
    return address;
}

bool address_distance(const struct address *from, const struct address *to, int64_t *distance_bytes)
{
    if (from->base != to->base || !polynomial_same_terms(&from->offset, &to->offset)) {
        return false;
    }
    *distance_bytes =
        signed_low_bits(to->offset.constant - from->offset.constant, from->width_bits);
    return true;
}

void addresses_forget(struct addresses *addresses)
{
    arena_release(&addresses->symbols.arena);
    *addresses = (struct addresses){.ir = addresses->ir, .scope = addresses->scope};
}

/*
 * A tag is (base type, accessed type, offset). A type is its name followed by (member, offset)
 * pairs, where a scalar's only member is the more general type that it may alias, and a root has
 * none. So from any tag one path leads down: through the enclosing structures to the scalar that is
 * accessed, then through `char` to the root. Two accesses may alias when one's path meets the
 * other's tag.
 */
#include "alias/tbaa.h"

enum {
    TBAA_LONGEST_PATH = 64
};

/* An offset within a type. */
struct place {
    LLVMValueRef type;
    uint64_t offset;
};

struct path {
    LLVMValueRef accessed_type;
    size_t length;
    struct place places[TBAA_LONGEST_PATH];
};

static bool is_type(LLVMValueRef node)
{
    /* The newer format, which clang does not emit by default, puts a node in the name's place. */
    return LLVMIsAMDNode(node) && LLVMGetNumOperands(node) > 0 &&
           LLVMIsAMDString(LLVMGetOperand(node, 0));
}

/* An offset that is left out is zero. */
static bool read_offset(LLVMValueRef node, int index, uint64_t *offset)
{
    *offset = 0;
    if (index >= LLVMGetNumOperands(node)) {
        return true;
    }

    LLVMValueRef number = LLVMGetOperand(node, index);
    if (!is_word_constant(number)) {
        return false;
    }
    *offset = LLVMConstIntGetZExtValue(number);
    return true;
}

/* The last member that starts at or before the place; its type is NULL if there is none. */
static struct place member_at(struct place place)
{
    struct place member = {0};
    for (int index = 1; index < LLVMGetNumOperands(place.type); index += 2) {
        uint64_t start;
        if (!read_offset(place.type, index + 1, &start)) {
            return (struct place){0};
        }
        if (start > place.offset) {
            break;
        }
        member = (struct place){LLVMGetOperand(place.type, index), place.offset - start};
    }
    return member;
}

/* False unless the tag is well formed and its path reaches a root. */
static bool trace_path(LLVMValueRef tag, struct path *path)
{
    struct place place;
    if (LLVMGetNumOperands(tag) < 3 || !read_offset(tag, 2, &place.offset)) {
        return false;
    }
    place.type = LLVMGetOperand(tag, 0);
    path->accessed_type = LLVMGetOperand(tag, 1);

    path->length = 0;
    while (path->length < TBAA_LONGEST_PATH && is_type(place.type)) {
        path->places[path->length++] = place;
        if (LLVMGetNumOperands(place.type) == 1) {
            return true;
        }
        place = member_at(place);
    }
    return false;
}

static LLVMValueRef root_of(const struct path *path)
{
    return path->places[path->length - 1].type;
}

static bool path_meets_tag(const struct path *path, const struct path *other)
{
    struct place tag = other->places[0];
    for (size_t index = 0; index < path->length; index++) {
        struct place place = path->places[index];
        if (place.type == tag.type) {
            bool covers_whole_type =
                tag.type == path->accessed_type || tag.type == other->accessed_type;
            return covers_whole_type || place.offset == tag.offset;
        }
    }
    return false;
}

bool tbaa_is_disjoint(const struct ir_module *ir, LLVMValueRef first, LLVMValueRef second)
{
    LLVMValueRef first_tag = ir_metadata(ir, first, METADATA_TBAA);
    LLVMValueRef second_tag = ir_metadata(ir, second, METADATA_TBAA);
    if (!first_tag || !second_tag || first_tag == second_tag) {
        return false;
    }

    /* Different roots are different type systems, which promise each other nothing. */
    struct path left;
    struct path right;
    return trace_path(first_tag, &left) && trace_path(second_tag, &right) &&
           root_of(&left) == root_of(&right) && !path_meets_tag(&left, &right) &&
           !path_meets_tag(&right, &left);
}

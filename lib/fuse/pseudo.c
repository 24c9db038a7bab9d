/* Writes packed pairs as inline assembly. pack.h shows the form; pack.c chose the operands. */
#include <stdio.h>
#include <string.h>

#include "fuse/pack.h"
#include "ir/edit.h"
#include "ir/version.h"

/* How one half appears in the assembly. */
struct half {
    char mnemonic[sizeof "flwu"];
    const char *constraint;
    LLVMValueRef stored;
    LLVMTypeRef register_type;
};

static void spell(struct half *half, char operation, uint64_t size_bytes, bool is_unsigned)
{
    bool floating = ir_is_float_or_double(half->register_type);
    (void)snprintf(half->mnemonic, sizeof half->mnemonic, "%s%c%c%s", floating ? "f" : "",
                   operation, "bhwd"[__builtin_ctzll(size_bytes)], is_unsigned ? "u" : "");
    half->constraint = floating ? "f" : "r";
}

static struct half describe_load(const struct ir_module *ir, const struct access *load,
                                 enum extension extension)
{
    LLVMTypeRef wide = LLVMInt64TypeInContext(ir->context);
    struct half half = {.register_type = extension == EXTENSION_NONE ? load->type : wide};
    spell(&half, 'l', load->size_bytes, extension == EXTENSION_ZERO);
    return half;
}

/* Like the back end, stores a floating constant from an integer register, and zero from `zero`. */
static struct half describe_store(const struct ir_module *ir, const struct access *store)
{
    struct half half = {.stored = LLVMGetOperand(store->instruction, 0)};
    if (LLVMIsAConstantFP(half.stored)) {
        LLVMTypeRef bits = LLVMIntTypeInContext(ir->context, 8 * (unsigned)store->size_bytes);
        half.stored = LLVMConstBitCast(half.stored, bits);
    }
    half.register_type = LLVMTypeOf(half.stored);
    spell(&half, 's', store->size_bytes, false);
    if (LLVMIsNull(half.stored)) {
        half.constraint = "J";
    }
    return half;
}

struct assembly {
    char text[96];
    char constraints[32 + 2 * MOST_ANCHORS];
    LLVMTypeRef result;
    LLVMValueRef arguments[5 + MOST_ANCHORS];
    unsigned argument_count;
};

/* The first result is written while the base is still needed, so it may not share its register. */
static void assemble_loads(const struct ir_module *ir, const struct pack *pack,
                           struct assembly *assembly)
{
    struct half head = describe_load(ir, &pack->halves[0], pack->extensions[0]);
    struct half tail = describe_load(ir, &pack->halves[1], pack->extensions[1]);
    (void)snprintf(assembly->text, sizeof assembly->text, "%s $0, $3+$2 # caif.pair\n%s $1, $4+$2",
                   head.mnemonic, tail.mnemonic);
    (void)snprintf(assembly->constraints, sizeof assembly->constraints, "=&%s,=%s,*A,i,i",
                   head.constraint, tail.constraint);

    LLVMTypeRef results[] = {head.register_type, tail.register_type};
    assembly->result = LLVMStructTypeInContext(ir->context, results, 2, false);
}

/* Only an output constraint tells the back end that memory is written. */
static void assemble_stores(const struct ir_module *ir, const struct pack *pack,
                            struct assembly *assembly)
{
    struct half head = describe_store(ir, &pack->halves[0]);
    struct half tail = describe_store(ir, &pack->halves[1]);
    (void)snprintf(assembly->text, sizeof assembly->text,
                   "%s ${1:z}, $3+$0 # caif.pair\n%s ${2:z}, $4+$0", head.mnemonic, tail.mnemonic);
    (void)snprintf(assembly->constraints, sizeof assembly->constraints, "=*A,%s,%s,i,i",
                   head.constraint, tail.constraint);

    assembly->result = LLVMVoidTypeInContext(ir->context);
    assembly->arguments[assembly->argument_count++] = head.stored;
    assembly->arguments[assembly->argument_count++] = tail.stored;
}

/* The text never names them. */
static void add_anchors(const struct anchors *anchors, struct assembly *assembly)
{
    char *end = assembly->constraints + strlen(assembly->constraints);
    for (unsigned index = 0; index < anchors->count; index++) {
        assembly->arguments[assembly->argument_count++] = anchors->values[index];
        *end++ = ',';
        *end++ = 'f';
    }
    *end = '\0';
}

static LLVMValueRef build_assembly(LLVMBuilderRef builder, struct assembly *assembly)
{
    LLVMTypeRef parameters[COUNT_OF(assembly->arguments)];
    for (unsigned index = 0; index < assembly->argument_count; index++) {
        parameters[index] = LLVMTypeOf(assembly->arguments[index]);
    }
    LLVMTypeRef type =
        LLVMFunctionType(assembly->result, parameters, assembly->argument_count, false);
    LLVMValueRef callee = LLVMGetInlineAsm(type, assembly->text, strlen(assembly->text),
                                           assembly->constraints, strlen(assembly->constraints),
                                           false, false, LLVMInlineAsmDialectATT, false);
    return LLVMBuildCall2(builder, type, callee, assembly->arguments, assembly->argument_count, "");
}

static void add_attribute(const struct ir_module *ir, LLVMValueRef call, enum attribute attribute,
                          uint64_t value)
{
    LLVMAddCallSiteAttribute(
        call, LLVMAttributeFunctionIndex,
        LLVMCreateEnumAttribute(ir->context, ir->attribute_kinds[attribute], value));
}

static void describe_effects(const struct ir_module *ir, LLVMValueRef call, caif_mod_ref effect)
{
    add_attribute(ir, call, ATTRIBUTE_NOUNWIND, 0);
    add_attribute(ir, call, ATTRIBUTE_WILLRETURN, 0);
    add_attribute(ir, call, ATTRIBUTE_MEMORY, version_argument_memory(effect));
}

/* The base is not captured, which matters to the functions that are yet to be optimised. */
static void describe_memory_operand(const struct ir_module *ir, LLVMValueRef call)
{
    static const char name[] = "elementtype";
    unsigned kind = LLVMGetEnumAttributeKindForName(name, sizeof name - 1);
    LLVMAddCallSiteAttribute(
        call, 1, LLVMCreateTypeAttribute(ir->context, kind, LLVMInt8TypeInContext(ir->context)));
    LLVMAddCallSiteAttribute(
        call, 1, LLVMCreateEnumAttribute(ir->context, ir->attribute_kinds[ATTRIBUTE_CAPTURES], 0));
}

static LLVMValueRef build_call(const struct ir_module *ir, LLVMBuilderRef builder,
                               const struct pack *pack)
{
    caif_mod_ref effect = pack->halves[0].effect;
    struct assembly assembly = {.arguments = {pack->base}, .argument_count = 1};
    (effect == CAIF_MOD_REF_READ ? assemble_loads : assemble_stores)(ir, pack, &assembly);
    for (int half = 0; half < 2; half++) {
        assembly.arguments[assembly.argument_count++] = LLVMConstInt(
            LLVMInt64TypeInContext(ir->context), (uint64_t)pack->offsets_bytes[half], true);
    }
    add_anchors(&pack->anchors, &assembly);

    LLVMPositionBuilderBefore(builder, pack->halves[0].instruction);
    edit_locate_at(builder, pack->halves[0].instruction);
    LLVMValueRef call = build_assembly(builder, &assembly);
    describe_memory_operand(ir, call);
    describe_effects(ir, call, effect);
    return call;
}

/* The copy is assembly, since the back end would see through any other. */
bool pack_apart(struct addresses *addresses, const struct access *load)
{
    LLVMValueRef base = ir_without_offsets(load->pointer);
    int64_t offset_bytes;
    if (LLVMIsACallInst(base) ||
        !addresses_distance(addresses, base, load->pointer, &offset_bytes)) {
        return false;
    }

    const struct ir_module *ir = addresses->ir;
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir->context);
    LLVMPositionBuilderBefore(builder, load->instruction);
    edit_locate_at(builder, load->instruction);
    struct assembly assembly = {"mv $0, $1", "=&r,r", LLVMTypeOf(base), {base}, 1};
    LLVMValueRef copy = build_assembly(builder, &assembly);
    describe_effects(ir, copy, CAIF_MOD_REF_NONE);
    LLVMSetOperand(load->instruction, 0, edit_build_offset(builder, copy, offset_bytes));
    LLVMDisposeBuilder(builder);
    return true;
}

/* Truncates a register, saying which extension it holds so that the back end need not redo it. */
static LLVMValueRef build_narrowed(LLVMBuilderRef builder, LLVMValueRef wide, LLVMTypeRef type,
                                   bool is_signed)
{
    if (type == LLVMTypeOf(wide)) {
        return wide;
    }
    LLVMValueRef narrow = LLVMBuildTrunc(builder, wide, type, "");
    (is_signed ? LLVMSetNSW : LLVMSetNUW)(narrow, true);
    return narrow;
}

/* The load has already done the extension that it was chosen for. */
static void bypass_extensions(LLVMBuilderRef builder, LLVMValueRef load, LLVMValueRef wide,
                              bool is_signed)
{
    LLVMUseRef next;
    for (LLVMUseRef use = LLVMGetFirstUse(load); use; use = next) {
        next = LLVMGetNextUse(use);
        LLVMValueRef user = LLVMGetUser(use);
        if (ir_opcode(user) == (is_signed ? LLVMSExt : LLVMZExt) &&
            LLVMGetIntTypeWidth(LLVMTypeOf(user)) <= 64) {
            edit_replace(user, build_narrowed(builder, wide, LLVMTypeOf(user), is_signed));
        }
    }
}

static void retire(LLVMBuilderRef builder, const struct pack *pack, unsigned half)
{
    const struct access *access = &pack->halves[half];
    if (access->effect == CAIF_MOD_REF_WRITE) {
        LLVMInstructionEraseFromParent(access->instruction);
        return;
    }

    LLVMPositionBuilderBefore(builder, access->instruction);
    edit_locate_at(builder, access->instruction);
    LLVMValueRef value = LLVMBuildExtractValue(builder, pack->call, half, "");
    if (pack->extensions[half] != EXTENSION_NONE) {
        bool is_signed = pack->extensions[half] == EXTENSION_SIGN;
        bypass_extensions(builder, access->instruction, value, is_signed);
        value = build_narrowed(builder, value, access->type, is_signed);
    }
    edit_replace(access->instruction, value);
}

/* One pair may load the base of another, so all calls are built before any load goes. */
void pack_all(const struct ir_module *ir, struct pack *packs, size_t count)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir->context);
    for (size_t index = 0; index < count; index++) {
        packs[index].call = build_call(ir, builder, &packs[index]);
    }
    for (size_t index = 0; index < count; index++) {
        retire(builder, &packs[index], 0);
        retire(builder, &packs[index], 1);
    }
    LLVMDisposeBuilder(builder);
}

#include "instrument.h"

#include <llvm-c/Core.h>
#include <stdio.h>
#include <string.h>

struct instrumenter {
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    const struct survey *survey;
    size_t next_access;
    size_t next_site;

    /* Of the function at hand. */
    LLVMValueRef name;
    LLVMValueRef slots;
};

static LLVMValueRef function_of(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

static LLVMValueRef number(const struct instrumenter *instrumenter, unsigned bits, uint64_t value)
{
    return LLVMConstInt(LLVMIntTypeInContext(instrumenter->context, bits), value, false);
}

static LLVMValueRef add_global(const struct instrumenter *instrumenter, LLVMValueRef content)
{
    LLVMValueRef global = LLVMAddGlobal(instrumenter->module, LLVMTypeOf(content), "alias_check");
    LLVMSetInitializer(global, content);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetAlignment(global, sizeof(uint64_t));
    return global;
}

/* A zero byte follows them. */
static LLVMValueRef add_bytes(const struct instrumenter *instrumenter, const void *bytes,
                              size_t count)
{
    return add_global(instrumenter,
                      LLVMConstStringInContext2(instrumenter->context, bytes, count, false));
}

static void add_analysis_names(const struct instrumenter *instrumenter)
{
    char names[ANALYSIS_LIMIT][ANALYSIS_NAME_BYTES] = {0};
    for (int analysis = 0; analysis < ANALYSIS_LIMIT; analysis++) {
        (void)snprintf(names[analysis], sizeof *names, "%s", caif_analysis_name(analysis));
    }

    static const char name[] = "alias_check_names";
    LLVMValueRef global = add_bytes(instrumenter, names, sizeof names);
    LLVMSetValueName2(global, name, strlen(name));
    LLVMSetLinkage(global, LLVMWeakAnyLinkage);
}

/* A struct checkpoint. The linker gathers them in their section, where the runtime finds them. */
static LLVMValueRef add_checkpoint(const struct instrumenter *instrumenter, const struct site *site)
{
    const struct claim *claims = &instrumenter->survey->claims.items[site->first_claim];
    LLVMValueRef fields[] = {
        add_bytes(instrumenter, claims, site->claim_count * sizeof *claims),
        instrumenter->name,
        number(instrumenter, 32, site->block),
        number(instrumenter, 32, site->claim_count),
        number(instrumenter, 32, site->is_call),
        number(instrumenter, 64, 0),
    };
    LLVMValueRef checkpoint =
        add_global(instrumenter, LLVMConstStructInContext(instrumenter->context, fields,
                                                          sizeof fields / sizeof *fields, false));
    LLVMSetSection(checkpoint, "alias_check");
    return checkpoint;
}

static void call_runtime(const struct instrumenter *instrumenter, const char *name,
                         LLVMValueRef checkpoint, LLVMValueRef before)
{
    LLVMValueRef arguments[] = {checkpoint, instrumenter->slots};
    LLVMTypeRef parameters[] = {LLVMTypeOf(checkpoint), LLVMTypeOf(instrumenter->slots)};
    LLVMTypeRef type =
        LLVMFunctionType(LLVMVoidTypeInContext(instrumenter->context), parameters, 2, false);
    LLVMValueRef callee = LLVMGetNamedFunction(instrumenter->module, name);
    callee = callee ? callee : LLVMAddFunction(instrumenter->module, name, type);

    LLVMPositionBuilderBefore(instrumenter->builder, before);
    LLVMBuildCall2(instrumenter->builder, type, callee, arguments, 2, "");
}

static void instrument_site(const struct instrumenter *instrumenter, const struct site *site)
{
    LLVMValueRef checkpoint = add_checkpoint(instrumenter, site);
    if (site->is_call) {
        call_runtime(instrumenter, "alias_check_before_call", checkpoint, site->instruction);
        call_runtime(instrumenter, "alias_check_after_call", checkpoint,
                     LLVMGetNextInstruction(site->instruction));
    } else {
        call_runtime(instrumenter, "alias_check_accesses", checkpoint, site->instruction);
    }
}

static void record_address(const struct instrumenter *instrumenter, const struct access *access)
{
    LLVMBuilderRef builder = instrumenter->builder;
    LLVMValueRef offset = number(instrumenter, 64, access->slot * sizeof(struct slot));
    LLVMTypeRef byte = LLVMInt8TypeInContext(instrumenter->context);

    LLVMPositionBuilderBefore(builder, access->instruction);
    LLVMBuildStore(builder, access->pointer,
                   LLVMBuildGEP2(builder, byte, instrumenter->slots, &offset, 1, ""));
}

/* The slots are on the stack, so that a recursive call leaves them alone. */
static void begin_function(struct instrumenter *instrumenter, LLVMValueRef function,
                           uint32_t slot_count)
{
    size_t length;
    const char *name = LLVMGetValueName2(function, &length);
    instrumenter->name = add_bytes(instrumenter, name, length);

    LLVMTypeRef slot = LLVMArrayType2(LLVMInt64TypeInContext(instrumenter->context),
                                      sizeof(struct slot) / sizeof(uint64_t));
    LLVMPositionBuilderBefore(instrumenter->builder,
                              LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    instrumenter->slots =
        LLVMBuildAlloca(instrumenter->builder, LLVMArrayType2(slot, slot_count), "slots");
}

/* Takes the function of the next access. Every site follows an access, so none is left out. */
static void instrument_next_function(struct instrumenter *instrumenter)
{
    const struct survey *survey = instrumenter->survey;
    const struct access *accesses = survey->accesses.items;
    LLVMValueRef function = function_of(accesses[instrumenter->next_access].instruction);

    size_t end = instrumenter->next_access;
    uint32_t slot_count = 0;
    for (; end < survey->accesses.count && function_of(accesses[end].instruction) == function;
         end++) {
        slot_count += accesses[end].slot == slot_count;
    }

    begin_function(instrumenter, function, slot_count);
    while (instrumenter->next_access < end) {
        record_address(instrumenter, &accesses[instrumenter->next_access++]);
    }
    while (instrumenter->next_site < survey->sites.count &&
           function_of(survey->sites.items[instrumenter->next_site].instruction) == function) {
        instrument_site(instrumenter, &survey->sites.items[instrumenter->next_site++]);
    }
}

void instrument_module(LLVMModuleRef module, const struct survey *survey)
{
    struct instrumenter instrumenter = {
        .module = module, .context = LLVMGetModuleContext(module), .survey = survey};
    instrumenter.builder = LLVMCreateBuilderInContext(instrumenter.context);

    add_analysis_names(&instrumenter);
    while (instrumenter.next_access < survey->accesses.count) {
        instrument_next_function(&instrumenter);
    }
    LLVMDisposeBuilder(instrumenter.builder);
}

/*
 * An ORC JIT for the toy language. It shows two places for libcaif: in the IR transform layer, and
 * over the machine code that comes out. The second needs no LLVM, so it suits any JIT.
 *
 * On a RISC-V host the kernel could simply be called. Here it is sent to a simulated one.
 */
#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Object.h>
#include <llvm/Config/llvm-config.h>
#include <string.h>

#include <caif/block.h>

#include "../fail.h"
#include "device.h"
#include "pipeline.h"

struct session {
    LLVMTargetMachineRef machine;
    bool transforms_ir;
    bool schedules_code;
    size_t code_bytes; /* The kernel's size, once it has been compiled. */
};

static LLVMErrorRef optimize_module(void *context, LLVMModuleRef module)
{
    const struct session *session = context;
    return optimize(module, session->machine, session->transforms_ir);
}

/* ORC holds the context's lock during the call, which is all that libcaif asks for. */
static LLVMErrorRef transform_ir(void *session, LLVMOrcThreadSafeModuleRef *module,
                                 LLVMOrcMaterializationResponsibilityRef responsibility)
{
    (void)responsibility;
    return LLVMOrcThreadSafeModuleWithModuleDo(*module, optimize_module, session);
}

/* Only code is sent to the device, so there must be no pool of constants beside it. */
static LLVMErrorRef measure_sections(struct session *session, LLVMBinaryRef binary)
{
    bool has_data = false;
    LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
    for (; !LLVMObjectFileIsSectionIteratorAtEnd(binary, section); LLVMMoveToNextSection(section)) {
        const char *name = LLVMGetSectionName(section);
        if (name && strcmp(name, ".text") == 0) {
            session->code_bytes = LLVMGetSectionSize(section);
        }
        has_data |= name && strstr(name, "data") && LLVMGetSectionSize(section) > 0;
    }
    LLVMDisposeSectionIterator(section);
    return has_data ? LLVMCreateStringError("a constant is too large to build in code") : NULL;
}

/* A lookup gives an address but no size, so take that from the object on its way to the linker. */
static LLVMErrorRef measure_object(void *session, LLVMMemoryBufferRef *object)
{
    char *message;
    LLVMBinaryRef binary = LLVMCreateBinary(*object, NULL, &message);
    if (!binary) {
        fail(message);
    }
    check(measure_sections(session, binary));
    LLVMDisposeBinary(binary);
    return LLVMErrorSuccess;
}

static LLVMOrcLLJITRef create_jit(struct session *session)
{
    /* The builder consumes the machine that it is given. */
    LLVMOrcLLJITBuilderRef builder = LLVMOrcCreateLLJITBuilder();
    LLVMOrcLLJITBuilderSetJITTargetMachineBuilder(
        builder, LLVMOrcJITTargetMachineBuilderCreateFromTargetMachine(create_machine()));

    LLVMOrcLLJITRef jit;
    check(LLVMOrcCreateLLJIT(&jit, builder));
    LLVMOrcIRTransformLayerSetTransform(LLVMOrcLLJITGetIRTransformLayer(jit), transform_ir,
                                        session);
    LLVMOrcObjectTransformLayerSetTransform(LLVMOrcLLJITGetObjTransformLayer(jit), measure_object,
                                            session);
    return jit;
}

static void add_program(LLVMOrcLLJITRef jit, const char *program, LLVMTargetMachineRef machine)
{
#if LLVM_VERSION_MAJOR >= 21
    LLVMContextRef context = LLVMContextCreate();
    LLVMOrcThreadSafeContextRef owner = LLVMOrcCreateNewThreadSafeContextFromLLVMContext(context);
#else
    LLVMOrcThreadSafeContextRef owner = LLVMOrcCreateNewThreadSafeContext();
    LLVMContextRef context = LLVMOrcThreadSafeContextGetContext(owner);
#endif
    LLVMOrcThreadSafeModuleRef module =
        LLVMOrcCreateNewThreadSafeModule(create_module(program, context, machine), owner);
    LLVMOrcDisposeThreadSafeContext(owner);
    check(LLVMOrcLLJITAddLLVMIRModule(jit, LLVMOrcLLJITGetMainJITDylib(jit), module));
}

/* The code is linked and is entered only at its start, so nothing needs a pin. */
static void schedule_and_run(const void *code, size_t code_bytes, const char *loader)
{
    caif_block *block;
    caif_status status = caif_block_create(NULL, &block);
    if (status != CAIF_OK) {
        fail(caif_status_text(status));
    }

    caif_block_input input = {
        .size = sizeof input,
        .code = code,
        .code_bytes = code_bytes,
        .live_out = UINT64_MAX,
        .no_volatile = true,
    };
    caif_block_result result = {.size = sizeof result};
    if (caif_block_schedule(block, &input, &result) != CAIF_OK) {
        fail(caif_block_error(block));
    }
    if (result.warning) {
        fprintf(stderr, "example: warning: %s\n", result.warning);
    }

    run_on_device(loader, result.code, code_bytes);
    caif_block_destroy(block);
}

static struct session parse_options(int count, char **options)
{
    struct session session = {0};
    for (int index = 0; index < count; index++) {
        if (strcmp(options[index], "--ir") == 0) {
            session.transforms_ir = true;
        } else if (strcmp(options[index], "--block") == 0) {
            session.schedules_code = true;
        } else {
            fail("the options are --ir and --block");
        }
    }
    return session;
}

int main(int argument_count, char **arguments)
{
    if (argument_count < 3) {
        fail("usage: toy-jit LOADER 'c = a * b + a[2] * b[2]' [--ir] [--block]");
    }
    struct session session = parse_options(argument_count - 3, arguments + 3);
    session.machine = create_machine();
    LLVMOrcLLJITRef jit = create_jit(&session);
    add_program(jit, arguments[2], session.machine);

    LLVMOrcExecutorAddress address;
    check(LLVMOrcLLJITLookup(jit, &address, "kernel")); /* This compiles it. */
    const void *code = (const void *)(uintptr_t)address;
    if (session.schedules_code) {
        schedule_and_run(code, session.code_bytes, arguments[1]);
    } else {
        run_on_device(arguments[1], code, session.code_bytes);
    }

    check(LLVMOrcDisposeLLJIT(jit));
    LLVMDisposeTargetMachine(session.machine);
    return finish_output();
}

/*
 * A whole compiler with libcaif in it, from the toy language to RISC-V assembly:
 *
 *     program -> IR -> LLVM's -O3 -> libcaif -> LLVM's back end -> libcaif's scheduler -> stdout
 */
#include <llvm-c/Core.h>
#include <string.h>

#include <caif/assembly.h>
#include <caif/facts.h>

#include "../fail.h"
#include "pipeline.h"

static LLVMMemoryBufferRef generate_assembly(LLVMModuleRef module, LLVMTargetMachineRef machine)
{
    /* The comments of verbose assembly tell the scheduler which accesses are spills. */
    LLVMSetTargetMachineAsmVerbosity(machine, true);

    LLVMMemoryBufferRef text;
    char *message;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMAssemblyFile, &message, &text)) {
        fail(message);
    }
    return text;
}

/* The IR proves what assembly cannot show, such as that no access is volatile. */
static caif_assembly *create_scheduler(LLVMModuleRef module)
{
    caif_assembly *scheduler;
    caif_status status = caif_assembly_create(NULL, &scheduler);
    if (status != CAIF_OK) {
        fail(caif_status_text(status));
    }

    unsigned facts =
        CAIF_FACT_NO_VOLATILE | CAIF_FACT_PRIVATE_FRAME | CAIF_FACT_STANDARD_CONVENTION;
    if (caif_assembly_vouch_module(scheduler, module, facts) != CAIF_OK) {
        fail(caif_assembly_error(scheduler));
    }
    return scheduler;
}

static void print_scheduled(LLVMModuleRef module, LLVMTargetMachineRef machine)
{
    caif_assembly *scheduler = create_scheduler(module);
    LLVMMemoryBufferRef text = generate_assembly(module, machine);
    if (caif_assembly_schedule(scheduler, "toy.s", LLVMGetBufferStart(text),
                               LLVMGetBufferSize(text)) != CAIF_OK) {
        fail(caif_assembly_error(scheduler));
    }
    fputs(caif_assembly_text(scheduler, NULL), stdout);

    for (size_t index = 0; caif_assembly_warning(scheduler, index); index++) {
        fprintf(stderr, "example: warning: %s\n", caif_assembly_warning(scheduler, index));
    }
    LLVMDisposeMemoryBuffer(text);
    caif_assembly_destroy(scheduler);
}

static void print_stock(LLVMModuleRef module, LLVMTargetMachineRef machine)
{
    LLVMMemoryBufferRef text = generate_assembly(module, machine);
    fwrite(LLVMGetBufferStart(text), 1, LLVMGetBufferSize(text), stdout);
    LLVMDisposeMemoryBuffer(text);
}

int main(int argument_count, char **arguments)
{
    bool is_stock = argument_count == 3 && strcmp(arguments[1], "--stock") == 0;
    if (argument_count != 2 && !is_stock) {
        fail("usage: toy-compiler [--stock] 'c = a * b + a[2] * b[2]' >kernel.s");
    }

    LLVMTargetMachineRef machine = create_machine();
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = create_module(arguments[argument_count - 1], context, machine);
    check(optimize(module, machine, !is_stock));
    if (is_stock) {
        print_stock(module, machine);
    } else {
        print_scheduled(module, machine);
    }

    LLVMDisposeModule(module);
    LLVMContextDispose(context);
    LLVMDisposeTargetMachine(machine);
    return finish_output();
}

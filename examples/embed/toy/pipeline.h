/* The toy's middle end, which its compiler and its JIT share. */
#ifndef TOY_PIPELINE_H
#define TOY_PIPELINE_H

#include <llvm-c/Error.h>
#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

/* Creates LLVM's back end for RV64GC Linux. */
LLVMTargetMachineRef create_machine(void);

/* Translates a program into a new module for that machine. */
LLVMModuleRef create_module(const char *program, LLVMContextRef context,
                            LLVMTargetMachineRef machine);

/* Runs LLVM's -O3, and then libcaif if it is wanted. No other pass should follow. */
LLVMErrorRef optimize(LLVMModuleRef module, LLVMTargetMachineRef machine, bool uses_caif);

/* Gives up if there is an error. */
void check(LLVMErrorRef error);

#endif

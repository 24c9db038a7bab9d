#include "harness/ir.h"

#include <check.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ir/walk.h"

static const char rv64_header[] =
    "target datalayout = \"e-m:e-p:64:64-i64:64-i128:128-n32:64-S128\" "
    "target triple = \"riscv64-unknown-linux-gnu\" ";

LLVMModuleRef ir_parse(const char *text)
{
    char *source;
    int length =
        asprintf(&source, "%s%s", strstr(text, "target datalayout") ? "" : rv64_header, text);
    ck_assert_int_ge(length, 0);
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(source, length, "test");
    free(source);

    LLVMModuleRef module;
    char *message = NULL;
    bool failed = LLVMParseIRInContext(LLVMContextCreate(), buffer, &module, &message);
    ck_assert_msg(!failed, "%.1000s", message);
    ir_verify(module);
    return module;
}

LLVMModuleRef ir_parse_format(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    ck_assert_int_ge(length, 0);

    LLVMModuleRef module = ir_parse(text);
    free(text);
    return module;
}

void ir_dispose(LLVMModuleRef module)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMDisposeModule(module);
    LLVMContextDispose(context);
}

void ir_verify(LLVMModuleRef module)
{
    char *message = NULL;
    bool broken = LLVMVerifyModule(module, LLVMReturnStatusAction, &message);
    ck_assert_msg(!broken, "%.1000s", message);
    LLVMDisposeMessage(message);
}

static bool is_called(LLVMValueRef value, const char *name)
{
    size_t length;
    return strcmp(LLVMGetValueName2(value, &length), name) == 0;
}

LLVMValueRef ir_find_instruction(LLVMModuleRef module, const char *name)
{
    unsigned mark = LLVMGetMDKindIDInContext(LLVMGetModuleContext(module), name, strlen(name));
    FOR_EACH_FUNCTION (function, module) {
        FOR_EACH_BLOCK (block, function) {
            FOR_EACH_INSTRUCTION (instruction, block) {
                if (is_called(instruction, name) || LLVMGetMetadata(instruction, mark)) {
                    return instruction;
                }
            }
        }
    }
    return NULL;
}

static LLVMValueRef find_function_or_argument(LLVMModuleRef module, const char *name)
{
    FOR_EACH_FUNCTION (function, module) {
        if (is_called(function, name)) {
            return function;
        }
        for (unsigned index = 0; index < LLVMCountParams(function); index++) {
            if (is_called(LLVMGetParam(function, index), name)) {
                return LLVMGetParam(function, index);
            }
        }
    }
    return NULL;
}

LLVMValueRef ir_find(LLVMModuleRef module, const char *name)
{
    LLVMValueRef value = LLVMGetNamedGlobal(module, name);
    value = value ? value : find_function_or_argument(module, name);
    value = value ? value : ir_find_instruction(module, name);
    ck_assert_msg(value, "no value is called '%s'", name);
    return value;
}

char *ir_print(LLVMModuleRef module)
{
    return LLVMPrintModuleToString(module);
}

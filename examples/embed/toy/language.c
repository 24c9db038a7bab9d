/* The toy's front end: recursive descent that builds IR as it reads. It knows nothing of CAIF. */
#include "language.h"

#include <ctype.h>
#include <errno.h>
#include <stdbool.h>
#include <string.h>

#include "../fail.h"

enum {
    ARRAY_COUNT = 4,
    MOST_NESTING = 100
};

struct parser {
    const char *program;
    const char *next;
    unsigned nesting;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMTypeRef integer;
    LLVMValueRef kernel;
    LLVMValueRef index; /* Of the element that the present statement computes. */
};

static LLVMValueRef parse_sum(struct parser *parser);

static _Noreturn void expected(const struct parser *parser, const char *what)
{
    char message[80];
    snprintf(message, sizeof message, "column %td: expected %s", parser->next - parser->program + 1,
             what);
    fail(message);
}

static int peek(struct parser *parser)
{
    parser->next += strspn(parser->next, " \t\r\n");
    return (unsigned char)*parser->next;
}

static bool accept(struct parser *parser, char symbol)
{
    bool is_next = peek(parser) == symbol;
    parser->next += is_next;
    return is_next;
}

static void expect(struct parser *parser, char symbol)
{
    if (!accept(parser, symbol)) {
        expected(parser, (char[]){'\'', symbol, '\'', '\0'});
    }
}

/* Gives a character's distance from `first`. */
static unsigned parse_one_of(struct parser *parser, char first, unsigned count, const char *what)
{
    unsigned position = (unsigned)(peek(parser) - first);
    if (position >= count) {
        expected(parser, what);
    }
    parser->next++;
    return position;
}

static LLVMValueRef parse_array(struct parser *parser)
{
    return LLVMGetParam(parser->kernel, 1 + parse_one_of(parser, 'a', ARRAY_COUNT, "an array"));
}

static LLVMValueRef element_address(struct parser *parser, LLVMValueRef array, unsigned shift)
{
    LLVMValueRef distance = LLVMConstInt(parser->integer, shift, false);
    LLVMValueRef index = LLVMBuildNSWAdd(parser->builder, parser->index, distance, "");
    return LLVMBuildInBoundsGEP2(parser->builder, parser->integer, array, &index, 1, "");
}

static LLVMValueRef parse_number(struct parser *parser)
{
    char *end;
    errno = 0;
    unsigned long long value = strtoull(parser->next, &end, 10);
    if (errno != 0) {
        expected(parser, "a number of at most 64 bits");
    }
    parser->next = end;
    return LLVMConstInt(parser->integer, value, false);
}

static LLVMValueRef parse_factor(struct parser *parser)
{
    if (isdigit(peek(parser))) {
        return parse_number(parser);
    }
    if (accept(parser, '(')) {
        if (++parser->nesting > MOST_NESTING) {
            expected(parser, "fewer parentheses");
        }
        LLVMValueRef value = parse_sum(parser);
        expect(parser, ')');
        parser->nesting--;
        return value;
    }

    LLVMValueRef array = parse_array(parser);
    unsigned shift = 0;
    if (accept(parser, '[')) {
        shift = parse_one_of(parser, '0', 10, "a digit");
        expect(parser, ']');
    }
    LLVMValueRef address = element_address(parser, array, shift);
    return LLVMBuildLoad2(parser->builder, parser->integer, address, "");
}

static LLVMValueRef parse_product(struct parser *parser)
{
    LLVMValueRef value = parse_factor(parser);
    while (accept(parser, '*')) {
        value = LLVMBuildMul(parser->builder, value, parse_factor(parser), "");
    }
    return value;
}

static LLVMValueRef parse_sum(struct parser *parser)
{
    LLVMValueRef value = parse_product(parser);
    while (peek(parser) == '+' || peek(parser) == '-') {
        LLVMOpcode opcode = *parser->next++ == '+' ? LLVMAdd : LLVMSub;
        value = LLVMBuildBinOp(parser->builder, opcode, value, parse_product(parser), "");
    }
    return value;
}

/* Shifts only look ahead, so a loop that counts up never reads an element that it has written. */
static void parse_statement(struct parser *parser)
{
    LLVMBuilderRef builder = parser->builder;
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder);
    LLVMBasicBlockRef loop = LLVMAppendBasicBlockInContext(parser->context, parser->kernel, "loop");
    LLVMBasicBlockRef done = LLVMAppendBasicBlockInContext(parser->context, parser->kernel, "done");
    LLVMBuildBr(builder, loop);
    LLVMPositionBuilderAtEnd(builder, loop);
    parser->index = LLVMBuildPhi(builder, parser->integer, "index");

    LLVMValueRef target = element_address(parser, parse_array(parser), 0);
    expect(parser, '=');
    LLVMBuildStore(builder, parse_sum(parser), target);

    LLVMValueRef one = LLVMConstInt(parser->integer, 1, false);
    LLVMValueRef next = LLVMBuildNSWAdd(builder, parser->index, one, "next");
    LLVMAddIncoming(parser->index, (LLVMValueRef[]){LLVMConstNull(parser->integer), next},
                    (LLVMBasicBlockRef[]){before, loop}, 2);
    LLVMValueRef count = LLVMGetParam(parser->kernel, 0);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, next, count, ""), done, loop);
    LLVMPositionBuilderAtEnd(builder, done);
}

static void add_attribute(struct parser *parser, LLVMAttributeIndex where, const char *name)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(parser->kernel, where,
                            LLVMCreateEnumAttribute(parser->context, kind, 0));
}

static void declare_kernel(struct parser *parser, LLVMModuleRef module)
{
    LLVMTypeRef array = LLVMPointerTypeInContext(parser->context, 0);
    LLVMTypeRef parameters[1 + ARRAY_COUNT] = {parser->integer, array, array, array, array};
    LLVMTypeRef nothing = LLVMVoidTypeInContext(parser->context);
    LLVMTypeRef type = LLVMFunctionType(nothing, parameters, 1 + ARRAY_COUNT, false);
    parser->kernel = LLVMAddFunction(module, "kernel", type);

    /* The arrays are distinct. Saying so spares libcaif a check at run time. */
    for (unsigned position = 0; position < ARRAY_COUNT; position++) {
        add_attribute(parser, 2 + position, "noalias");
    }
    add_attribute(parser, (LLVMAttributeIndex)LLVMAttributeFunctionIndex, "nounwind");
    /* The toy has no library, so a copying loop must not become a call of memcpy. */
    LLVMAddTargetDependentFunctionAttr(parser->kernel, "no-builtins", "");
}

void translate(const char *program, LLVMModuleRef module)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    struct parser parser = {
        .program = program,
        .next = program,
        .context = context,
        .builder = LLVMCreateBuilderInContext(context),
        .integer = LLVMInt64TypeInContext(context),
    };
    declare_kernel(&parser, module);
    LLVMPositionBuilderAtEnd(parser.builder,
                             LLVMAppendBasicBlockInContext(context, parser.kernel, "entry"));

    do {
        parse_statement(&parser);
    } while (accept(&parser, ';'));
    if (peek(&parser) != '\0') {
        expected(&parser, "an operator or the end");
    }

    LLVMBuildRetVoid(parser.builder);
    LLVMDisposeBuilder(parser.builder);
}

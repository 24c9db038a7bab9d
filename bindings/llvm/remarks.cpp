/* The text is read as plain YAML, since LLVM's reader of remarks does not undo quoting. */
#include "remarks.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>

using namespace llvm;

namespace caif
{
namespace
{

constexpr const char *pass_name = "caif";

using Argument = DiagnosticInfoOptimizationBase::Argument;

struct Remark {
    std::string name;
    const Function *function = nullptr;
    DiagnosticLocation location;
    std::vector<Argument> arguments;
};

/* libcaif's only escape is \xNN, and it stands for a byte where YAML would read a character. */
std::string unescape(StringRef text)
{
    std::string bytes;
    while (!text.empty()) {
        bool is_escape = text.consume_front("\\x");
        bytes += is_escape ? fromHex(text.take_front(2)) : text.take_front().str();
        text = text.substr(is_escape ? 2 : 1);
    }
    return bytes;
}

std::string text_of(yaml::Node *node)
{
    auto *scalar = cast<yaml::ScalarNode>(node);
    StringRef raw = scalar->getRawValue();
    SmallString<64> storage;
    return raw.starts_with("\"") ? unescape(raw.drop_front().drop_back())
                                 : scalar->getValue(storage).str();
}

DiagnosticLocation read_location(const RemarkRelay &relay, yaml::Node *node)
{
    DILocalScope *scope = nullptr;
    unsigned line = 0;
    unsigned column = 0;
    for (yaml::KeyValueNode &field : *cast<yaml::MappingNode>(node)) {
        std::string key = text_of(field.getKey());
        std::string value = text_of(field.getValue());
        if (key == "File") {
            scope = relay.scopes.lookup(value);
        } else {
            to_integer(value, key == "Line" ? line : column);
        }
    }
    return scope ? DebugLoc(DILocation::get(scope->getContext(), line, column, scope)) : DebugLoc();
}

Argument read_argument(const RemarkRelay &relay, yaml::Node &node)
{
    Argument argument;
    for (yaml::KeyValueNode &field : cast<yaml::MappingNode>(node)) {
        std::string key = text_of(field.getKey());
        if (key == "DebugLoc") {
            argument.Loc = read_location(relay, field.getValue());
        } else {
            argument.Key = key;
            argument.Val = text_of(field.getValue());
        }
    }
    return argument;
}

Remark read_remark(const RemarkRelay &relay, yaml::Node *node)
{
    Remark remark;
    for (yaml::KeyValueNode &field : *cast<yaml::MappingNode>(node)) {
        std::string key = text_of(field.getKey());
        if (key == "Name") {
            remark.name = text_of(field.getValue());
        } else if (key == "Function") {
            remark.function = relay.functions.lookup(text_of(field.getValue()));
        } else if (key == "DebugLoc") {
            remark.location = read_location(relay, field.getValue());
        } else if (key == "Args") {
            for (yaml::Node &argument : *cast<yaml::SequenceNode>(field.getValue())) {
                remark.arguments.push_back(read_argument(relay, argument));
            }
        }
    }
    return remark;
}

template <typename Kind> void diagnose(const Remark &remark)
{
    Kind diagnostic(pass_name, remark.name, remark.location, &remark.function->getEntryBlock());
    for (const Argument &argument : remark.arguments) {
        diagnostic.insert(argument);
    }
    remark.function->getContext().diagnose(diagnostic);
}

} // namespace

bool remarks_are_wanted(const Module &module)
{
    LLVMContext &context = module.getContext();
    return context.getLLVMRemarkStreamer() ||
           context.getDiagHandlerPtr()->isAnyRemarkEnabled(pass_name);
}

void remark_skipped(const Function &function, const char *reason)
{
    if (remarks_are_wanted(*function.getParent())) {
        diagnose<OptimizationRemarkMissed>({"Skipped",
                                            &function,
                                            function.getSubprogram(),
                                            {Argument("function left alone: "), Argument(reason)}});
    }
}

RemarkRelay::RemarkRelay(const Module &module)
{
    if (!remarks_are_wanted(module)) {
        return;
    }
    for (const Function &function : module) {
        if (!function.isDeclaration()) {
            functions[GlobalValue::dropLLVMManglingEscape(function.getName())] = &function;
        }
        for (const Instruction &instruction : instructions(function)) {
            for (DILocation *at = instruction.getDebugLoc(); at; at = at->getInlinedAt()) {
                scopes[at->getFilename()] = at->getScope();
            }
        }
    }
}

void RemarkRelay::emit(StringRef text) const
{
    if (text.empty() || functions.empty()) {
        return;
    }
    SourceMgr sources;
    yaml::Stream stream(text, sources);
    for (yaml::Document &document : stream) {
        StringRef kind = document.getRoot()->getRawTag();
        Remark remark = read_remark(*this, document.getRoot());
        if (!remark.function) {
            continue;
        }
        if (kind == "!Passed") {
            diagnose<OptimizationRemark>(remark);
        } else if (kind == "!Missed") {
            diagnose<OptimizationRemarkMissed>(remark);
        } else {
            diagnose<OptimizationRemarkAnalysis>(remark);
        }
    }
}

} // namespace caif

/* libcaif's optimizer as a module pass. */
#ifndef PLUGIN_PASS_H
#define PLUGIN_PASS_H

#include <llvm/IR/PassManager.h>

#include <string>
#include <vector>

namespace caif
{

/* Words of the form NAME=VALUE, for caif_options_set. A later one overrides an earlier one. */
using Settings = std::vector<std::string>;

/* Where in a compilation the pass stands. */
enum class Stage : unsigned char {
    BeforeCodeGeneration,
    Unoptimized,
    BeforeLink, /* Link-time optimisation will follow, and would part the pairs again. */
};

/* Bad settings are an error at every stage, and every failure goes to the module's context. */
llvm::PreservedAnalyses optimize(llvm::Module &module, const Settings &settings, Stage stage);

} // namespace caif

#endif

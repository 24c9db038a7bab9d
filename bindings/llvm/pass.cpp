/* Decides whether libcaif runs on a module, and runs it at most once on each function. */
#include "pass.h"

#include "remarks.h"

#include <caif/optimizer.h>
#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>

#include <memory>

using namespace llvm;

namespace caif
{
namespace
{

/* Marks a function that libcaif has seen. It stays in the IR, for any later compiler. */
constexpr const char *done_attribute = "caif-optimized";

using Options = std::unique_ptr<caif_options, decltype(&caif_options_destroy)>;
using Optimizer = std::unique_ptr<caif_optimizer, decltype(&caif_optimizer_destroy)>;

/* Returns false. */
bool fail(Module &module, const Twine &message)
{
    module.getContext().emitError("caif: " + message);
    return false;
}

bool assign(Module &module, caif_options *options, StringRef setting)
{
    if (!setting.contains('=')) {
        return fail(module, "expected NAME=VALUE, not '" + setting + "'");
    }
    auto [name, value] = setting.split('=');
    return caif_options_set(options, name.str().c_str(), value.str().c_str()) == CAIF_OK ||
           fail(module, caif_options_error(options));
}

/* Null after an error. */
Options create_options(Module &module, const Settings &settings)
{
    caif_options *created = nullptr;
    caif_status status = caif_options_create(&created);
    Options options(created, caif_options_destroy);

    bool is_good = status == CAIF_OK || fail(module, caif_status_text(status));
    for (const std::string &setting : settings) {
        is_good = is_good && assign(module, created, setting);
    }
    if (!is_good || (remarks_are_wanted(module) && !assign(module, created, "remarks=on"))) {
        options.reset();
    }
    return options;
}

bool is_switched_off(caif_options *options)
{
    uint64_t level = 0;
    return caif_options_get(options, "level", &level) == CAIF_OK && level == 0;
}

/* Null if there is no reason. */
const char *reason_to_skip(const Module &module, Stage stage)
{
    if (!Triple(module.getTargetTriple()).isRISCV()) {
        return "the target is not RISC-V";
    }
    if (stage == Stage::Unoptimized) {
        return "optimisation is off";
    }
    return stage == Stage::BeforeLink ? "it waits for the plugin in the linker" : nullptr;
}

/* The functions for libcaif to work on. Each of the others gets a remark. */
std::vector<Function *> choose_functions(Module &module, Stage stage)
{
    const char *common_reason = reason_to_skip(module, stage);
    std::vector<Function *> chosen;
    for (Function &function : module) {
        if (function.isDeclaration()) {
            continue;
        }
        if (common_reason) {
            remark_skipped(function, common_reason);
        } else if (function.hasFnAttribute(done_attribute)) {
            remark_skipped(function, "CAIF has already optimised it");
        } else {
            chosen.push_back(&function);
        }
    }
    return chosen;
}

void run(Module &module, caif_optimizer *optimizer, const std::vector<Function *> &functions)
{
    RemarkRelay relay(module);
    auto report = [&](caif_status status) {
        relay.emit(caif_optimizer_remarks(optimizer));
        return status == CAIF_OK || fail(module, caif_optimizer_error(optimizer));
    };

    /* The analyses of the whole module come only with a run on all of it. */
    if (none_of(module, [](Function &any) { return any.hasFnAttribute(done_attribute); })) {
        report(caif_optimizer_run(optimizer, wrap(&module)));
        return;
    }
    for (Function *function : functions) {
        if (!report(caif_optimizer_run_function(optimizer, wrap(function)))) {
            return;
        }
    }
}

} // namespace

PreservedAnalyses optimize(Module &module, const Settings &settings, Stage stage)
{
    Options options = create_options(module, settings);
    if (!options || is_switched_off(options.get())) {
        return PreservedAnalyses::all();
    }
    std::vector<Function *> functions = choose_functions(module, stage);
    if (functions.empty()) {
        return PreservedAnalyses::all();
    }

    caif_optimizer *created = nullptr;
    caif_status status = caif_optimizer_create(options.get(), &created);
    Optimizer optimizer(created, caif_optimizer_destroy);
    if (status != CAIF_OK) {
        fail(module, caif_status_text(status));
        return PreservedAnalyses::all();
    }

    run(module, created, functions);
    for (Function *function : functions) {
        function->addFnAttr(done_attribute);
    }
    /* No count tells of every edit, such as the removal of dead code. */
    return PreservedAnalyses::none();
}

} // namespace caif

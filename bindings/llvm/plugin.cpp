/* The plugin's entry point: its flags, and the pass's places in LLVM's pipelines. */
#include "pass.h"

#include <caif/optimizer.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Signals.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

#include <cstdio>
#include <cstdlib>
#include <map>

using namespace llvm;

namespace caif
{
namespace
{

/* Each may be repeated, so that a build can override its own flags. */
struct Flags {
    cl::list<std::string> level{"caif-level", cl::value_desc("off|paper|full"),
                                cl::desc("How much CAIF does")};
    cl::list<std::string> rules{"caif-rules", cl::value_desc("NAME|FILE"),
                                cl::desc("The pairs that the core fuses")};
    cl::list<std::string> set{"caif-set", cl::value_desc("NAME=VALUE"),
                              cl::desc("Any option that 'caif options' lists")};
};

/* In another version of LLVM, even a flag has another layout. Then there are none. */
const Flags *register_flags() noexcept
{
    caif_optimizer *probe = nullptr;
    caif_status status = caif_optimizer_create(nullptr, &probe);
    caif_optimizer_destroy(probe);
    if (status == CAIF_ERROR_VERSION) {
        (void)std::fprintf(stderr, "caif-plugin: error: %s\n", caif_status_text(status));
        return nullptr;
    }
    static Flags registered;
    return &registered;
}

/* The host reads its command line after it loads the plugin, and before it calls it. */
const Flags *const flags = register_flags();

/* The flags in the order of the command line, then a pass's own parameters. */
Settings settings_with(StringRef parameters)
{
    std::multimap<unsigned, std::string> by_position;
    auto add = [&](const cl::list<std::string> &flag, const char *prefix) {
        for (unsigned index = 0; index < flag.size(); index++) {
            by_position.emplace(flag.getPosition(index), prefix + flag[index]);
        }
    };
    add(flags->level, "level=");
    add(flags->rules, "rules=");
    add(flags->set, "");

    SmallVector<StringRef> words;
    parameters.split(words, ';', -1, false);
    Settings settings;
    append_range(settings, make_second_range(by_position));
    settings.insert(settings.end(), words.begin(), words.end());
    return settings;
}

/* What the callbacks of one PassBuilder have learnt of its pipeline. */
struct Pipeline {
    bool names_the_pass = false;
    bool starts_from_source = false; /* And not from the linker's module. */
};

/* The pass where a pipeline's text names it. */
struct NamedPass : PassInfoMixin<NamedPass> {
    std::string parameters;

    PreservedAnalyses run(Module &module, ModuleAnalysisManager &) const
    {
        return optimize(module, settings_with(parameters), Stage::BeforeCodeGeneration);
    }

    void printPipeline(raw_ostream &stream, function_ref<StringRef(StringRef)>) const
    {
        stream << (parameters.empty() ? "caif" : "caif<" + parameters + ">");
    }

    static StringRef name()
    {
        return "caif";
    }
};

/* The pass at the end of a standard pipeline. It gives way to a named one. */
struct LastPass : PassInfoMixin<LastPass> {
    std::shared_ptr<const Pipeline> pipeline;
    Stage stage;
    bool may_precede_link; /* LLVM 19 does not say. Clang marks a module that is meant for LTO. */

    PreservedAnalyses run(Module &module, ModuleAnalysisManager &) const
    {
        if (pipeline->names_the_pass) {
            return PreservedAnalyses::all();
        }
        bool precedes_link = may_precede_link && module.getModuleFlag("EnableSplitLTOUnit");
        return optimize(module, settings_with(""), precedes_link ? Stage::BeforeLink : stage);
    }

    static StringRef name()
    {
        return "caif";
    }
};

void register_name(PassBuilder &builder, const std::shared_ptr<Pipeline> &pipeline)
{
    builder.registerPipelineParsingCallback([=](StringRef text, ModulePassManager &passes,
                                                ArrayRef<PassBuilder::PipelineElement> inner) {
        if (!inner.empty() || !PassBuilder::checkParametrizedPassName(text, "caif")) {
            return false;
        }
        pipeline->names_the_pass = true;
        passes.addPass(NamedPass{{}, text.split('<').second.rsplit('>').first.str()});
        return true;
    });
}

Stage stage_at(OptimizationLevel level)
{
    return level.getSpeedupLevel() == 0 ? Stage::Unoptimized : Stage::BeforeCodeGeneration;
}

void register_last(PassBuilder &builder, const std::shared_ptr<Pipeline> &pipeline)
{
    builder.registerFullLinkTimeOptimizationLastEPCallback(
        [=](ModulePassManager &passes, OptimizationLevel level) {
            passes.addPass(LastPass{{}, pipeline, stage_at(level), false});
        });
#if LLVM_VERSION_MAJOR >= 20
    builder.registerOptimizerLastEPCallback(
        [=](ModulePassManager &passes, OptimizationLevel level, ThinOrFullLTOPhase phase) {
            bool precedes_link = phase == ThinOrFullLTOPhase::ThinLTOPreLink ||
                                 phase == ThinOrFullLTOPhase::FullLTOPreLink;
            Stage stage = precedes_link ? Stage::BeforeLink : stage_at(level);
            passes.addPass(LastPass{{}, pipeline, stage, false});
        });
#else
    builder.registerPipelineStartEPCallback(
        [=](ModulePassManager &, OptimizationLevel) { pipeline->starts_from_source = true; });
    builder.registerOptimizerLastEPCallback(
        [=](ModulePassManager &passes, OptimizationLevel level) {
            passes.addPass(LastPass{{}, pipeline, stage_at(level), pipeline->starts_from_source});
        });
#endif
}

void register_callbacks(PassBuilder &builder)
{
    auto pipeline = std::make_shared<Pipeline>();
    register_name(builder, pipeline);
    register_last(builder, pipeline);
}

} // namespace
} // namespace caif

extern "C" CAIF_API PassPluginLibraryInfo llvmGetPassPluginInfo()
{
    /*
     * The result's size differs between versions, so in the wrong one it is not safe to return.
     * LLVM's own ways to fail would print a crash report. The handlers remove partial files.
     */
    if (!caif::flags) {
        sys::RunInterruptHandlers();
        std::_Exit(EXIT_FAILURE);
    }
    return {LLVM_PLUGIN_API_VERSION, "caif", caif_version(), caif::register_callbacks};
}

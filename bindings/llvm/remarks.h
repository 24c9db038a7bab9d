/* Hands libcaif's remarks to LLVM, which filters, prints and records them like its own. */
#ifndef PLUGIN_REMARKS_H
#define PLUGIN_REMARKS_H

#include <llvm/ADT/StringMap.h>

namespace llvm
{
class DILocalScope;
class Function;
class Module;
} // namespace llvm

namespace caif
{

bool remarks_are_wanted(const llvm::Module &module);

void remark_skipped(const llvm::Function &function, const char *reason);

/* Make it before libcaif runs: a remark may point at code that is gone afterwards. */
struct RemarkRelay {
    explicit RemarkRelay(const llvm::Module &module);

    /* Takes the text of caif_optimizer_remarks. */
    void emit(llvm::StringRef text) const;

    llvm::StringMap<const llvm::Function *> functions;
    llvm::StringMap<llvm::DILocalScope *> scopes; /* Any one in each source file. */
};

} // namespace caif

#endif

// The generated predicates against LLVM's own headers.
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineInstr.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

#include "names.inc"
#define GET_RISCV_MACRO_FUSION_PRED_DECL
#define GET_RISCV_MACRO_FUSION_PRED_IMPL
#include "fusion.inc"

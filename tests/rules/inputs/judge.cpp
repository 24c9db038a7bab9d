// Runs the generated predicates on a stand-in for LLVM's machine instructions, whose real
// RISC-V opcodes are in no installed header. A line of input is a predicate's index and two
// instructions: an opcode, a count, and that many operands, each a kind and a value.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <optional>

namespace llvm
{

struct Register {
    unsigned number;
    Register(unsigned number) : number(number)
    {
    }
    operator unsigned() const
    {
        return number;
    }
    unsigned id() const
    {
        return number;
    }
    bool isVirtual() const
    {
        return false;
    }
};

struct MachineOperand {
    char kind;
    long value;
    bool isReg() const
    {
        return kind == 'r';
    }
    bool isImm() const
    {
        return kind == 'i';
    }
    Register getReg() const
    {
        return isReg() ? value : throw "not a register";
    }
    int64_t getImm() const
    {
        return isImm() ? value : throw "not an immediate";
    }
};

struct MachineRegisterInfo {
    bool hasOneNonDBGUse(Register) const
    {
        throw "not a virtual register";
    }
};

struct MachineFunction {
    MachineRegisterInfo registers;
    const MachineRegisterInfo &getRegInfo() const
    {
        return registers;
    }
};

struct MachineInstr {
    unsigned opcode;
    unsigned count;
    MachineOperand operands[5];
    MachineFunction function;
    unsigned getOpcode() const
    {
        return opcode;
    }
    const MachineFunction *getMF() const
    {
        return &function;
    }
    const MachineOperand &getOperand(unsigned index) const
    {
        return index < count ? operands[index] : throw "no such operand";
    }
};

struct TargetInstrInfo {
};

struct TargetSubtargetInfo {
    const TargetSubtargetInfo *getRegisterInfo() const
    {
        return this;
    }
    uint16_t getEncodingValue(Register name) const
    {
        return name % 32;
    }
};

template <typename T> bool is_contained(std::initializer_list<T> set, unsigned element)
{
    return std::find(set.begin(), set.end(), element) != set.end();
}

} // namespace llvm

#include "names.inc"
#define GET_RISCV_MACRO_FUSION_PRED_IMPL
#include "fusion.inc"

using namespace llvm;

static bool read(MachineInstr &instruction)
{
    bool is_read = scanf("%u %u", &instruction.opcode, &instruction.count) == 2;
    for (unsigned index = 0; is_read && index < instruction.count; index++) {
        MachineOperand &operand = instruction.operands[index];
        is_read = scanf(" %c %ld", &operand.kind, &operand.value) == 2;
    }
    return is_read;
}

// Prints the verdict on the pair, then on the second instruction with any first.
int main()
{
    static const decltype(&FIRST_PREDICATE) predicates[] = {PREDICATES};
    MachineInstr first;
    MachineInstr second;
    for (unsigned index; scanf("%u", &index) == 1 && read(first) && read(second);) {
        printf("%d%d\n", predicates[index]({}, {}, &first, second),
               predicates[index]({}, {}, nullptr, second));
    }
}

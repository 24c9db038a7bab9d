/* A host of libcaif-machine, in C that is also C++: exits with 0 if the rules pair two loads. */
#include <caif/rules.h>

enum {
    LD_A0_0_SP = 0x00013503,
    LD_A1_8_SP = 0x00813583,
    NOP = 0x00000013,
};

int main(void)
{
    caif_rules *rules;
    if (caif_rules_create(&rules) || caif_rules_load(rules, "cons-sbr")) {
        return 1;
    }
    size_t count = caif_rules_count(rules);
    return !(caif_rules_match(rules, LD_A0_0_SP, LD_A1_8_SP) < count &&
             caif_rules_match(rules, LD_A0_0_SP, NOP) >= count);
}

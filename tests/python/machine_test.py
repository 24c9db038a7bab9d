"""The package `caif`: rule sets, and the schedulers of assembly and of encoded blocks."""
import pickle
import struct

import caif
from harness.commands import CAIF, CommandTest

APART = "f:\n\tld a2, 0(a0)\n\tld a3, 0(a1)\n\tld a4, 8(a0)\n\ttail g\n"
OWN = "version 1\nrule wide-constant: lui + addi, chain, llvm lui-addi-fusion\n"

LUI_A0, ADDI_A0 = 0x12345537, 0x67850513  # lui a0, 0x12345; addi a0, a0, 0x678
ADD_A1 = 0x00C585B3  # add a1, a1, a2


class RulesTest(CommandTest):
    def test_every_shipped_set_is_what_the_command_shows(self):
        self.assertIn("veyron-v1", caif.shipped_rules())
        for name in caif.shipped_rules():
            self.assertEqual(caif.Rules(name).name, name)
        self.assertEqual(caif.Rules("veyron-v1"), self.output(CAIF, "rules", "show", "veyron-v1"))

    def test_a_set_describes_matches_and_exports_its_rules(self):
        rules = caif.Rules.parse(OWN)
        self.assertEqual([(rule["name"], rule["llvm_feature"]) for rule in rules.describe()],
                         [("wide-constant", "lui-addi-fusion")])
        self.assertEqual(rules.match(LUI_A0, ADDI_A0), "wide-constant")
        self.assertIsNone(rules.match(LUI_A0, ADD_A1))
        self.assertIn("Fusion<", rules.export()[0])

    def test_a_switch_makes_a_copy_which_survives_options_and_pickling(self):
        rules = caif.Rules()
        without = rules.switched(load_pair=False)
        self.assertEqual((rules.has("load-pair"), without.has("load-pair")), (True, False))

        options = pickle.loads(pickle.dumps(caif.Options(rules=without, no_volatile=True)))
        self.assertEqual(caif.schedule(APART, **options).text, APART)

    def test_options_keep_a_files_rules_after_it_is_gone(self):
        path = self.write("own.rules", OWN)
        options = caif.Options(rules=str(path))
        path.unlink()
        self.assertEqual(list(caif.schedule(APART, **options).pairs), ["wide-constant"])
        self.assertEqual(caif.Options(rules="veyron-v1")["rules"], "veyron-v1")

    def test_mistakes_are_exceptions_that_say_where(self):
        with self.assertRaisesRegex(caif.Error, r"own:2:\d+: .*\n.*\n *\^"):
            caif.Rules.parse("version 1\nrule a: lui + nonsense\n", name="own")
        with self.assertRaisesRegex(caif.Error, "absent"):
            caif.Rules().switched(absent=True)


class AssemblyTest(CommandTest):
    def test_loads_pass_one_another_only_when_vouched_for(self):
        self.assertEqual(caif.schedule(APART).text, APART)

        with caif.Assembly() as assembly:
            assembly.vouch("f", "no_volatile")
            result = assembly.schedule(APART.encode())
        self.assertRegex(result.text, r"\(a0\)\n\tld\sa\d, ?[08]\(a0\)")
        self.assertEqual((result.pairs["load-pair"], result.warnings), ((0, 1), []))
        self.assertEqual((result.counts["instructions"], result.counts["pairs_after"]), (4, 1))

    def test_a_module_vouches_for_its_functions(self):
        for access, pairs in (("load", 1), ("load volatile", 0)):
            ir = f"define i8 @f(ptr %p) {{\n %x = {access} i8, ptr %p\n ret i8 %x\n}}"
            with caif.Module(ir, trusted=True) as module, caif.Assembly() as assembly:
                assembly.vouch_module(module, "no_volatile", "private_frame")
                self.assertEqual(assembly.schedule(APART).counts["pairs_after"], pairs)

    def test_bad_input_is_an_exception(self):
        with caif.Assembly() as assembly:
            for pattern, call in (("x99", lambda: assembly.reserve("t3", "x99")),
                                  ("unknown fact", lambda: assembly.vouch(None, "fast")),
                                  ("junk", lambda: assembly.schedule(b"\x7fELF\0", name="junk"))):
                with self.assertRaisesRegex(caif.Error, pattern):
                    call()


class BlockTest(CommandTest):
    CODE = struct.pack("<3I", LUI_A0, ADD_A1, ADDI_A0)

    def test_the_order_and_the_offsets_describe_the_new_code(self):
        with caif.BlockScheduler(rules=caif.Rules.parse(OWN)) as scheduler:
            result = scheduler.schedule(self.CODE)
        self.assertEqual((result.pairs_before, result.pairs_after, result.warning), (0, 1, None))
        self.assertIn(struct.pack("<2I", LUI_A0, ADDI_A0), result.code)
        for new, old in enumerate(result.order):
            self.assertEqual(result.offsets[4 * old], 4 * new)
            self.assertEqual(result.code[4 * new:][:4], self.CODE[4 * old:][:4])

    def test_nothing_crosses_a_pin_and_half_an_instruction_is_refused(self):
        with caif.BlockScheduler(rules="veyron-v1") as scheduler:
            self.assertEqual(scheduler.schedule(self.CODE, pinned=[4]).code, self.CODE)
            self.assertEqual(scheduler.schedule(b"").order, [])
            self.assertRaises(caif.Error, scheduler.schedule, self.CODE[:-2])

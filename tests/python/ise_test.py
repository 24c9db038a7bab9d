"""Custom instructions from Python."""
import unittest

import caif

MIX = """
define i32 @mix(i32 %a, i32 %b, i32 %c) {
  %both = and i32 %a, %b
  %mixed = xor i32 %both, %c
  ret i32 %mixed
}
"""


class Discovery(unittest.TestCase):
    def setUp(self):
        self.module = self.enterContext(caif.Module(MIX, trusted=True))

    def test_a_table_and_options_steer_it(self):
        table = "caif-components 1\nlogic 1 0.25 0.5\nbranch 7\n"
        found = caif.discover(self.module, components=table)
        self.assertEqual((found.summary["base_cycles"], found.summary["scalar_cycles"]), (9, 8))
        self.assertEqual([(each["inputs"], each["area"]) for each in found.instructions], [(3, 1)])
        self.assertIn("@mix", found.report)
        self.assertIsNone(found.rewritten)
        self.assertEqual(caif.discover(self.module, ise_read_ports=2).instructions, [])

    def test_the_rewritten_module_outlives_the_original(self):
        before = str(self.module)
        found = caif.discover(self.module, components=caif.default_components(), rewrite=True)
        self.assertEqual(str(self.module), before)
        self.module.close()
        self.assertEqual({each.name for each in found.rewritten.functions}, {"mix", "caif.ise.0"})

    def test_failures_raise_with_the_cause(self):
        with caif.Ise() as ise:
            with self.assertRaisesRegex(caif.Error, "mine:1:") as raised:
                ise.set_components("nonsense", name="mine")
            self.assertEqual(raised.exception.status, "invalid_components")
            self.module.close()
            with self.assertRaisesRegex(caif.Error, "closed"):
                ise.discover(self.module)

"""The comparison of ABIs judges small changes to a copy of the headers as it should."""
import shutil
import tempfile
import unittest
from pathlib import Path

from abi import compare, surface

BLOCK = "include/caif/block.h"
STATUS = "include/caif/status.h"
SCRIPT = "lib/caif-machine.map"
END_OF_RESULT = "} caif_block_result;"
APPENDED = (BLOCK, END_OF_RESULT, "uint64_t planted;\n" + END_OF_RESULT)
DECLARED = (BLOCK, END_OF_RESULT, END_OF_RESULT + "\n/** New. */\nCAIF_API int caif_new(void);")
SWAPPED = [(BLOCK, "size_t pairs_before;", "size_t first;"),
           (BLOCK, "size_t pairs_after;", "size_t pairs_before;"),
           (BLOCK, "size_t first;", "size_t pairs_after;")]


class PlantedChanges(unittest.TestCase):
    def report(self, *edits):
        with tempfile.TemporaryDirectory() as name:
            root = Path(name)
            shutil.copytree(surface.ROOT / "include", root / "include")
            (root / "lib").mkdir()
            shutil.copy(surface.ROOT / SCRIPT, root / SCRIPT)
            for file, old, new in edits:
                text = (root / file).read_text()
                self.assertEqual(text.count(old), 1, old)
                (root / file).write_text(text.replace(old, new))
            record = surface.ROOT / "tests/abi/libcaif-machine.abi"
            return compare.incompatibilities("caif-machine", root, record)

    def test_an_added_function_passes(self):
        self.assertEqual(self.report(
            DECLARED, (SCRIPT, "\n};", "\n};\nCAIF_1.1 { global: caif_new; } CAIF_1.0;")), "")

    def test_a_function_added_to_a_released_node_fails(self):
        self.assertIn("caif_new is new", self.report(
            DECLARED, (SCRIPT, "caif_block_error;", "caif_block_error; caif_new;")))

    def test_an_added_enumerator_passes(self):
        self.assertEqual(self.report((STATUS, "} caif_status;", "NEW = 99 } caif_status;")), "")

    def test_an_appended_field_passes(self):
        self.assertEqual(self.report(APPENDED), "")

    def test_a_removed_function_fails(self):
        self.assertRegex(self.report((SCRIPT, "caif_block_error;", "")),
                         r"(?s)1 Removed function:.*caif_block_error")

    def test_a_function_in_another_version_node_fails(self):
        self.assertIn("caif_block_error", self.report(
            (SCRIPT, "caif_block_error;", ""),
            (SCRIPT, "\n};", "\n};\nCAIF_1.1 { global: caif_block_error; } CAIF_1.0;")))

    def test_a_changed_parameter_fails(self):
        self.assertIn("caif_block_destroy", self.report(
            (BLOCK, "caif_block_destroy(caif_block *block)", "caif_block_destroy(int block)")))

    def test_a_changed_enum_value_fails(self):
        self.assertIn("from value '6' to '66'",
                      self.report((STATUS, "CAIF_ERROR_STATE = 6", "CAIF_ERROR_STATE = 66")))

    def test_a_changed_flag_fails(self):
        self.assertIn("from value '4' to '64'", self.report(
            ("include/caif/assembly.h", "PRIVATE_FRAME = 4", "PRIVATE_FRAME = 64")))

    def test_a_changed_macro_fails(self):
        self.assertIn("CAIF_NO_RULE", self.report(
            ("include/caif/rules.h", "CAIF_NO_RULE SIZE_MAX", "CAIF_NO_RULE UINT32_MAX")))

    def test_reordered_fields_fail(self):
        self.assertRegex(self.report(*SWAPPED), "pairs_before' offset changed")

    def test_an_appended_field_does_not_hide_reordered_ones(self):
        self.assertRegex(self.report(APPENDED, *SWAPPED), "pairs_before' offset changed")

    def test_a_renamed_field_fails(self):
        self.assertIn("pairs_after", self.report((BLOCK, "size_t pairs_after;", "size_t after;")))

    def test_a_field_in_the_old_padding_fails(self):
        self.assertIn("planted", self.report(
            (BLOCK, "} caif_block_input;", "bool planted;\n} caif_block_input;")))

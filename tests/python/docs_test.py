"""Runs the code in docs/python.md, in order, on the files that the page shows."""
import re
import sys

from harness.commands import BUILD, ROOT, CommandTest


class PageTest(CommandTest):
    def test_the_code_runs_and_prints_what_its_comments_say(self):
        page = (ROOT / "docs/python.md").read_text()
        blocks = re.findall(r"^```(\w+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
        code = {language: "".join(text for each, text in blocks if each == language)
                for language in ("c", "python")}
        self.write("kernel.c", code["c"])
        self.environment["PATH"] = f"{BUILD / 'bin'}:{self.environment['PATH']}"

        printed = self.output(sys.executable, self.write("page.py", code["python"]))
        promised = re.findall(r"print\(.*\)  # (.*)", code["python"])
        self.assertGreater(len(promised), 5)
        self.assertEqual(printed.splitlines(), promised)

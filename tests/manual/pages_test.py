"""The manual pages, as man shows them."""
import collections
import re

from generated import SHARE, helps
from harness.commands import CAIF, CommandTest


def page_of(words):
    return SHARE / "man" / "man1" / ("-".join(word.lstrip("-") for word in words) + ".1")


class Pages(CommandTest):
    def show(self, words):
        self.environment.update(LC_ALL="C.UTF-8", MANWIDTH="80")
        return self.output("man", "--warnings=w", "--local-file", page_of(words))

    def test_each_command_and_subcommand_has_a_page(self):
        self.assertIn(("caif", "hints", "train"), helps())
        self.assertEqual(set((SHARE / "man" / "man1").iterdir()), set(map(page_of, helps())))

    def test_a_page_has_every_word_of_its_help_and_no_warning(self):
        for words, text in helps().items():
            with self.subTest(words):
                text = re.sub(r"^usage:|^Example:|:(?=\s)", "", text, flags=re.M)
                shown = re.sub(r":(?=\s)", "", self.show(words))
                lost = collections.Counter(text.split()) - collections.Counter(shown.split())
                self.assertEqual(lost, {})

    def test_a_flag_stands_with_its_value_above_its_description(self):
        shown = self.show(("caif", "exact"))
        self.assertRegex(shown, r"\n +--reserve REGISTER\n +leave a register alone")
        self.assertRegex(shown, r"\n +--time-limit SECONDS\n +for the whole file")
        self.assertIn("CAIF " + self.output(CAIF, "--version").split()[1], shown)

    def test_apropos_can_read_each_summary(self):
        pages = [page_of(words) for words in helps()]
        for page, line in zip(pages, self.output("lexgrog", *pages).splitlines(), strict=True):
            self.assertRegex(line, rf': "{re.escape(page.stem)} - \w.+"$')

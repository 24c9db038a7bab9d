"""Types at real shells through a terminal, presses Tab, and sees what the command is given."""
import os
import pty
import re
import shlex
import subprocess

from generated import SHARE, helps
from harness.commands import HANG_SECONDS, CommandTest

BASH_SCRIPTS = SHARE / "bash-completion" / "completions"
STAND_INS = "".join(f'function {name} {{ printf "%s\\0" "$@" >>given; echo >>given; }}\n'
                    for name in ("caif", "caif-cc", "caif-c++", "fusesim"))
ODD_NAMES = ("a b.ll", "b$(touch ran).ll", "d`touch ran`;'q\".ll", "e*[x].ll", "fé.ll")

#: What is typed, and the words that it must become. "X" shows whether a space was added.
CASES = {
    "caif sc\tX": "sched X",
    "caif hints tr\t--max-t\t": "hints train --max-tests",
    "caif rules ex\tvey\t": "rules export veyron-v1",
    "caif opt --lev\tpa\t": "opt --level paper",
    "caif opt --level=pa\t": "opt --level=paper",
    "caif opt --rules xiangshan-n\t": "opt --rules xiangshan-nanhu",
    "caif opt --rules mi\t": "opt --rules mine.rules",
    "caif opt --set pac\tal\tX": "opt --set pack=always X",
    "caif opt --set=rules=mi\t": "opt --set=rules=mine.rules",
    "caif opt --set unroll_limit=mi\t": "opt --set unroll_limit=mi",
    "caif opt --level full mi\t": "opt --level full mine.rules",
    "caif exact --goal si\t": "exact --goal size",
    "caif exact --budget mi\t": "exact --budget mi",
    "caif ise --max-r\t": "ise --max-r",
    "caif ise --suggest-rules --max-r\t": "ise --suggest-rules --max-rules",
    "caif ise --dot m\tX": "ise --dot more/X",
    "caif-cc -O2 -fcaif-ru\tsifive-p8\t": "-O2 -fcaif-rules=sifive-p870",
    "caif-cc -fcaif=pa\t-fcaif-exact=h\t": "-fcaif=paper -fcaif-exact=hot",
    "caif-cc -fcaif-exact mi\t": "-fcaif-exact mine.rules",
    "caif-c++ -fcaif-set=specu\t=al\t": "-fcaif-set=speculate=always",
    "caif-c++ -fcaif-remarks=mi\t": "-fcaif-remarks=mine.rules",
    "fusesim ru\t--core go\t--fusion he\t": "run --core golden-cove --fusion helios",
    "fusesim core --set rob_e\t64 --rules arc\t": "core --set rob_entries=64 --rules arcv-rhx100",
    "fusesim compare --warmup a\t-- --fu\t": "compare --warmup all -- --fu",
}


class Typing:
    def type_lines(self, lines):
        """Returns the arguments that each line gave its command."""
        terminal, shell_end = pty.openpty()
        self.environment.update(HOME=str(self.directory), TERM="dumb", LC_ALL="C.UTF-8")
        self.write(self.startup_file, "PS1='ready> '\n" + self.startup + STAND_INS)
        with subprocess.Popen(["timeout", str(HANG_SECONDS), "setsid", "--ctty", *self.shell],
                              stdin=shell_end, stdout=shell_end, stderr=shell_end,
                              cwd=self.directory, env=self.environment):
            os.close(shell_end)
            with open(terminal, "r+b", buffering=0) as keyboard:
                self.wait_for(keyboard, rb"ready> ")
                for line in lines:
                    keyboard.write(f"{line}; echo do''ne\n".encode())
                    self.wait_for(keyboard, rb"(?s)done\r.*ready> ")
        return [line.split("\0")[:-1] for line in self.read("given").splitlines()]

    def wait_for(self, terminal, pattern):
        shown = b""
        while not re.search(pattern, shown):
            shown += terminal.read(4096)

    def test_subcommands_flags_and_values_complete(self):
        self.write("mine.rules", "")
        self.write("more/file", "")
        given = dict(zip(CASES, self.type_lines(CASES), strict=True))
        self.assertEqual(given, {typed: words.split() for typed, words in CASES.items()})

    def test_file_names_stay_text(self):
        for name in ODD_NAMES:
            self.write(name, "")
        lines = [f"caif opt {name[0]}\t --remarks={name[0]}\t" for name in ODD_NAMES]
        self.assertEqual(self.type_lines([*lines, "caif opt --level '$(touch ran)\t'"]),
                         [*(["opt", name, f"--remarks={name}"] for name in ODD_NAMES),
                          ["opt", "--level", "$(touch ran)"]])
        self.assertNotIn("ran", self.files())


class Bash(Typing, CommandTest):
    shell = ("bash", "--rcfile", ".bashrc", "-i")
    startup_file = ".bashrc"
    startup = f'for script in {shlex.quote(str(BASH_SCRIPTS))}/*; do . "$script"; done\n'

    def test_every_flag_of_a_help_is_offered(self):
        script = """. "$1"; shift
            COMP_WORDS=("$@" -) COMP_CWORD=$# COMP_LINE="$* -" COMP_POINT=${#COMP_LINE}
            $(complete -p "$1" | cut -d" " -f3) "$1" -
            echo "${COMPREPLY[@]%=}" """
        for words, text in helps().items():
            if words != ("caif-wrap",):
                offered = self.succeed("bash", "-c", script, "-", BASH_SCRIPTS / words[0],
                                       *words).stdout
                listed = re.findall(r"^  (?:-\w, )?(-[\w-]+)", text, re.M)
                self.assertLessEqual({*listed, "--help"}, set(offered.split()), words)


class Zsh(Typing, CommandTest):
    shell = ("zsh", "--no-globalrcs", "-i")
    startup_file = ".zshrc"
    startup = (f"fpath+=({shlex.quote(str(SHARE / 'zsh' / 'site-functions'))})\n"
               "autoload -U compinit; compinit -u -D\n")

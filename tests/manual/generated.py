"""Where the generated files are, and the help texts that they must agree with."""
import functools
import re
import subprocess

from harness.commands import BUILD

SHARE = BUILD / "examples" / "drivers" / "manual" / "share"
PROGRAMS = ("caif", "caif-cc", "caif-c++", "caif-wrap", "fusesim")


@functools.cache
def helps():
    """Each command's words, and its help."""
    found = {}
    waiting = [(program,) for program in PROGRAMS] + [("caif", "ise", "--suggest-rules")]
    for words in waiting:
        found[words] = subprocess.run([BUILD / "bin" / words[0], *words[1:], "--help"], check=True,
                                      stdout=subprocess.PIPE, text=True).stdout
        waiting += [(*words, name) for name in re.findall(r"^  ([a-z]+) ", found[words], re.M)]
    return found

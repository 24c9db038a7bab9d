"""Every output of every command, on a full device, past a size limit, and into a closed pipe."""
import errno
import os
import re
import resource
import shlex

from harness.commands import BUILD, CAIF, CC, FUSESIM, ROOT, WRAP, CommandTest

INPUTS = ROOT / "tests" / "faults" / "inputs"
BUILT = BUILD / "tests" / "faults"
WORDS = {
    "caif": CAIF, "caif-cc": CC, "caif-wrap": WRAP, "fusesim": FUSESIM,
    "IR": BUILT / "mix.ll", "ASSEMBLY": INPUTS / "kernel.s", "SOURCE": INPUTS / "branch.c",
    "PROGRAM": BUILT / "quiet", "LOG": ROOT / "tests/trace/fixtures/spike-commits.log",
    "BRANCHES": ROOT / "tests/speculate/fixtures/version1.branches",
}
OLD = "what the file held before\n"
LIMIT_BYTES = 16

# OUT is the output that fails. `other` waits for it, and `separate` is a result of its own.
FILES = [
    "caif opt IR -o OUT",
    "caif opt -S IR -o OUT --remarks other",
    "caif opt IR -o other --remarks OUT",
    "caif sched ASSEMBLY -o OUT",
    "caif exact ASSEMBLY -o OUT --json other",
    "caif exact ASSEMBLY -o other --json OUT",
    "caif ise IR --json OUT --rewrite other",
    "caif ise IR --json other --rewrite OUT",
    "caif rules show cons-sbr -o OUT",
    "caif rules export cons-sbr -o OUT",
    "caif hints train BRANCHES -o OUT",
    "fusesim run --json OUT --konata separate PROGRAM",
    "fusesim run --json separate --konata OUT PROGRAM",
    "fusesim run --profile --json OUT PROGRAM",
    "fusesim trace --json OUT LOG",
    "fusesim trace --konata OUT LOG",
    "fusesim compare --json OUT PROGRAM PROGRAM",
]

# These have temporary files, which a size limit stops first.
COMPILATIONS = [
    "caif-cc -O2 -c SOURCE -o OUT",
    "caif-cc -O2 -S SOURCE -o OUT",
    "caif-cc -O2 -S -emit-llvm SOURCE -o OUT",
    "caif-cc -O2 -c SOURCE -o other -fcaif-remarks=OUT",
    "caif-cc -O2 -c SOURCE -o OUT -fcaif-remarks=other",
    "caif-cc -O2 -c SOURCE -o separate -fcaif-exact=all -fcaif-exact-json=OUT",
]
# GCC itself deletes the old output of a compilation that fails.
WRAPPED = "riscv64-linux-gnu-gcc -wrapper caif-wrap -O2 -S SOURCE -o OUT"

PRINTS = [
    "caif --help", "caif --version", "caif opt --help", "caif options",
    "caif opt -S IR", "caif sched ASSEMBLY", "caif exact ASSEMBLY",
    "caif ise IR --json other", "caif rules list", "caif rules show cons-sbr",
    "caif hints show default", "caif hints eval BRANCHES",
    "caif-cc --help", "caif-cc -O2 -S SOURCE -o -", "caif-wrap --help", "caif-wrap --version",
    "fusesim --help", "fusesim run --help", "fusesim core", "fusesim parameters",
    "fusesim statistics", "fusesim run --json - PROGRAM", "fusesim trace LOG",
    "fusesim compare --json separate PROGRAM PROGRAM",
]


def limit_file_size(limit_bytes=LIMIT_BYTES):
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit_bytes, limit_bytes))


class OutputsTest(CommandTest):
    def closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        return writer

    def check(self, line, name, cause, **options):
        """The command says which file failed and why, and leaves every file as it was."""
        with self.subTest(line):
            kept = [self.write("other", OLD), self.write("old", OLD)]
            self.write("separate", OLD)
            before = self.files()
            words = [WORDS.get(word, word) for word in shlex.split(line)]
            result = self.attempt(*words, **options)

            self.assertEqual(result.returncode, 125 if words[0] == FUSESIM else 1, result.stderr)
            self.assertRegex(result.stderr, f"error: .*{name}.*{re.escape(os.strerror(cause))}")
            self.assertEqual([path.read_bytes() for path in kept], [OLD.encode()] * 2)
            self.assertEqual(self.files(), before)
            self.assertEqual(os.listdir(self.scratch), [])

    def test_a_full_device_is_reported(self):
        (self.directory / "full").symlink_to("/dev/full")
        for line in [*FILES, *COMPILATIONS, WRAPPED]:
            self.check(line.replace("OUT", "full"), "full[':]", errno.ENOSPC)

    def test_a_closed_pipe_is_reported(self):
        pipe = self.closed_pipe()
        (self.directory / "pipe").symlink_to(f"/proc/self/fd/{pipe}")
        for line in [*FILES, *COMPILATIONS, WRAPPED]:
            self.check(line.replace("OUT", "pipe"), "pipe[':]", errno.EPIPE, pass_fds=[pipe])

    def test_a_size_limit_is_reported_and_spares_the_old_files(self):
        for line in FILES:
            self.check(line.replace("OUT", "old"), "(old|other|separate)[':]", errno.EFBIG,
                       preexec_fn=limit_file_size)

    def test_a_size_limit_on_temporary_files_is_reported_and_spares_the_old_files(self):
        for line in COMPILATIONS:
            self.check(line.replace("OUT", "old"), "", errno.EFBIG, preexec_fn=limit_file_size)
        self.check(WRAPPED.replace("OUT", "new"), "", errno.EFBIG, preexec_fn=limit_file_size)

    def test_a_size_limit_that_a_later_stage_meets_is_reported(self):
        self.write("large.c", "char bytes[1 << 20] = {1}; int main(void) { return *bytes; }")
        for line in ["caif-cc -O2 -c large.c -o old", "caif-cc -O0 -c large.c -o old"]:
            self.check(line, "", errno.EFBIG, preexec_fn=lambda: limit_file_size(1 << 19))

    def test_a_full_standard_output_is_reported(self):
        with open("/dev/full", "wb") as full:
            for line in PRINTS:
                self.check(line, "standard output", errno.ENOSPC, stdout=full)

    def test_a_closed_standard_output_is_reported(self):
        for line in PRINTS:
            self.check(line, "standard output", errno.EPIPE, stdout=self.closed_pipe())

    def test_a_size_limit_on_standard_output_is_reported(self):
        for line in PRINTS:
            with self.write("redirected", "x" * LIMIT_BYTES).open("ab") as file:
                if "SOURCE" not in line and "--json" not in line:
                    self.check(line, "standard output", errno.EFBIG, stdout=file,
                               preexec_fn=limit_file_size)

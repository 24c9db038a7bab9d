"""What the libraries' symbols show: no mutable globals, no printing, no exit, no hidden memory."""
import re

from harness.commands import BUILD, CommandTest

# Our own objects, without CaDiCaL's. A sanitizer adds symbols of its own.
ARCHIVES = [BUILD / "lib" / "libcaif_internal.a", BUILD / "sim" / "libfusesim_internal.a"]
FOREIGN_OBJECT = "cadical.o"
INSTRUMENTATION = re.compile(r"_*(odr_asan|asan|ubsan|tsan|gcov|llvm|unnamed)|\.L")

ENDS_OR_PRINTS = set("""
    exit _exit _Exit quick_exit abort __assert_fail raise err errx warn warnx error perror
    stdout stderr printf vprintf puts putchar LLVMDumpModule LLVMDumpValue LLVMDumpType""".split())
SHARED_STATE = set("""
    chdir localtime gmtime putenv rand random setenv setlocale sigaction signal srand strtok umask
    LLVMGetGlobalContext LLVMInstallFatalErrorHandler LLVMParseCommandLineOptions""".split())
UNWRAPPED_ALLOCATORS = set("""
    aligned_alloc fdopen fmemopen fopencookie getdelim getline memalign mmap mremap newlocale
    open_memstream opendir posix_memalign reallocarray strdup strndup tmpfile vasprintf""".split())


class SymbolsTest(CommandTest):
    def symbols(self):
        """Each symbol's object, name, and section."""
        lines = self.output("nm", "--format=sysv", "--print-file-name", *ARCHIVES).splitlines()
        rows = [[field.strip() for field in line.split("|")] for line in lines if "|" in line]
        symbols = [(*row[0].rsplit(":", 2)[1:], row[-1]) for row in rows]
        self.assertIn(("arena.c.o", "calloc", "*UND*"), symbols)
        return [symbol for symbol in symbols
                if symbol[0] != FOREIGN_OBJECT and not INSTRUMENTATION.match(symbol[1])]

    def imports(self, names):
        return [(file, name) for file, name, section in self.symbols()
                if section == "*UND*" and re.sub(r"^__(.*)_chk$|64$", r"\1", name) in names]

    def test_no_global_is_writable(self):
        writable = re.compile(r"\.t?bss|\.tdata|\.s?data(?!\.rel\.ro)|\.sbss|\*COM\*")
        self.assertEqual([symbol for symbol in self.symbols() if writable.match(symbol[2])], [])

    def test_nothing_ends_the_process_or_prints(self):
        self.assertEqual(self.imports(ENDS_OR_PRINTS), [])

    def test_nothing_uses_the_state_that_a_process_shares(self):
        self.assertEqual(self.imports(SHARED_STATE), [])

    def test_all_memory_comes_from_where_the_tests_can_refuse_it(self):
        self.assertEqual(self.imports(UNWRAPPED_ALLOCATORS), [])

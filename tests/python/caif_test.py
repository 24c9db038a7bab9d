"""The package `caif`."""
import gc

import caif
from harness.commands import CAIF, CC, LLVM, QEMU, CommandTest

IR = """
target triple = "riscv64-unknown-linux-gnu"

define i64 @apart(ptr %p, ptr noalias %q) {
  %head = load i64, ptr %p, align 8
  store i64 %head, ptr %q, align 8
  %next = getelementptr i8, ptr %p, i64 8
  %tail = load i64, ptr %next, align 8
  %sum = add i64 %head, %tail
  ret i64 %sum
}

define i64 @blocked(ptr %p, ptr %q) {
  %head = load i64, ptr %p, align 8
  store i64 %head, ptr %q, align 8
  %next = getelementptr i8, ptr %p, i64 8
  %tail = load i64, ptr %next, align 8
  ret i64 %tail
}
"""

USED_BEFORE_DEFINED = "define i64 @f() {\n %a = add i64 %b, 1\n %b = add i64 1, 1\n ret i64 %a\n}\n"
DEBUG_VERSION = '!llvm.module.flags = !{!0}\n!0 = !{i32 2, !"Debug Info Version", i32 3}\n'


class ModuleTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.module = self.enterContext(caif.Module(IR, trusted=True))
        self.apart, self.blocked = self.module.functions


class LoadingTest(ModuleTest):
    def test_bitcode_passes_to_and_from_llvm(self):
        self.succeed(LLVM / "llvm-as", self.write("in.ll", IR), "-o", "in.bc")
        with caif.Module.load(self.directory / "in.bc") as module:
            self.assertEqual(str(module.function("apart")), str(self.apart))
            self.write("out.bc", module.bitcode())
        self.assertIn(str(self.blocked), self.output(LLVM / "llvm-dis", "out.bc", "-o", "-"))

    def test_the_text_of_a_module_whose_name_is_not_utf8_reads_back(self):
        with caif.Module(IR, name="caf\udce9.ll", trusted=True) as module:
            text = str(module)
        self.assertIn("caf\udce9.ll", text)
        with caif.Module(text, trusted=True) as again:
            self.assertEqual(str(again.function("apart")), str(self.apart))

    def test_junk_is_an_exception(self):
        for junk, message in [("", "empty"), (b"\x7fELF\0", "neither"), ("\nhello", "junk:2:1"),
                              (USED_BEFORE_DEFINED, "does not dominate")]:
            with self.subTest(message), self.assertRaisesRegex(caif.Error, message):
                caif.Module(junk, name="junk", trusted=True)

    def test_input_on_which_llvm_may_abort_is_an_exception(self):
        for junk in (self.module.bitcode()[:200], USED_BEFORE_DEFINED + DEBUG_VERSION):
            with self.assertRaises(caif.Error) as caught:
                caif.Module(junk)
            self.assertEqual(caught.exception.status, "invalid_ir")


class OptimizerTest(ModuleTest):
    def test_it_writes_what_the_command_does(self):
        counts = caif.optimize(self.module, pack="always")
        self.assertEqual((counts["pairs_packed"], counts["pairs_missed"]), (1, 1))
        expected = self.output(CAIF, "opt", "--set", "pack=always", "-S", self.write("in.ll", IR))
        self.assertEqual(str(self.module).partition("target")[2], expected.partition("target")[2])

    def test_the_motion_runs_alone(self):
        text = """define i64 @f(ptr align 8 dereferenceable(16) %p) {
            %key = load i64, ptr %p, align 8  %is_set = icmp ne i64 %key, 0
            br i1 %is_set, label %then, label %else
            then: %at = getelementptr i8, ptr %p, i64 8
            %value = load i64, ptr %at, align 8  ret i64 %value
            else: ret i64 0 }"""
        for choose in (lambda module: module), (lambda module: module.functions[0]):
            with caif.Module(text) as module, caif.Optimizer(remarks=True) as optimizer:
                counts = optimizer.speculate(choose(module))
                self.assertEqual((counts["loads_moved"], counts["pairs_clustered"]), (1, 0))
                self.assertRegex(str(module), r"(?s)%value = load.*br i1")
                self.assertIn("Speculated", optimizer.remarks)

    def test_one_function_gives_its_own_remarks(self):
        untouched = self.apart["head"]
        with caif.Optimizer(remarks=True) as optimizer:
            optimizer.run(self.blocked)
            self.assertIn("!Missed", optimizer.remarks)
            self.assertNotIn("apart", optimizer.remarks.split())
        self.assertEqual(untouched.opcode, "load")

    def test_options_are_checked_by_the_library(self):
        self.assertEqual(caif.Options(unroll=False)["unroll"], "off")
        self.assertEqual([info["name"] for info in caif.describe_options()], list(caif.Options()))
        with self.assertRaisesRegex(caif.Error, "unroll_limit") as caught:
            caif.Optimizer(unroll_limit=0)
        self.assertEqual(caught.exception.status, "option")


class AnalysisTest(ModuleTest):
    def test_alias(self):
        alias = caif.Alias(self.module)
        head, store, *_ = self.blocked.instructions
        self.assertEqual(alias.query(head, self.blocked["tail"]), "no")
        self.assertEqual(alias.query(head, head), "must")
        self.assertEqual(alias.mod_ref(store, head), "write")
        self.assertEqual(alias.query_pointers(head.operands[0], 8, self.blocked["next"], 8), "no")
        self.assertEqual(alias.query_pointers(self.blocked["p"], None, self.blocked["next"], 8),
                         "may")

    def test_pairs(self):
        head, store, address, tail, *_ = self.apart.instructions
        self.assertEqual(caif.Pairs(self.module).scan(self.apart.blocks[0]),
                         [caif.Pair(head, tail, 8, (store, address))])

    def test_hoist_moves_or_names_the_blocker(self):
        hoist = caif.Hoist(self.module)
        self.assertTrue(hoist.apply(self.apart["head"], self.apart["tail"]))
        self.assertEqual([each.name for each in self.apart.instructions[:3]],
                         ["next", "head", "tail"])

        verdict = hoist.check(self.blocked["head"], self.blocked["tail"])
        self.assertEqual(verdict, caif.Verdict("tail-conflict", self.blocked.instructions[1]))
        self.assertFalse(verdict)
        self.assertIn("tail", caif.explain(verdict.reason))

    def test_a_head_can_sink_instead(self):
        hoist = caif.Hoist(self.module)
        self.assertTrue(hoist.apply(self.apart["head"], self.apart["tail"], sink=True))
        names = [each.name for each in self.apart.instructions]
        self.assertEqual(names[names.index("head") + 1], "tail")
        verdict = hoist.check(self.blocked["head"], self.blocked["tail"], sink=True)
        self.assertEqual(verdict.reason, "dependent-conflict")

    def test_a_plan_can_be_edited(self):
        plan = caif.Plan(self.apart, remarks=True)
        self.assertEqual([step.tail for step in plan.steps], [self.apart["tail"]])
        plan.set_action(0, "leave")
        plan.add(self.apart["head"], self.apart["tail"], "pack")
        plan.apply()
        self.assertEqual([(step.action, step.head) for step in plan.steps],
                         [("leave", None), ("pack", None)])
        self.assertIn(" asm ", str(self.apart))
        self.assertIn("!Passed", plan.remarks)

    def test_an_illegal_edit_is_refused(self):
        with self.assertRaises(caif.Error) as caught:
            caif.Plan(self.blocked).set_action(0, "pack")
        self.assertEqual(caught.exception.status, "refused")


class Asking(caif.Oracle):
    """Answers for pairs with a function."""

    def __init__(self, answer):
        self.alias = answer


class OracleTest(ModuleTest):
    def test_it_sees_the_question_and_is_named_as_the_source(self):
        head, store, *_ = self.blocked.instructions
        seen = []

        def answer(first, second):
            seen.append((first.instruction, first.pointer.name, second.pointer, second.size_bytes))
            return "no"

        alias = caif.Alias(self.module, oracle=Asking(answer))
        self.assertEqual((alias.query(head, store), alias.source), ("no", "oracle"))
        self.assertEqual((alias.query(head, head), alias.source), ("must", "offsets"))
        self.assertEqual(seen, [(head, "p", self.blocked["q"], 8)])
        self.assertRaisesRegex(caif.Error, "question is closed", str, seen[0][0])

    def test_it_serves_hoisting_plans_and_the_optimizer(self):
        oracle = Asking(lambda first, second: "no")
        self.assertTrue(caif.Hoist(self.module, oracle=oracle).check(self.blocked["head"],
                                                                     self.blocked["tail"]))
        self.assertIsNone(caif.Plan(self.blocked, oracle=oracle).steps[0].blocker)
        self.assertEqual(caif.optimize(self.module, oracle=oracle)["pairs_missed"], 0)

    def test_its_mistakes_are_raised_and_permit_nothing(self):
        before = str(self.blocked)
        for answer, error, message in [
                (lambda first, second: 1 // 0, ZeroDivisionError, "zero"),
                (lambda first, second: "never", caif.Error, "unknown alias_result 'never'"),
                (lambda first, second: caif.optimize(first.pointer.function), caif.Error, "only"),
                (lambda first, second: self.module.close(), caif.Error, "in use")]:
            with self.subTest(message), self.assertRaisesRegex(error, message):
                caif.optimize(self.blocked, oracle=Asking(answer))
        self.assertEqual(str(self.blocked).count(" asm "), before.count(" asm "))

    def test_a_failure_to_judge_a_call_does_not_mean_that_it_does_nothing(self):
        class Failing(caif.Oracle):
            def mod_ref(self, call, location):
                raise KeyError(call.opcode)

        source = IR.replace("store i64 %head, ptr %q, align 8", "call void @act(ptr %q)")
        source += "declare void @act(ptr) nounwind willreturn nosync"
        with caif.Module(source, trusted=True) as module:
            with self.assertRaisesRegex(KeyError, "call"):
                caif.optimize(module, oracle=Failing(), pack="always")
            self.assertNotIn(" asm ", str(module))


class WholeModuleTest(CommandTest):
    SOURCE = IR.replace("define i64 @blocked", "define internal i64 @blocked") + """
        define i64 @caller() {
          %a = alloca [2 x i64]
          %b = alloca i64
          %result = call i64 @blocked(ptr %a, ptr %b)
          ret i64 %result
        }"""

    def test_a_plan_uses_it_on_request_and_notices_changes(self):
        with caif.Module(self.SOURCE, trusted=True) as module:
            apart, blocked, _ = module.functions
            self.assertEqual(caif.Plan(blocked).steps[0].reason, "tail-conflict")

            plan = caif.Plan(apart, whole_module=True, remarks=True, cost_model=False)
            plan.apply()
            caif.optimize(apart)
            plan.build(blocked)
            plan.apply()
            self.assertIn("points-to", plan.remarks)


class ProfileTest(CommandTest):
    def test_a_program_writes_counts_that_the_next_build_takes(self):
        source = IR + "define i32 @main() { ret i32 0 }"
        with caif.Module(source, trusted=True) as module:
            caif.Profile().instrument(module, "counts")
            self.write("counted.bc", module.bitcode())
        self.succeed(CC, "counted.bc")
        self.output(QEMU, "a.out")

        profile = caif.Profile(self.directory / "counts")
        profile.add(self.read("counts"))
        with caif.Module(source.replace("add i64", "sub i64"), trusted=True) as module:
            warning, = profile.apply(module)
            self.assertIn("stale for 'apart'", warning)
            self.assertIn('"function_entry_count", i64 2}', str(module))

    def test_a_program_writes_its_branches_under_the_names_that_were_kept(self):
        with caif.Module(IR + """define i32 @main(i32 %count) {
                                     %cmp = icmp sgt i32 %count, 5
                                     br i1 %cmp, label %many, label %few
                                 many: br label %few
                                 few: ret i32 0 }""", trusted=True) as module:
            module.keep_names()
            self.assertIn('%"[count]" = icmp', str(module))
            caif.Profile().instrument_branches(module, "counts", "mine")
            self.write("counted.bc", module.bitcode())
        self.succeed(CC, "counted.bc")
        self.output(QEMU, "a.out")
        self.assertRegex(self.read("counts"), r'(?s)"mine".*yes 0 no 1 [^\n]*words count is:above')

    def test_a_damaged_profile_raises_with_its_line(self):
        with self.assertRaisesRegex(caif.Error, "^mine:2: expected") as raised:
            caif.Profile().add("caif-profile 1\nnonsense", name="mine")
        self.assertEqual(raised.exception.status, "invalid_profile")


class LifetimeTest(ModuleTest):
    def test_closing_a_module_closes_all_that_refers_to_it(self):
        alias, head = caif.Alias(self.module), self.apart["head"]
        self.module.close()
        self.assertTrue(alias.closed)
        for use in (lambda: str(head), lambda: alias.query(head, head), self.module.bitcode,
                    lambda: self.apart.blocks, lambda: caif.optimize(self.module),
                    lambda: caif.Plan(self.apart)):
            self.assertRaisesRegex(caif.Error, "is closed", use)

    def test_a_deleted_instruction_cannot_be_reached(self):
        head, plan = self.apart["head"], caif.Plan(self.apart)
        caif.optimize(self.module, pack="always")
        for use in (lambda: head.operands, lambda: caif.Alias(self.module).query(head, head),
                    lambda: str(plan.steps[0].head)):
            self.assertRaisesRegex(caif.Error, "rewritten", use)
        plan.apply()
        self.assertEqual(plan.steps[0].reason, "stale")

    def test_a_value_keeps_its_module_and_is_refused_by_another(self):
        stranger = caif.Module(IR, trusted=True).function("apart")["head"]
        gc.collect()
        self.assertEqual(str(stranger), "%head = load i64, ptr %p, align 8")
        with self.assertRaisesRegex(caif.Error, "another module"):
            caif.Alias(self.module).query(stranger, stranger)

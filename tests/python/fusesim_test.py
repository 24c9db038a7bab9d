"""The package `fusesim`, but for the sweep."""
import contextlib
import gzip
import io
import json
import os
import signal
import subprocess
import sys
import threading

import fusesim
from harness.commands import FUSESIM, HANG_SECONDS
from harness.simulator import LOOP_RULES, FusesimTest

COUNTED_INSTRUCTIONS = 1 + 1000 * 9 + 3

LD_A0_0_SP = 0x00013503
LD_A1_8_SP = 0x00813583

# Says that it has started, and then does WAIT for ever.
WAITING = """
    .globl _start
_start:
    li a0, 1; mv a1, sp; li a2, 1; li a7, 64; ecall
1:  WAIT
    j 1b
"""
READ = "li a0, 0; li a7, 63; ecall"


def rounded(value):
    """The command writes twelve digits."""
    if isinstance(value, dict):
        return {name: rounded(member) for name, member in value.items()}
    return float(f"{value:.12g}") if isinstance(value, float) else value


class RunTest(FusesimTest):
    def test_the_result_is_the_json_of_the_command(self):
        program = self.counted()
        core = self.write("mine.ini", "version = 1\npreset = golden-cove\nrob_entries = 99\n")
        rules = self.write("loop.rules", LOOP_RULES)
        for keywords, options in [
                ({"rules": rules, "rule_switches": {"load-pair": False}},
                 ["--rules", rules, "--rule=load-pair=off"]),
                ({"rules": "veyron-v1", "fusion": "cons"}, ["--rules=veyron-v1", "--fusion=cons"]),
                ({"fusion": "helios", "profile": True}, ["--fusion=helios", "--profile"]),
                ({"functional": True}, ["--functional"]),
                ({"core": core, "lq_entries": 9}, ["--core", core, "--set", "lq_entries=9"]),
                ({"region": fusesim.Region(function="_start", skip=10, measure=90, warmup="all")},
                 ["--function=_start", "--skip=10", "--measure=90", "--warmup=all"]),
                ({"region": fusesim.Region(sample_period=1000, sample_length=100, sample_seed=3)},
                 ["--sample-period=1000", "--sample-length=100", "--sample-seed=3"])]:
            with self.subTest(options):
                command = self.succeed(FUSESIM, "run", "--json=-", *options, program)
                self.assertEqual(rounded(fusesim.run(program, **keywords)),
                                 json.loads(command.stdout))

    def pipe_of(self, text):
        reader, writer = os.pipe()
        self.addCleanup(os.close, reader)
        os.write(writer, text.encode())
        os.close(writer)
        return f"/dev/fd/{reader}"

    def test_rules_from_a_pipe_act_like_those_of_a_file(self):
        program = self.counted()
        text = LOOP_RULES + "set later\ninclude cons-sbr\n"
        first = fusesim.Config(rules=self.write("first.rules", LOOP_RULES)).rule_set.name
        for suffix in ("", f":{first}"):
            piped = fusesim.run(program, rules=self.pipe_of(text) + suffix)
            filed = fusesim.run(program, rules=f"{self.write('both.rules', text)}{suffix}")
            self.assertEqual(piped["rules"], filed["rules"])

    def test_a_core_file_whose_rules_are_a_pipe_is_refused(self):
        core = self.write("piped.ini", f"version = 1\nrules = {self.pipe_of(LOOP_RULES)}\n")
        with self.assertRaisesRegex(fusesim.Error, "from the pipe"):
            fusesim.Config(core)

    def test_arguments_environment_and_streams_reach_the_program(self):
        with open(self.directory / "out", "wb") as out:
            result = fusesim.run(self.echo(code=3, noise="!"), ["a b", "c"], stdin=b"input",
                                 environment={"KEY": "value"}, stdout=out, stderr=out)
        self.assertEqual(self.read("out"), "![a b][c]<KEY=value>input")
        self.assertEqual(result["exit_code"], 3)

    def test_a_run_that_is_cut_short_says_so(self):
        program = self.endless()
        with self.assertWarns(fusesim.GuestWarning):
            self.assertTrue(fusesim.run(program, guest_instructions=100)["partial"])
        result = fusesim.run(program, region=fusesim.Region(measure=50), stop_early=True)
        self.assertEqual(result["instructions"], 50)
        self.assertNotIn("exit_code", result)

    def test_mistakes_raise_the_message_of_the_library(self):
        program = self.counted()
        for keywords, message in [({"rob_entires": 1}, "rob_entries"), ({"fusion": "x"}, "helios"),
                                  ({"region": fusesim.Region(markers=True)}, "marker"),
                                  ({"region": fusesim.Region(function="absent")}, "'absent'")]:
            with self.subTest(message), self.assertRaisesRegex(fusesim.Error, message):
                fusesim.run(program, **keywords)
        with self.assertRaises(fusesim.Error) as caught:
            fusesim.run(self.write("junk", "junk" * 100))
        self.assertEqual(caught.exception.status, "format")

    def test_a_region_refuses_keywords_without_effect(self):
        for keywords in ({"warmup": 5}, {"visits": 1}, {"markers": True, "function": "f"},
                         {"sample_seed": 1}, {"skip": -1}, {"skip": 1, "warmup": "some"}):
            self.assertRaises(fusesim.Error, fusesim.Region, **keywords)

    def test_llvm_is_not_loaded(self):
        script = "import fusesim; fusesim.Core(); print(open('/proc/self/maps').read())"
        mappings = self.output(sys.executable, "-c", script)
        self.assertIn("libfusesim", mappings)
        self.assertNotIn("libLLVM", mappings)


class PartsTest(FusesimTest):
    def test_one_guest_feeds_several_cores_and_their_listeners(self):
        plain, fusing = fusesim.Core(fusion="none"), fusesim.Core(functional=True)
        events = []
        fusing.add_listener(events.append)
        with fusesim.Guest(self.counted()) as guest, plain.pipeline_log(self.directory / "log"):
            self.assertEqual(guest.run(plain, fusing, instructions=5).state, "running")
            self.assertEqual(guest.run(plain, fusing).instructions, COUNTED_INSTRUCTIONS)
            self.assertEqual(guest.symbol(events[1].pc).name, "_start")

        self.assertEqual([core.statistics()["pairs.sbr_contiguous"] for core in (plain, fusing)],
                         [0, 1000])
        self.assertEqual(len(events), COUNTED_INSTRUCTIONS)
        self.assertEqual((events[1].pair_kind, events[1].partner_number, events[1].end_cycle),
                         ("sbr_contiguous", 3, None))
        self.assertTrue(self.read("log").startswith("Kanata"))

    def test_pushes_batches_and_logs_agree(self):
        instructions = [(0x1000, LD_A0_0_SP, 0x8000), (0x1004, LD_A1_8_SP, 0x8008)]
        log = "".join(f"core   0: 3 0x{pc:016x} (0x{bits:08x}) x{bits >> 7 & 31} 0x{0:016x} "
                      f"mem 0x{address:016x}\n" for pc, bits, address in instructions)
        cores = [fusesim.Core() for _ in range(4)]
        pushed, batched, logged, zipped = map(fusesim.Trace, cores)
        for instruction in instructions:
            pushed.push(*instruction)
        pushed.finish()
        batched.extend(instructions)
        batched.finish()
        logged.read_spike(self.write("log", log))
        zipped.read_spike(gzip.open(io.BytesIO(gzip.compress(log.encode()))))

        self.assertEqual(cores[0].statistics()["pairs.sbr_contiguous"], 1)
        self.assertEqual([core.statistics() for core in cores], [cores[0].statistics()] * 4)
        self.assertRaises(fusesim.Error, pushed.push, 0x1008, 0)

    def test_a_closed_handle_is_an_exception(self):
        core, guest = fusesim.Core(), fusesim.Guest(self.counted())
        trace = fusesim.Trace(core)
        self.assertRaisesRegex(fusesim.Error, "twice", guest.run, core, core)
        core.close()
        core.close()
        for use in (core.statistics, core.profile, trace.finish, lambda: guest.run(core)):
            self.assertRaisesRegex(fusesim.Error, "is closed", use)

    def test_a_listener_cannot_close_its_core_and_its_exception_comes_out(self):
        core = fusesim.Core()
        core.add_listener(lambda event: core.close())
        with self.assertRaisesRegex(fusesim.Error, "in use"):
            fusesim.Guest(self.counted()).run(core)
        self.assertFalse(core.closed)


class WaitingTest(FusesimTest):
    def waiting(self, wait):
        return self.build(WAITING.replace("WAIT", wait), "-nostdlib", suffix=".s")

    def test_other_threads_run_during_a_call(self):
        """With the GIL held, nobody could give the guest the input for which it blocks."""
        guest_in, our_out, our_in, guest_out = (
            self.enterContext(open(end, mode, buffering=0))
            for end, mode in zip((*os.pipe(), *os.pipe()), ("rb", "wb") * 2))
        guest = fusesim.Guest(self.waiting(READ), stdin=guest_in, stdout=guest_out)
        thread = threading.Thread(target=lambda: guest.run(instructions=9), daemon=True)
        thread.start()
        our_in.read(1)
        self.assertRaisesRegex(fusesim.Error, "in use", guest.close)
        our_out.write(b"x")
        thread.join(HANG_SECONDS)
        self.assertEqual(guest.outcome().instructions, 9)

    def test_ctrl_c_stops_a_busy_guest_and_a_blocked_one(self):
        script = ("import fusesim, signal, sys; "
                  "signal.signal(signal.SIGINT, signal.default_int_handler); "
                  "fusesim.run(sys.argv[1])")
        for wait in ("nop", READ):
            with subprocess.Popen([sys.executable, "-c", script, self.waiting(wait)],
                                  stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                  stderr=subprocess.PIPE) as process:
                process.stdout.read(1)
                while process.poll() is None:  # A signal just before a read does not end it.
                    process.send_signal(signal.SIGINT)
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        process.wait(2)
                self.assertIn(b"KeyboardInterrupt", process.stderr.read())

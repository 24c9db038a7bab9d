"""The fusesim command under a user's hands: the progress line, Ctrl-C and SIGTERM."""
import fcntl
import json
import os
import pathlib
import pty
import re
import signal
import subprocess
import termios
import time

from harness.commands import FUSESIM, HANG_SECONDS, ROOT
from harness.simulator import FusesimTest

# Leaves a line unfinished, and finishes it once the file "go" exists.
WAITS = r"""
#include <unistd.h>
int main(void)
{
    write(1, "one ", 4);
    while (access("go", F_OK) != 0)
        for (volatile int spin = 0; spin < 10000; spin++);
    write(1, "two\n", 4);
    for (volatile int spin = 0;; spin++);
}
"""

PROGRESS = rb"\x1b7\x1b\[\?7l\x1b\[K  \[[\d.]+ M instructions, IPC [^]]+\]\x1b\[\?7h\x1b8"


def obey_ctrl_c():
    """The tests themselves may be a background job, which ignores it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def take_terminal():
    obey_ctrl_c()
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)


def read_until(terminal, pattern, seen=b""):
    while not re.search(pattern, seen):
        seen += os.read(terminal, 4096)
    return seen


class Terminal(FusesimTest):
    def start(self, *arguments, **options):
        process = subprocess.Popen([FUSESIM, *arguments], cwd=self.directory,
                                   env={**self.environment, "TERM": "xterm"}, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        signal.alarm(HANG_SECONDS)
        return process

    def start_on_terminal(self, *arguments):
        terminal, device = pty.openpty()
        self.addCleanup(os.close, terminal)
        process = self.start(*arguments, stdin=device, stdout=device, stderr=device,
                             start_new_session=True, preexec_fn=take_terminal)
        self.addCleanup(os.close, device)
        return process, terminal

    def start_on_pipes(self, *arguments):
        return self.start(*arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, preexec_fn=obey_ctrl_c)

    def stop_when_blocked(self, process, number):
        """Returns the JSON that it leaves."""
        # Asleep, with handlers for SIGTERM and SIGINT.
        status = pathlib.Path(f"/proc/{process.pid}/status")
        while not re.search(r"(?s)State:\tS.*SigCgt:\t\w+[4-7c-f]\w\w[2367abef]\n",
                            status.read_text()):
            self.assertIsNone(process.poll())
            time.sleep(0.01)
        process.send_signal(number)
        self.assertEqual(process.wait(), 128 + number)
        return json.loads(self.read("out.json"))

    def test_progress_makes_way_for_the_guest_and_ctrl_c_keeps_the_statistics(self):
        program = self.build(WAITS, "-O1", "-w")
        quiet, quiet_terminal = self.start_on_terminal("run", "--no-progress", program)
        piped = self.start_on_pipes("run", program)
        read_until(quiet_terminal, b"one ")
        self.assertEqual(piped.stdout.read(4), b"one ")

        process, terminal = self.start_on_terminal("run", "--json", "out.json", program)
        seen = read_until(terminal, PROGRESS)
        self.write("go", "")
        seen = read_until(terminal, b"two\r\n", seen)
        self.assertRegex(seen, rb"\Aone (" + PROGRESS + rb")+\x1b\[Ktwo\r\n")

        os.write(terminal, b"\x03")
        read_until(terminal, b"statistics are partial: the run was interrupted")
        self.assertEqual(process.wait(), 128 + signal.SIGINT)
        result = json.loads(self.read("out.json"))
        self.assertTrue(result["partial"])
        self.assertEqual(sum(result["top_down"].values()), result["cycles"])

        # These two have run for longer, and have shown nothing.
        quiet.terminate()
        piped.terminate()
        self.assertNotIn(b"\x1b", read_until(quiet_terminal, b"partial"))
        self.assertNotIn(b"\x1b", piped.stderr.read())

    def test_a_guest_that_is_blocked_reading_stops_without_seeing_an_end_of_file(self):
        program = self.echo(noise="went on")
        for number in signal.SIGINT, signal.SIGTERM:
            process = self.start_on_pipes("run", "--json", "out.json", "--konata", "log", program)
            result = self.stop_when_blocked(process, number)
            self.assertEqual((result["partial"], result["signal"]), (True, number))
            self.assertNotIn(b"went on", process.stderr.read())
            self.assertIn("Kanata", self.read("log"))

    def test_a_log_that_stalls_in_mid_line_keeps_its_whole_lines(self):
        lines = (ROOT / "tests/trace/fixtures/spike-commits.log").read_bytes().splitlines(True)
        process = self.start_on_pipes("trace", "--json", "out.json", "-")
        os.write(process.stdin.fileno(), b"".join(lines[:20]) + lines[20][:30])
        result = self.stop_when_blocked(process, signal.SIGINT)
        self.assertEqual((result["partial"], result["instructions"]), (True, 20))

"""Where a sweep's jobs run, and what happens when a worker or the sweep itself dies."""
import dataclasses
import glob
import multiprocessing
import os
import pathlib
import signal
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import dask
import distributed
import fusesim
from fusesim.sweeping.cache import Cache
from harness.simulator import COUNTED, LOOP_RULES
from programs import SweepTest

ENDLESS = "for (;;) {}"


def simulators(parent):
    """The simulating children of a process. Any of them, or it, may end at any moment."""
    def read(path):
        try:
            return pathlib.Path(path).read_bytes()
        except OSError:
            return b""

    lists = glob.glob(f"/proc/{parent}/task/*/children")
    return [int(child) for path in lists for child in read(path).split()
            if b"sweeping.simulate" in read(f"/proc/{int(child)}/cmdline")]


def when(condition, action):
    """Calls `action` from another thread, with the first true result of `condition`."""
    def wait():
        while not (result := condition()):
            time.sleep(0.01)
        action(result)

    threading.Thread(target=wait, daemon=True).start()


class Editing(ThreadPoolExecutor):
    """Passes each job through a function first."""

    def __init__(self, edit):
        super().__init__(2)
        self.edit = edit

    def submit(self, work, job):
        return super().submit(work, self.edit(job))


class LocalTest(SweepTest):
    def test_a_killed_simulator_loses_only_its_job(self):
        when(lambda: simulators(os.getpid()), lambda found: os.kill(found[0], signal.SIGKILL))
        rows = self.sweep([self.program("endless", ENDLESS, stdin=bytes(9999)),
                           self.program("good")], jobs=1)
        self.assertEqual(self.column(rows, "status"), ["failed", "ok"])
        self.assertIn("died", rows[0]["error"])

    def test_an_interrupted_sweep_stops_its_jobs_and_resumes(self):
        self.addCleanup(signal.signal, signal.SIGINT,
                        signal.signal(signal.SIGINT, signal.default_int_handler))
        good = self.program("good")
        when(lambda: self.entries("paces"), lambda _: os.kill(os.getpid(), signal.SIGINT))
        with self.assertRaises(KeyboardInterrupt):
            self.sweep([self.program("endless", ENDLESS), good], jobs=2)
        self.assertEqual(simulators(os.getpid()), [])
        self.assertEqual(self.column(self.sweep([good]), "cached"), [True])

    def test_a_broken_process_pool_loses_nothing(self):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            pool.submit(os._exit, 1)
            with self.assertWarnsRegex(UserWarning, "executor broke"):
                rows = self.sweep([self.program("a"), self.program("b", "code = 1")], executor=pool)
        self.assertEqual(self.column(rows, "exit_code"), [0, 1])

    def test_a_worker_with_another_simulator_is_refused(self):
        def from_another_build(job):
            execution = dataclasses.replace(job.execution, simulator="another")
            return dataclasses.replace(job, execution=execution)

        with Editing(from_another_build) as executor:
            row, = self.sweep([self.program("p")], executor=executor)
        self.assertIn("another build", row["error"])

    def test_new_jobs_start_first_and_then_the_longest(self):
        short, long, new = (self.program(name, stdin=name.encode())
                            for name in ("short", "long", "new"))
        for program, seconds in ((short, 1.0), (long, 2.0)):
            earlier = set(self.entries("paces"))
            self.sweep([program], modes=["none"])
            pace, = set(self.entries("paces")) - earlier
            Cache(self.cache).write("paces", pace.stem, seconds)

        started = []
        with Editing(lambda job: started.append(job.execution.stdin) or job) as executor:
            self.sweep([short, long, new], executor=executor)
        self.assertEqual(started, [b"new", b"long", b"short"])


class DaskTest(SweepTest):
    def start_cluster(self):
        self.enterContext(dask.config.set({"distributed.scheduler.allowed-failures": 0,
                                           "temporary-directory": str(self.directory)}))
        return self.enterContext(distributed.LocalCluster(
            n_workers=1, threads_per_worker=1, host="127.0.0.1", scheduler_port=0,
            dashboard_address=None, silence_logs=100,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
            env={"TMPDIR": str(self.directory)}))

    def test_a_cluster_gives_the_local_rows_and_outlives_a_worker(self):
        cluster = self.start_cluster()
        killed = []

        def kill_twice():
            worker = cluster.workers[0].pid
            if worker not in killed and any(os.path.exists(f"/proc/{simulator}/cwd/endless")
                                            for simulator in simulators(worker)):
                os.kill(worker, signal.SIGKILL)
                killed.append(worker)
            return len(killed) == 2

        when(kill_twice, lambda _: None)
        programs = [self.program("endless", ENDLESS, files={"endless": bytes(9999)}),
                    self.program("reader", "call(63, 0, &code, 1)", stdin=b"\7")]
        died, survived = self.sweep(programs, executor=cluster.scheduler_address)

        self.assertIn("KilledWorker", died["error"])
        self.assertEqual(survived["exit_code"], 7)
        self.entries("results")[0].unlink()
        self.assertEqual([survived], self.sweep(programs[1:]))

    def test_a_rule_file_reaches_workers_that_cannot_read_it(self):
        program = self.build(COUNTED, "-nostdlib", suffix=".s")
        rules = self.write("loop.rules", LOOP_RULES)
        core = fusesim.Config(rules=rules, rule_switches={"load-pair": False})
        rules.unlink()

        [row] = self.sweep([program], cores={"loop": core}, functional=True,
                           executor=self.start_cluster().scheduler_address)
        self.assertEqual((row["rule_set"], row["rules.count.down"], row["rules.load-pair"]),
                         ("loop", 1000, 0))

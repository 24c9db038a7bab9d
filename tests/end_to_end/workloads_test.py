"""The demo's programs behave alike with and without CAIF, under qemu and under fusesim."""
import json
import statistics
import sys

from harness.commands import BUILD, CC, FUSESIM, QEMU, ROOT, CommandTest

sys.path.insert(0, str(ROOT / "examples" / "study"))
import workloads  # noqa: E402

PROMISED_PAIRED_SHARE = 0.70


class Workloads(CommandTest):
    def setUp(self):
        super().setUp()
        self.workloads = workloads.bundled_workloads(self.directory)
        self.assertEqual(len(self.workloads), 10)

    def check(self, workload):
        """Returns the paired share of CAIF's build."""
        directory = self.directory / workload.name
        stock = workloads.build_program(BUILD, workload, workloads.STOCK, directory / "stock")
        fused = workloads.build_program(BUILD, workload, workloads.CAIF, directory / "fused")

        expected = self.output(QEMU, stock)
        self.assertRegex(expected, r"\A[0-9a-f]{16}\n\Z")
        self.assertEqual(self.output(QEMU, fused), expected)
        for program in (stock, fused):
            self.assertEqual(self.output(FUSESIM, "run", "--functional", "--json", "counts.json",
                                         program), expected)

        counts = json.loads(self.read("counts.json"))
        return 2 * sum(counts["pairs"].values()) / counts["mem_ops"]

    def test_every_build_gives_qemus_output_and_the_layers_pair(self):
        shares = {}
        for workload in self.workloads:
            with self.subTest(workload.name):
                shares[workload] = self.check(workload)

        mean = statistics.mean(share for workload, share in shares.items() if workload.is_layer)
        self.assertGreaterEqual(mean, PROMISED_PAIRED_SHARE)

    def test_no_header_comes_from_the_hosts_libc(self):
        for workload in self.workloads[-2:]:
            headers = self.output(CC, "-M", *workload.flags, workload.sources[0])
            self.assertIn("riscv64-linux-gnu/include/", headers)
            self.assertNotRegex(headers, r"\s/usr/(local/)?include/")

"""Fetching and unpacking, with the real apt and a repository in a folder."""
import os
import shutil
import subprocess
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path
from unittest import mock

import study_path  # noqa: F401
from benchmark import Unavailable
from debian import KEYRING, Archive, Tarball, configured_entries, unpack
from local_archive import publish, sha256, tar_bytes

CONTENTS = tar_bytes({"toy-1.0/main.c": b"int main;"})
TOY = Tarball("toy", "toy_1.0.orig.tar.gz", sha256(CONTENTS))


class InFolder(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder = self.root / "target"


@unittest.skipUnless(shutil.which("apt-get"), "needs apt")
class Fetching(InFolder):
    def setUp(self):
        super().setUp()
        self.entry = publish(self.root / "mirror", CONTENTS)
        self.archive = Archive([f"deb-src {self.entry}"])

        # A system of our own, so that nothing here can reach the real one's sources.
        self.system = self.root / "system"
        for folder in ("etc/apt/apt.conf.d", "var/lib/apt/lists/partial", "var/cache/apt"):
            (self.system / folder).mkdir(parents=True)
        (self.system / "apt.conf").write_text(
            f'Dir "{self.system}"; APT::Architecture "riscv64"; Dir::State::status "/dev/null";\n'
            f'APT::Update::Post-Invoke {{ "touch {self.system}/hook-ran"; }};\n')
        self.enterContext(mock.patch.dict(os.environ, APT_CONFIG=str(self.system / "apt.conf")))

    def assert_refused(self, tarball, message):
        with self.assertRaisesRegex(Unavailable, message):
            self.archive.fetch(tarball, self.folder)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_tarball_arrives_although_the_packaging_files_are_missing(self):
        path = self.archive.fetch(TOY, self.folder)
        self.assertEqual(path.read_bytes(), CONTENTS)
        self.assertFalse(path.is_symlink())
        self.assertEqual(list(self.folder.iterdir()), [path])

    def test_the_system_is_left_alone_and_its_hooks_do_not_run(self):
        before = sorted(self.system.rglob("*"))
        self.archive.fetch(TOY, self.folder)
        self.assertEqual(sorted(self.system.rglob("*")), before)

    def test_a_tarball_that_is_there_needs_no_apt(self):
        self.folder.mkdir()
        (self.folder / TOY.file_name).write_bytes(CONTENTS)
        with mock.patch.dict(os.environ, PATH=""):
            self.assertEqual(self.archive.fetch(TOY, self.folder).read_bytes(), CONTENTS)

    def test_a_truncated_tarball_is_fetched_again(self):
        self.folder.mkdir()
        (self.folder / TOY.file_name).write_bytes(CONTENTS[:20])
        self.assertEqual(self.archive.fetch(TOY, self.folder).read_bytes(), CONTENTS)

    def test_a_wrong_checksum_is_refused(self):
        self.assert_refused(replace(TOY, sha256="0" * 64), f"SHA-256 is {TOY.sha256}, not 0000")

    def test_a_missing_package_is_named(self):
        self.assert_refused(replace(TOY, package="absent"), "cannot fetch .* absent")

    def test_another_version_is_named(self):
        self.assert_refused(replace(TOY, file_name="toy_0.9.orig.tar.gz"), "has toy_1.0.orig")

    def test_an_unreachable_archive_is_named(self):
        shutil.rmtree(self.root / "mirror")
        self.assert_refused(TOY, "mirror/dists/stable")

    def test_a_machine_without_apt_is_told_so(self):
        with mock.patch.dict(os.environ, PATH=""):
            self.assert_refused(TOY, "apt-get is not installed")

    def test_only_debians_own_entries_are_used(self):
        vendor = publish(self.root / "vendor", CONTENTS, origin="Vendor")
        (self.system / "etc/apt/sources.list").write_text(f"deb {vendor}\ndeb {self.entry}\n")
        with self.assertRaisesRegex(Unavailable, "apt-get update"):
            configured_entries()

        subprocess.run(["apt-get", "update"], check=True, capture_output=True)
        self.assertEqual(configured_entries(),
                         [f"deb-src [signed-by={KEYRING}] file:{self.root}/mirror/ stable main"])


class Unpacking(InFolder):
    def unpack(self, members, *parts):
        (self.root / "toy.tar.gz").write_bytes(tar_bytes(members))
        unpack(self.root / "toy.tar.gz", self.folder, parts)
        return sorted(str(path.relative_to(self.folder)) for path in self.folder.rglob("*"))

    def test_only_the_parts_asked_for_are_written(self):
        members = {"toy/src/a.c": b"a", "toy/src2/b.c": b"b", "toy/NEWS": b"n", "toy/BUGS": b""}
        self.assertEqual(self.unpack(members, "src", "NEWS"), ["NEWS", "src", "src/a.c"])

    def test_scripts_stay_executable_and_keep_their_time(self):
        self.unpack({"toy/configure": b"", "toy/a.c": b""})
        self.assertEqual((self.folder / "configure").stat().st_mode & 0o7777, 0o755)
        self.assertEqual((self.folder / "a.c").stat().st_mode & 0o7777, 0o644)
        self.assertEqual((self.folder / "a.c").stat().st_mtime, 1000)

    def test_a_link_is_not_followed(self):
        self.assertEqual(self.unpack({"toy/up": "..", "toy/up/a.c": b"a"}), ["up", "up/a.c"])
        self.assertFalse((self.root / "a.c").exists())

    def test_a_path_that_leads_outside_is_refused(self):
        for name in ("toy/../a.c", f"{self.root}/a.c"):
            with self.subTest(name), self.assertRaisesRegex(Unavailable, "unsafe path"):
                self.unpack({name: b"a"})
            self.assertFalse((self.root / "a.c").exists())

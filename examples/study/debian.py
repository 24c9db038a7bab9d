"""Upstream source tarballs, from the Debian archive that the machine is configured with.

Apt runs on private state, so it needs no privileges and changes nothing on the system.
"""
import hashlib
import os
import shutil
import subprocess
import tarfile
import tempfile
import threading
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from benchmark import Unavailable

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"

# The system's hooks would refresh its own caches after our private update.
PRIVATE_CONFIGURATION = """\
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
Dir::Etc::sourcelist "{state}/sources.list";
Dir::Etc::sourceparts "/dev/null";
Dir::State::lists "{state}/lists";
Dir::Cache "{state}/cache";
"""


@dataclass(frozen=True)
class Tarball:
    package: str
    file_name: str
    sha256: str


def _apt_get(*arguments: str | Path, directory: Path | None = None) -> tuple[str, str]:
    """Returns its output and its complaints. Its exit code says little about what we asked for."""
    try:
        result = subprocess.run(("apt-get", *arguments), cwd=directory, stdin=subprocess.DEVNULL,
                                capture_output=True, text=True, errors="replace")
    except FileNotFoundError:
        raise Unavailable("apt-get is not installed") from None
    # As root, apt always warns that its own user cannot reach a private folder.
    complaints = [line for line in result.stderr.splitlines() if "_apt" not in line]
    return result.stdout, " ".join(complaints)


def configured_entries() -> list[str]:
    """A `deb-src` line for each suite of Debian's own archive among the machine's sources."""
    line = f"deb-src [signed-by={KEYRING}] $(REPO_URI) $(RELEASE) main"
    entries, _ = _apt_get("indextargets", "--format", line, "Origin: Debian", "Component: main")
    if not entries.strip():
        raise Unavailable("apt knows of no Debian archive; 'apt-get update' may help")
    return list(dict.fromkeys(entries.splitlines()))


def _sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


class Archive:
    """Downloads its index once, and only when a tarball is missing. Threads may share it."""

    def __init__(self, entries: Sequence[str] = ()) -> None:
        """`entries` are lines of a sources.list; by default, the configured ones."""
        self._entries = entries
        self._configuration: Path | None = None
        self._index_complaints = ""
        self._lock = threading.Lock()

    def fetch(self, tarball: Tarball, folder: Path) -> Path:
        """Returns the checked tarball in `folder`, where it appears whole or not at all."""
        target = folder / tarball.file_name
        if target.is_file() and _sha256(target) == tarball.sha256:
            return target

        folder.mkdir(parents=True, exist_ok=True)
        try:
            with self._lock, tempfile.TemporaryDirectory(dir=folder, prefix="download-") as scratch:
                download = self._download(tarball, Path(scratch))
                # From a local mirror, apt gives only a link.
                shutil.copyfile(download, Path(scratch, "whole")).replace(target)
        except Unavailable as cause:
            raise Unavailable(f"cannot fetch {tarball.file_name}: {cause} "
                              f"(a copy placed in {folder} will do)") from None
        return target

    def _download(self, tarball: Tarball, scratch: Path) -> Path:
        _, complaints = _apt_get("-c", self._index(), "source", "--download-only", "--tar-only",
                                 "--only-source", tarball.package, directory=scratch)
        download = scratch / tarball.file_name
        if not download.is_file():
            others = ", ".join(sorted(path.name for path in scratch.iterdir()))
            raise Unavailable(f"the archive has {others} instead" if others and not complaints
                              else f"{self._index_complaints} {complaints}".strip())
        if (found := _sha256(download)) != tarball.sha256:
            raise Unavailable(f"its SHA-256 is {found}, not {tarball.sha256}")
        return download

    def _index(self) -> Path:
        """Returns the configuration file that points apt at the private index."""
        if self._configuration is None:
            entries = self._entries or configured_entries()
            state = Path(tempfile.mkdtemp(prefix="caif-apt-"))
            weakref.finalize(self, shutil.rmtree, state, ignore_errors=True)
            (state / "lists" / "partial").mkdir(parents=True)
            (state / "cache").mkdir()
            (state / "sources.list").write_text("\n".join(entries) + "\n")
            (state / "apt.conf").write_text(PRIVATE_CONFIGURATION.format(state=state))
            _, self._index_complaints = _apt_get("-c", state / "apt.conf", "update")
            self._configuration = state / "apt.conf"
        return self._configuration


def unpack(tarball: Path, target: Path, parts: Sequence[str] = ()) -> None:
    """Writes the files below the tarball's top folder into `target`: all, or those in `parts`.

    Links and devices are left out, so nothing can lead outside `target`.
    """
    with tarfile.open(tarball) as archive:
        for member in archive:
            name = PurePosixPath(member.name)
            if name.is_absolute() or ".." in name.parts:
                raise Unavailable(f"{tarball.name} holds the unsafe path '{member.name}'")

            relative = PurePosixPath(*name.parts[1:])
            is_wanted = not parts or any(relative.is_relative_to(part) for part in parts)
            if member.isfile() and is_wanted and (contents := archive.extractfile(member)):
                path = target / relative
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(contents.read())
                path.chmod(0o755 if member.mode & 0o100 else 0o644)
                # Otherwise make would want to run autoconf again.
                os.utime(path, (member.mtime, member.mtime))

"""A small apt repository in a folder, so that the tests need no network."""
import hashlib
import io
import tarfile


def tar_bytes(members):
    """`members` maps a name to contents, or to the target of a symbolic link as text."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, contents in members.items():
            member = tarfile.TarInfo(name)
            member.mtime = 1000
            member.mode = 0o4777 if name.endswith("configure") else 0o666
            if isinstance(contents, str):
                member.type, member.linkname = tarfile.SYMTYPE, contents
                archive.addfile(member)
            else:
                member.size = len(contents)
                archive.addfile(member, io.BytesIO(contents))
    return buffer.getvalue()


def sha256(contents):
    return hashlib.sha256(contents).hexdigest()


def _checksums(files):
    return "".join(f" {sha256(data)} {len(data)} {name}\n" for name, data in files.items())


def publish(root, tarball, origin="Debian"):
    """Offers `tarball` as toy 1.0, whose packaging files are listed but missing."""
    (root / "pool").mkdir(parents=True)
    (root / "pool" / "toy_1.0.orig.tar.gz").write_bytes(tarball)
    listed = {"toy_1.0-1.dsc": b"absent", "toy_1.0.orig.tar.gz": tarball,
              "toy_1.0-1.debian.tar.xz": b"absent"}
    indexes = {
        "main/source/Sources": ("Package: toy\nBinary: toy\nVersion: 1.0-1\nDirectory: pool\n"
                                f"Checksums-Sha256:\n{_checksums(listed)}").encode(),
        "main/binary-riscv64/Packages": b"Package: toy\nVersion: 1.0-1\nArchitecture: riscv64\n",
    }
    suite = root / "dists" / "stable"
    for name, contents in indexes.items():
        (suite / name).parent.mkdir(parents=True)
        (suite / name).write_bytes(contents)
    (suite / "Release").write_text(
        f"Origin: {origin}\nSuite: stable\nComponents: main\nArchitectures: riscv64\n"
        f"Date: Sat, 01 Jan 2000 00:00:00 UTC\nSHA256:\n{_checksums(indexes)}")
    return f"[trusted=yes] file:{root} stable main"

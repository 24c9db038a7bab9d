"""A folder of entries by key and of files by content, which any number of sweeps may share.

Everything appears whole or not at all, and carries a checksum. What is damaged, or of an unknown
format, reads as absent, so it is made again.
"""
import hashlib
import json
import os
import uuid
from pathlib import Path
from typing import Any

#: Later releases keep reading every earlier format.
FORMAT = 1


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def key_of(*parts: Any) -> str:
    """The digest of anything that JSON can hold."""
    return digest(json.dumps(parts, sort_keys=True).encode())


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def read(self, kind: str, key: str) -> Any:
        """Returns the value, or None."""
        try:
            entry = json.loads((self.folder / kind / f"{key}.json").read_bytes())
            is_sound = entry["format"] == FORMAT and entry["sha256"] == key_of(key, entry["value"])
            return entry["value"] if is_sound else None
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def write(self, kind: str, key: str, value: Any) -> None:
        entry = {"format": FORMAT, "sha256": key_of(key, value), "value": value}
        _publish(self.folder / kind / f"{key}.json", json.dumps(entry).encode())

    def read_file(self, sha256: str) -> bytes | None:
        try:
            content = (self.folder / "files" / sha256).read_bytes()
        except OSError:
            return None
        return content if digest(content) == sha256 else None

    def write_file(self, content: bytes) -> str:
        sha256 = digest(content)
        _publish(self.folder / "files" / sha256, content)
        return sha256


def _publish(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{uuid.uuid4().hex}.part")
    try:
        draft.write_bytes(content)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)

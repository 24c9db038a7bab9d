"""Reads users' files, within the limit that the commands have too."""
import errno
import os

from _caif_support.library import StrPath

MIB = 1 << 20
INPUT_LIMIT_MIB = 1024


def read_input(path: StrPath) -> bytes:
    """Raises OSError past the limit, so a device or a pipe without an end cannot fill memory."""
    pieces: list[bytes] = []
    with open(path, "rb") as stream:
        fits = os.fstat(stream.fileno()).st_size <= INPUT_LIMIT_MIB * MIB
        while fits and (piece := stream.read(MIB)):
            pieces.append(piece)
            fits = len(pieces) <= INPUT_LIMIT_MIB
    if not fits:
        raise OSError(errno.EFBIG, f"larger than the limit of {INPUT_LIMIT_MIB} MiB",
                      os.fspath(path))
    return b"".join(pieces)

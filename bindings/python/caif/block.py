"""Schedules one block of encoded instructions, as a JIT would."""
from collections.abc import Iterable
from dataclasses import dataclass

from _caif_support.handle import Handle
from _caif_support.library import UINT64_MAX
from _caif_support.settings import Setting
from caif._native import library
from caif.options import Options

PARCEL_BYTES = 2


@dataclass(frozen=True)
class ScheduledBlock:
    code: bytes
    #: For each instruction of `code`, its index in the input.
    order: list[int]
    #: Where the bytes at each even offset have gone.
    offsets: dict[int, int]
    pairs_before: int
    pairs_after: int
    #: Why the checker refused a part's schedule, so that the part stayed as it was.
    warning: str | None


class BlockScheduler(Handle):
    """Schedules any number of blocks in turn."""

    _library = library
    _kind = "block"

    def __init__(self, **options: Setting) -> None:
        with Options(**options)._open() as handle:
            super().__init__(self._create(handle))

    def schedule(self, code: bytes, *, live_out: int = UINT64_MAX, scratch: int = 0,
                 reserved: int = 0, pinned: Iterable[int] = (),
                 no_volatile: bool = False) -> ScheduledBlock:
        """In a mask, bit N is xN and bit 32 + N is fN. `pinned` holds byte offsets."""
        ffi = library.ffi
        content, pins = ffi.from_buffer(bytes(code)), ffi.new("uint32_t[]", list(pinned))
        block = library.structure("block_input", code=content, code_bytes=len(content),
                                  live_out=live_out, scratch=scratch, reserved=reserved,
                                  pinned=pins, pinned_count=len(pins), no_volatile=no_volatile)
        result = library.structure("block_result")
        self._call("schedule", block, result)

        offsets = {old: result.offsets[old // PARCEL_BYTES]
                   for old in range(0, len(content) + 1, PARCEL_BYTES)}
        return ScheduledBlock(bytes(ffi.buffer(result.code, len(content))),
                              [result.order[index] for index in range(result.instruction_count)],
                              offsets, result.pairs_before, result.pairs_after,
                              library.text(result.warning) or None)

"""What a listener hears."""
from dataclasses import dataclass
from typing import Any

from _caif_support.library import UINT64_MAX
from fusesim._native import library


@dataclass(frozen=True, slots=True)
class Event:
    """An instruction that commits or is flushed; see `fusesim_event`.

    The cycle of a stage that was not reached is None, as is every cycle on a functional core.
    """

    number: int
    pc: int
    address: int
    encoding: int
    is_flushed: bool
    is_mispredicted: bool
    #: "none", or a name under the statistic `pairs`.
    pair_kind: str
    #: Why an access is not fused, or empty.
    reason: str
    partner_number: int
    fetch_cycle: int | None
    decode_cycle: int | None
    rename_cycle: int | None
    issue_cycle: int | None
    done_cycle: int | None
    end_cycle: int | None
    #: The place in `Config.rule_set.rules` of the rule that fused it, if one did.
    rule: int | None

    @classmethod
    def _read(cls, event: Any) -> "Event":
        fields = {name: None if name.endswith("_cycle") and value == UINT64_MAX else value
                  for name, value in library.fields(event).items()}
        fields["pair_kind"] = library.word("pair_kind", event.pair_kind)
        fields["reason"] = library.text(library.c.fusesim_reason_text(event.reason))
        fields["rule"] = None if event.rule < 0 else event.rule
        return cls(**fields)  # type: ignore[arg-type]

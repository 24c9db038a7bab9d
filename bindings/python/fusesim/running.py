"""One program on one core in one call, with the result that `fusesim run --json` writes."""
import math
from collections.abc import Mapping, Sequence
from typing import Any

from _caif_support.library import StrPath
from _caif_support.settings import Setting
from fusesim._native import Error, File
from fusesim.config import Config
from fusesim.core import Core
from fusesim.guest import SLICE_INSTRUCTIONS, Guest, Outcome, warn
from fusesim.region import Region

SCHEMA = 1
COVERAGE_KEYS = ("seen_instructions", "visits", "region_instructions", "measured_instructions",
                 "timed_instructions", "samples", "is_estimate", "cycles_error")


def run(program: StrPath, arguments: Sequence[StrPath] = (), *,
        core: StrPath | Config = "gracemont", region: Region = Region(), stop_early: bool = False,
        profile: bool = False, environment: Mapping[str, str] | None = None,
        stdin: bytes | File | None = None, stdout: File | None = None, stderr: File | None = None,
        folders: Sequence[StrPath] | None = None, read_folders: Sequence[StrPath] = (),
        sysroot: StrPath | bool = True, rules: StrPath | None = None,
        rule_switches: Mapping[str, bool] | None = None, **parameters: Setting) -> dict[str, Any]:
    """Further keywords are parameters, such as `fusion="helios"` or `functional=True`.

    A fault or a limit gives a GuestWarning, and shows in "signal" and "partial".
    """
    if stop_early and region.is_whole_run:
        raise Error("stop_early needs a region, such as Region(measure=N)", "parameter")

    with (Core(core, rules=rules, rule_switches=rule_switches, **parameters) as model,
          Guest(program, arguments, config=model.config, environment=environment, stdin=stdin,
                stdout=stdout, stderr=stderr, folders=folders, read_folders=read_folders,
                sysroot=sysroot) as guest):
        model.set_region(region, guest)
        if profile:
            model.enable_profile()

        outcome = _run_through_region(guest, model) if stop_early else guest.run(model)
        if outcome.cause:
            warn(f"{guest.program}: {outcome.cause}")
        result = _result(guest.program, outcome, model)
        return result | {"profile": model.profile(guest)} if profile else result


def reported_coverage(core: Core) -> dict[str, Any]:
    """JSON has no infinity, so an unknown error is None."""
    coverage = core.coverage()
    return {key: coverage[key] if math.isfinite(coverage[key]) else None for key in COVERAGE_KEYS}


def _run_through_region(guest: Guest, core: Core) -> Outcome:
    while guest.outcome().state == "running" and not core.coverage()["is_over"]:
        guest.run(core, instructions=SLICE_INSTRUCTIONS)
    core.finish()
    return guest.outcome()


def _result(program: str, outcome: Outcome, core: Core) -> dict[str, Any]:
    ending = {"exit_code": outcome.exit_code, "signal": outcome.signal_number}
    rule_set = core.config.rule_set
    return {"schema": SCHEMA, "program": program, "core": core.config.name,
            "fusion": core.config["fusion"], **({} if outcome.state == "running" else ending),
            "partial": outcome.state == "limited", **_nested(core.statistics()),
            "rule_set": rule_set.name,
            "rules_off": [rule.name for rule in rule_set.rules if not rule.is_enabled],
            "coverage": reported_coverage(core), "parameters": dict(core.config)}


def _nested(statistics: Mapping[str, float]) -> dict[str, Any]:
    tree: dict[str, Any] = {}
    for name, value in statistics.items():
        *groups, leaf = name.split(".", 1)  # A rule's name may have dots of its own.
        branch = tree
        for group in groups:
            branch = branch.setdefault(group, {})
        branch[leaf] = value
    return tree

"""What moved between two result files."""
from grid import Cell, Grid, gain, percent
from metrics import Build, Figure, groups, mean_ratio, ratio, saved
from results import Results, Run, key_of

LEAST_CHANGE = 0.005


def _set_changes(old: Results, new: Results) -> list[str]:
    before = {key_of(run): run["status"] for run in old.runs}
    after = {key_of(run): run["status"] for run in new.runs}
    notes = [f"{key[0]} ({key[1]}): {before.get(key, 'absent')} before, "
             f"{after.get(key, 'absent')} now"
             for key in before | after if before.get(key) != after.get(key)]
    if old.large_inputs != new.large_inputs:
        notes.insert(0, "one file has the large inputs and the other has not")
    return list(dict.fromkeys(notes))


def _pairs_of_runs(old: Results, new: Results) -> list[tuple[Run, Run]]:
    pairs = [(old.find(*key_of(run)), run) for run in new.runs if run["status"] == "ok"]
    return [(before, after) for before, after in pairs if before]


def _moved_runs(pairs: list[tuple[Run, Run]]) -> Grid:
    def time_ratio(pair: tuple[Run, Run]) -> float:
        return float(pair[1]["cycles"] / pair[0]["cycles"])

    def has_moved(pair: tuple[Run, Run]) -> bool:
        share_change = float(pair[1]["paired_share"] - pair[0]["paired_share"]) / 100
        return max(abs(time_ratio(pair) - 1), abs(share_change)) >= LEAST_CHANGE

    rows: list[list[Cell]] = [
        [*key_of(after), gain(saved(time_ratio((before, after)))),
         gain(saved(ratio(after["instructions"], before["instructions"]))),
         percent(before["paired_share"]), percent(after["paired_share"])]
        for before, after in sorted(filter(has_moved, pairs), key=time_ratio, reverse=True)]
    return Grid(f"{len(rows)} of {len(pairs)} runs moved by {LEAST_CHANGE:.1%} or more, "
                "slowdowns first",
                ["", "compiler", "core", "mode", "time saved", "instructions saved",
                 "paired before", "paired now"], rows)


def _moved_means(old: Results, new: Results) -> Grid:
    def change(*where: str) -> Figure:
        before, after = (Build(results, *where).total("cycles") for results in (old, new))
        return lambda name: ratio(after(name), before(name))

    modes = new.values("fusion")
    rows: list[list[Cell]] = []
    for label, names in groups(new, split=True).items():
        for core in new.values("core"):
            for compiler in new.values("compiler"):
                gains = [gain(saved(mean_ratio(change(core, compiler, mode), names)))
                         for mode in modes]
                if any(number.value for number in gains):
                    rows.append([label, compiler, core, *gains])
    return Grid("Mean time saved since the first file", ["", "compiler", "core", *modes], rows)


def describe_changes(old: Results, new: Results) -> str:
    runs = _moved_runs(_pairs_of_runs(old, new))
    means = _moved_means(old, new)
    parts = [runs.text() if runs.rows else runs.title.removesuffix(", slowdowns first"),
             means.text() if means.rows else "", "\n".join(_set_changes(old, new))]
    return "\n\n".join(part for part in parts if part)

"""Measures the toolkit: what the simulator costs, against its targets."""
import dataclasses
import json
import tempfile
from pathlib import Path

from speed import find_missed_targets, format_speed, measure_speed
from tools import CORES, StudyError, make_parser, run_main


def main() -> None:
    parser = make_parser("./run bench", __doc__, "./run bench --only speed --full")
    parser.add_argument("--full", action="store_true", help="include the long runs")
    parser.add_argument("--only", choices=["speed"], help="run just this part")
    parser.add_argument("--out", type=Path, metavar="DIR",
                        help="where the results go (default: bench in the build directory)")
    options = parser.parse_args()
    out = options.out or options.build / "bench"
    out.mkdir(parents=True, exist_ok=True)

    with tempfile.TemporaryDirectory(prefix="caif-bench-") as scratch:
        speed = measure_speed(options.build, Path(scratch), CORES, options.full)
    print(format_speed(speed), flush=True)
    (out / "speed.json").write_text(json.dumps({"schema": 1, **dataclasses.asdict(speed)}))

    missed = find_missed_targets(speed)
    if missed:
        raise StudyError("\n  ".join(["targets were missed:", *missed]))


if __name__ == "__main__":
    run_main("bench", main)

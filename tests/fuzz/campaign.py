"""Builds the fuzz targets with libFuzzer, ASan and UBSan, runs each, and prints a table."""
import argparse
import concurrent.futures
import dataclasses
import os
import pathlib
import re
import subprocess
import sys

HERE = pathlib.Path(__file__).resolve().parent
ROOT = HERE.parents[1]
TARGETS = re.findall(r"^fuzz_target\((\w+)", (HERE / "CMakeLists.txt").read_text(), re.MULTILINE)
LIMITS = ["-timeout=20", "-rss_limit_mb=2560", "-max_len=12000"]
PIECES = {".s": rb"(?:.+\n)+", ".log": rb"(?:.+\n){1,8}"}


@dataclasses.dataclass
class Result:
    target: str
    cpu_seconds: float
    executions: str
    edges: str
    finding: str


def build(folder: pathlib.Path, targets: list[str], jobs: int) -> None:
    compiler = "clang-" + os.environ.get("CAIF_LLVM_VERSION", "22")
    subprocess.run(["cmake", "-S", str(ROOT), "-B", str(folder), "--log-level=WARNING",
                    "-DCMAKE_RULE_MESSAGES=OFF", f"-DCMAKE_C_COMPILER={compiler}",
                    "-DCAIF_SANITIZE=address,undefined,fuzzer-no-link"],
                   check=True, stdout=subprocess.DEVNULL)
    subprocess.run(["cmake", "--build", str(folder), "--parallel", str(jobs), "--target",
                    *(f"fuzz_{target}" for target in targets)],
                   check=True, stdout=subprocess.DEVNULL)


def last_match(pattern: str, log: str) -> str:
    return str((["-"] + re.findall(pattern, log))[-1])


def plant(seed: pathlib.Path, corpus: pathlib.Path) -> None:
    """Assembly and logs go in a piece at a time, since short inputs run many times faster."""
    content = seed.read_bytes()
    pattern = PIECES.get(seed.suffix)
    for number, piece in enumerate(re.findall(pattern, content) if pattern else [content]):
        (corpus / f"{number}-{seed.name}").write_bytes(piece)


def fuzz(folder: pathlib.Path, target: str, seconds: int) -> Result:
    tests = folder / "tests"
    corpus = folder / "corpus" / target
    findings = folder / "findings"
    corpus.mkdir(parents=True, exist_ok=True)
    findings.mkdir(exist_ok=True)
    for seed in (tests / "fuzz" / f"{target}.seeds").read_text().splitlines():
        plant(pathlib.Path(seed), corpus)

    command = [str(tests / f"fuzz_{target}"), str(corpus), f"-max_total_time={seconds}",
               f"-artifact_prefix={findings}/{target}-", "-print_final_stats=1", *LIMITS]
    words = HERE / "words" / f"{target}.dict"
    command += [f"-dict={words}"] if words.exists() else []
    log_path = folder / f"{target}.log"
    with log_path.open("wb") as output:
        process = subprocess.Popen(command, cwd=findings, stdin=subprocess.DEVNULL, stdout=output,
                                   stderr=output)
        _, process.returncode, usage = os.wait4(process.pid, 0)

    log = log_path.read_text(errors="replace")
    return Result(target, usage.ru_utime + usage.ru_stime,
                  last_match(r"number_of_executed_units: *(\d+)", log),
                  last_match(r" cov: (\d+)", log), f"see {log_path}" if process.returncode else "")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run check fuzz", description=__doc__,
                                     epilog="example: ./run check fuzz --seconds 60 rules elf")
    parser.add_argument("--seconds", type=int, default=600, help="for each target (default 600)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="targets at a time")
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    arguments = parser.parse_args()
    if arguments.seconds < 1 or arguments.jobs < 1:
        parser.error("--seconds and --jobs must be at least 1")
    for target in set(arguments.targets) - set(TARGETS):
        parser.error(f"unknown target '{target}'; there are {', '.join(TARGETS)}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    targets = list(dict.fromkeys(arguments.targets or TARGETS))
    folder = pathlib.Path(os.environ.get("CAIF_BUILD_DIR", ROOT / "build")).resolve() / "fuzz"
    print(f"fuzz: building in {folder}", file=sys.stderr)
    try:
        build(folder, targets, arguments.jobs)
    except subprocess.CalledProcessError:
        sys.exit("fuzz: the build failed")

    has_finding = False
    print(f"{'Target':12}{'CPU seconds':>12}{'Executions':>12}{'Edges':>8}  Finding", flush=True)
    with concurrent.futures.ThreadPoolExecutor(arguments.jobs) as pool:
        for result in pool.map(lambda target: fuzz(folder, target, arguments.seconds), targets):
            print(f"{result.target:12}{result.cpu_seconds:12.0f}{result.executions:>12}"
                  f"{result.edges:>8}  {result.finding or 'none'}", flush=True)
            has_finding |= bool(result.finding)
    return int(has_finding)


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/python3
"""Compiles an ONNX model, or one layer of it, to a RISC-V program."""
import argparse
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from importer import model, sources
from importer.errors import ImporterError
from importer.function import Function

sys.path.append(str(Path(__file__).resolve().parents[1] / "study"))

from tools import StudyError, find_command, make_parser, positive, run_main, run_tool  # noqa: E402

NAME = "compile_model.py"


def build_program(function: Function, build: Path, folder: Path, output: Path,
                  flags: Sequence[str] = ()) -> None:
    """Leaves the MLIR, the LLVM IR and the weights in the folder."""
    compiler = find_command(build, "caif-cc")
    folder.mkdir(parents=True, exist_ok=True)
    sources.write_sources([function], folder)
    run_tool("compile the model", compiler, "-O3", *flags, *sources.include_flags(folder),
             *sources.source_paths(folder, "infer.c"), "-lm", "-o", output)


def dimension(text: str) -> tuple[str, int]:
    name, equals, size = text.rpartition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME=SIZE")
    return name, positive(size)


def parse_arguments() -> argparse.Namespace:
    parser = make_parser(NAME, f"{__doc__} The program reads its inputs from stdin and writes its "
                               "outputs to stdout, as raw elements in row-major order.",
                         f"{NAME} resnet18.onnx --dimension batch=1 -o resnet18")
    parser.add_argument("model", type=Path, metavar="MODEL.onnx")
    action = parser.add_mutually_exclusive_group(required=True)
    action.add_argument("-o", dest="output", type=Path, metavar="PROGRAM", help="what to write")
    action.add_argument("--list", action="store_true", help="print the layers' names instead")
    parser.add_argument("--layer", metavar="NAME", help="compile only this node")
    parser.add_argument("--dimension", type=dimension, action="append", default=[],
                        metavar="NAME=SIZE", help="fix a symbolic dimension; may be repeated")
    parser.add_argument("--flag", action="append", default=[], metavar="FLAG",
                        help="for caif-cc, after -O3, as in --flag=-fcaif=off; may be repeated")
    parser.add_argument("--keep", type=Path, metavar="DIR",
                        help="leave the MLIR, the LLVM IR and the weights here")
    return parser.parse_args()


def compile_model(arguments: argparse.Namespace) -> None:
    loaded = model.load(arguments.model)
    if arguments.list:
        for node in loaded.graph.node:
            print(f"{node.op_type:20} {model.layer_name(node)}")
        return

    function, sizes = Function("main_graph"), dict(arguments.dimension)
    if arguments.layer is None:
        model.lower(loaded, function, sizes)
    else:
        model.lower_layer(loaded, arguments.layer, function, sizes)
    with tempfile.TemporaryDirectory() as scratch:
        build_program(function, arguments.build, arguments.keep or Path(scratch), arguments.output,
                      arguments.flag)

    for kind, tensors in (("input", function.inputs), ("output", function.outputs)):
        for tensor in tensors:
            print(f"{kind:6} {tensor.type}, {tensor.size_bytes} bytes")


def main() -> None:
    try:
        compile_model(parse_arguments())
    except ImporterError as error:
        raise StudyError(error) from None


if __name__ == "__main__":
    run_main(NAME, main)

"""Turns lowered functions into the sources of a program: LLVM IR, weights and a table in C."""
import hashlib
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from .errors import ImporterError, MissingTool
from .function import Function, listed
from .tensor import Tensor

MLIR_VERSION = 22
RUNTIME = Path(__file__).resolve().parents[1] / "runtime"
BUFFER_ALIGNMENT = 64

# The functions name no CPU and no features. If they did, clang would ignore its command line's.
TARGET = ('llvm.target_triple = "riscv64-unknown-linux-gnu", '
          'llvm.data_layout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"')
MODULE_FLAGS = 'llvm.module_flags [#llvm.mlir.module_flag<error, "target-abi", "lp64d">]'

PASSES = [
    "one-shot-bufferize{bufferize-function-boundaries"
    " function-boundary-type-conversion=identity-layout-map}",
    "cse",
    "canonicalize",
    "buffer-deallocation-pipeline",
    "convert-bufferization-to-memref",
    "convert-linalg-to-loops",
    "fold-memref-alias-ops",
    "expand-strided-metadata",
    "lower-affine",
    "convert-scf-to-cf",
    "convert-math-to-llvm",
    "convert-math-to-libm",
    # Aligning malloc's result by hand would hide from LLVM that each buffer is a new object.
    "finalize-memref-to-llvm{use-aligned-alloc}",
    "convert-to-llvm",
    "reconcile-unrealized-casts",
]


def find_tool(name: str) -> str:
    tool = shutil.which(f"{name}-{MLIR_VERSION}") or shutil.which(
        name, path=f"/usr/lib/llvm-{MLIR_VERSION}/bin")
    if tool is None:
        raise MissingTool(f"{name} is missing; install mlir-{MLIR_VERSION}-tools")
    return tool


def write_sources(functions: Sequence[Function], folder: Path) -> None:
    """Writes `network.mlir` to read, and the files that `source_paths` names to compile."""
    module = "\n".join([f"module attributes {{{TARGET}}} {{", MODULE_FLAGS,
                        *(function.text() for function in functions), "}\n"])
    (folder / "network.mlir").write_text(module)
    lowered = _run_tool("mlir-opt", f"--pass-pipeline=builtin.module({','.join(PASSES)})", module)
    (folder / "network.ll").write_text(_run_tool("mlir-translate", "--mlir-to-llvmir", lowered))
    _write_weights(functions, folder)
    (folder / "table.c").write_text(_table(functions))


def source_paths(folder: Path, main: str) -> tuple[Path, ...]:
    """`main` is a file of the runtime: `infer.c` or `measure.c`."""
    return (folder / "network.ll", folder / "weights.s", folder / "table.c",
            RUNTIME / "network.c", RUNTIME / main)


def include_flags(folder: Path) -> tuple[str, ...]:
    """Where the sources find the weights and their headers."""
    return tuple(f"-I{path}" for path in (folder, RUNTIME, RUNTIME.parents[2] / "include"))


def _run_tool(name: str, option: str, text: str) -> str:
    result = subprocess.run([find_tool(name), option], input=text, capture_output=True, text=True)
    if result.returncode != 0:
        reason = result.stderr.partition("\n")[0].rpartition("error: ")[2]
        raise ImporterError(f"{name} refused the model: {reason}")
    return result.stdout


def _write_weights(functions: Sequence[Function], folder: Path) -> None:
    weights = [weight for function in functions for weight in function.weights.items()]
    data = b"".join(array.tobytes() for _, array in weights)
    # Named by its content, so that a cache that sees only the sources notices new weights, and the
    # assembler cannot find another model's file first.
    name = f"weights-{hashlib.sha256(data).hexdigest()[:16]}.bin"
    (folder / name).write_bytes(data)

    lines, offset = [".section .rodata"], 0
    for symbol, array in weights:
        lines += [f".globl {symbol}", f".balign {BUFFER_ALIGNMENT}",
                  f'{symbol}: .incbin "{name}", {offset}, {array.nbytes}']
        offset += array.nbytes
    lines.append('.section .note.GNU-stack, "", @progbits\n')
    (folder / "weights.s").write_text("\n".join(lines))


def _table(functions: Sequence[Function]) -> str:
    entries = "".join(f"    {{call_{function.name}, {_buffers(function.inputs)}, "
                      f"{_buffers(function.outputs)}}},\n" for function in functions)
    return "\n".join(['#include "network.h"\n', *map(_caller, functions),
                      f"const struct network networks[] = {{\n{entries}}};",
                      f"const size_t network_count = {len(functions)};\n"])


def _caller(function: Function) -> str:
    arguments = ["results", *(f"inputs[{number}]" for number in range(len(function.inputs)))]
    entry = f"_mlir_ciface_{function.name}"
    return (f"void {entry}({listed('void *' for _ in arguments)});\n"
            f"static void call_{function.name}(void *results, struct memref **inputs)\n"
            f"{{\n    {entry}({listed(arguments)});\n}}\n")


def _buffers(tensors: Sequence[Tensor]) -> str:
    layouts = listed(f"{{{tensor.size_bytes}, {tensor.rank}, "
                     f"(const int64_t[]){{{listed(tensor.shape or [1])}}}}}" for tensor in tensors)
    return f"{len(tensors)}, (const struct layout[]){{{layouts}}}" if tensors else "0, NULL"

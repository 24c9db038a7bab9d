"""Layers of the paper's twelve networks, at their real shapes and with generated data.

Each is a model of one ONNX node, which examples/networks lowers through MLIR. docs/networks.md says
how the regions were chosen.
"""
import functools
import hashlib
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from benchmark import Benchmark, Group, Unavailable
from fusesim.program import Program
from tools import ROOT

NETWORKS = ROOT / "examples" / "networks"
sys.path.append(str(NETWORKS))

#: Enough for the whole slice or run before the region, so that all builds warm the same data.
WARMUP_INSTRUCTIONS = 2_000_000
LARGE_FACTOR = 4
TOKENS = 128
SQUAD_TOKENS = 384
PRUNED_SHARE = 0.9

Shape = tuple[int, ...]


@dataclass(frozen=True)
class Weights:
    shape: Shape
    zero_share: float = 0


@dataclass(frozen=True)
class Node:
    """Among the inputs, a shape is an activation, and a number is a constant."""

    text: str
    operator: str
    inputs: tuple[Shape | Weights | float | None, ...]
    attributes: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Part:
    """What is measured: a slice, as `SlicedFunction` takes it, or whole runs if it has no trips."""

    text: str
    trips: Shape = ()
    moving: int = 0
    count: int = 1


@dataclass(frozen=True)
class Layer:
    name: str
    node: Node
    part: Part


def conv(channels: int, side: int, filters: int, kernel: int, stride: int = 1,
         pad: int | None = None, groups: int = 1) -> Node:
    text = (f"{'depthwise ' if groups > 1 else ''}Conv {kernel}x{kernel}, stride {stride}, "
            f"{channels}x{side}x{side} to {filters} channels")
    weights = Weights((filters, channels // groups, kernel, kernel))
    pads = [kernel // 2 if pad is None else pad] * 4
    return Node(text, "Conv", ((1, channels, side, side), weights, Weights((filters,))),
                {"strides": [stride] * 2, "pads": pads, "group": groups})


def on_image(operator: str, channels: int, side: int, *constants: float,
             **attributes: object) -> Node:
    return Node(f"{operator} of {channels}x{side}x{side}", operator,
                ((1, channels, side, side), *constants), attributes)


def gemm(inputs: int, outputs: int) -> Node:
    return Node(f"Gemm, {inputs} to {outputs}", "Gemm",
                ((1, inputs), Weights((outputs, inputs)), Weights((outputs,))), {"transB": 1})


def linear(tokens: int, inputs: int, outputs: int, zero_share: float = 0) -> Node:
    text = f"MatMul {tokens}x{inputs} by {inputs}x{outputs}"
    return Node(text + (f", {zero_share:.0%} zeros" if zero_share else ""), "MatMul",
                ((tokens, inputs), Weights((inputs, outputs), zero_share)))


def attention(height: int, depth: int, width: int) -> Node:
    return Node(f"MatMul {height}x{depth} by {depth}x{width} in 12 heads", "MatMul",
                ((12, height, depth), (12, depth, width)))


def gru(units: int) -> Node:
    gates = Weights((1, 3 * units, units))
    return Node(f"GRU of {units} units, one frame", "GRU",
                ((1, 1, units), gates, gates, Weights((1, 6 * units)), None, (1, 1, units)),
                {"hidden_size": units, "linear_before_reset": 1})


def runs(count: int) -> Part:
    return Part("the whole layer" + (f", {count} times" if count > 1 else ""), count=count)


def filter_rows(count: int) -> Part:
    return Part(f"{count} rows of one output channel", (1, 1, 1, count), moving=2)


def filters(count: int) -> Part:
    return Part(f"{count} of the output channels", (1, 1, count), moving=2)


def channels(count: int) -> Part:
    return Part(f"{count} channels", (1, count), moving=1)


def cached_columns(count: int) -> Part:
    """For weights that stay in the caches from row to row: the row before is the warm-up."""
    return Part(f"{count} columns of one row", (1, count), moving=0)


def fresh_columns(count: int) -> Part:
    """For weights that outgrow the caches: the columns before are the warm-up."""
    return Part(f"{count} columns of one row", (1, count), moving=1)


def head_rows(count: int) -> Part:
    return Part(f"{count} rows of one head", (1, count), moving=1)


# Every third layer is in the check set, so add new ones at the end.
LAYERS = [
    Layer("alexnet.conv1", conv(3, 224, 64, 11, stride=4, pad=2), filter_rows(18)),
    Layer("alexnet.conv2", conv(64, 27, 192, 5), filter_rows(9)),
    Layer("alexnet.maxpool1", on_image("MaxPool", 64, 55, kernel_shape=[3, 3], strides=[2, 2]),
          runs(1)),
    Layer("resnet18.conv2", conv(64, 56, 64, 3), filter_rows(11)),
    Layer("resnet18.relu1", on_image("Relu", 64, 112), channels(16)),
    Layer("resnet18.conv5", conv(512, 7, 512, 3), filters(2)),
    Layer("resnet50.reduce2", conv(256, 56, 64, 1), filter_rows(16)),
    Layer("resnet50.conv4", conv(256, 14, 256, 3), filters(1)),
    Layer("resnet50.conv1", conv(3, 224, 64, 7, stride=2), filter_rows(18)),
    Layer("mobilenetv2.clip", on_image("Clip", 96, 112, 0.0, 6.0), channels(16)),
    Layer("mobilenetv2.depthwise", conv(144, 56, 144, 3, groups=144), channels(14)),
    Layer("mobilenetv2.expand", conv(16, 112, 96, 1), filters(2)),
    Layer("mobilenetv3.hardswish", on_image("HardSwish", 240, 28), runs(1)),
    Layer("mobilenetv3.depthwise", conv(120, 28, 120, 5, groups=120), channels(20)),
    Layer("mobilenetv3.project", conv(672, 14, 112, 1), filters(2)),
    Layer("mlp.gemm1", gemm(784, 300), runs(1)),
    Layer("mlp.gemm2", gemm(300, 100), runs(8)),
    Layer("mnist.conv1", conv(1, 28, 8, 5), runs(3)),
    Layer("mnist.conv2", conv(8, 14, 16, 5), filters(8)),
    Layer("nsnet2.gru", gru(400), Part("one gate's recurrent product", (1,), moving=0)),
    Layer("nsnet2.matmul", linear(1, 400, 600), runs(1)),
    Layer("bert.query", linear(TOKENS, 768, 768), cached_columns(256)),
    Layer("bert.scores", attention(TOKENS, 64, TOKENS), head_rows(24)),
    Layer("roberta.intermediate", linear(TOKENS, 768, 3072), fresh_columns(288)),
    Layer("roberta.context", attention(TOKENS, TOKENS, 64), head_rows(24)),
    Layer("sparse_bert.output", linear(SQUAD_TOKENS, 3072, 768, PRUNED_SHARE), fresh_columns(64)),
    Layer("sparse_bert.scores", attention(SQUAD_TOKENS, 64, SQUAD_TOKENS), head_rows(9)),
    Layer("sparse_distilbert.query", linear(SQUAD_TOKENS, 768, 768, PRUNED_SHARE),
          cached_columns(256)),
    Layer("sparse_distilbert.context", attention(SQUAD_TOKENS, SQUAD_TOKENS, 64), head_rows(9)),
]


def network_layers() -> list[Benchmark]:
    return [Benchmark(layer.name, Group.NETWORK_LAYER, f"{layer.node.text}: {layer.part.text}",
                      functools.partial(prepare, layer), is_check=number % 3 == 0)
            for number, layer in enumerate(LAYERS, start=1)]


def prepare(layer: Layer, folder: Path, is_large: bool) -> Program:
    try:
        from importer import errors, sources
        generated = folder.resolve() / fingerprint(layer)
        if not generated.is_dir():
            generate(layer, generated)
    except ModuleNotFoundError as error:
        raise Unavailable(f"the module {error.name} is missing; install python3-onnx") from None
    except errors.MissingTool as error:
        raise Unavailable(str(error)) from None

    count = layer.part.count * (LARGE_FACTOR if is_large else 1)
    return Program(layer.name, sources.source_paths(generated, "measure.c"),
                   flags=sources.include_flags(generated),
                   arguments=("slices" if layer.part.trips else "runs", str(count)),
                   stdin=(generated / "inputs.bin").read_bytes(),
                   region={"markers": 1, "warmup": WARMUP_INSTRUCTIONS})


def fingerprint(layer: Layer) -> str:
    """Changes with the layer, and with any code that generates it."""
    digest = hashlib.sha256(repr(layer).encode())
    for path in [Path(__file__), *sorted((NETWORKS / "importer").rglob("*.py"))]:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def generate(layer: Layer, destination: Path) -> None:
    """The folder appears whole or not at all."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=destination.parent) as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir()
        write_layer(layer, draft)
        try:
            draft.rename(destination)
        except OSError:
            if not destination.is_dir():  # Otherwise another process was quicker.
                raise


def write_layer(layer: Layer, folder: Path) -> None:
    # Imported here, so that the layers can be listed where NumPy and ONNX are missing.
    import numpy as np
    from importer import function, model, slicing, sources, tensor

    random = np.random.default_rng(list(layer.name.encode()))

    def operand(given: Shape | Weights | float | None) -> Shape | tensor.Array | None:
        if isinstance(given, Weights):
            values = random.standard_normal(given.shape, np.float32) / 16
            is_pruned = random.random(given.shape, np.float32) < given.zero_share
            return np.where(is_pruned, np.float32(0), values)
        return np.array(given, np.float32) if isinstance(given, float) else given

    node, part = layer.node, layer.part
    target = (slicing.SlicedFunction("layer", part.trips, part.moving) if part.trips
              else function.Function("layer"))
    model.lower(model.single_node(node.operator, [operand(given) for given in node.inputs],
                                  **node.attributes), target)
    sources.write_sources([target], folder)
    (folder / "inputs.bin").write_bytes(b"".join(
        random.standard_normal(given.shape, np.float32).tobytes() for given in target.inputs))

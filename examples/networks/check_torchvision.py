#!/usr/bin/python3
"""Compiles a whole torchvision network with CAIF, and compares it under qemu with PyTorch."""
import importlib
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from compile_model import build_program
from importer import model
from importer.errors import ImporterError
from importer.function import Function
from importer.tensor import Array
from tools import StudyError, make_parser, positive, run_main

NAME = "check_torchvision.py"
CALIBRATION_IMAGES = 8
#: The largest error allowed, as a share of what another image changes in the output.
TOLERANCE = 1e-3


def export(name: str, side: int, path: Path) -> tuple[Array, Array]:
    """Writes the network with random weights. Returns some images, and PyTorch's outputs."""
    try:
        # By name, so that the type checker's verdict does not depend on their being installed.
        torch, torchvision = map(importlib.import_module, ("torch", "torchvision"))
    except ImportError:
        raise StudyError("PyTorch is missing; install python3-torchvision") from None
    if name not in torchvision.models.list_models(torchvision.models):
        raise StudyError(f"torchvision has no classifier '{name}'")

    torch.manual_seed(0)
    network = torchvision.models.get_model(name)
    images = torch.randn(CALIBRATION_IMAGES, 3, side, side)
    with torch.no_grad():
        # With the default weights the signal fades, and every image gives the last bias. These keep
        # its size from layer to layer, and one pass of training sets each normalisation to match.
        for module in network.modules():
            if isinstance(module, (torch.nn.Conv2d, torch.nn.Linear)):
                torch.nn.init.kaiming_normal_(module.weight)
            if isinstance(module, torch.nn.BatchNorm2d):
                module.momentum = 1.0
            if getattr(module, "bias", None) is not None:
                torch.nn.init.normal_(module.bias, std=0.1)
        network.train()(images)

        torch.onnx.export(network.eval(), images[:1], str(path))
        return images.numpy(), network(images).numpy()


def run_network(path: Path, build: Path, image: Array) -> Array:
    program = path.with_suffix("")
    try:
        function = model.lower(model.load(path), Function("main_graph"))
        build_program(function, build, path.parent, program)
    except ImporterError as error:
        raise StudyError(error) from None

    result = subprocess.run(["qemu-riscv64", str(program)], input=image.tobytes(),
                            stdout=subprocess.PIPE)
    if result.returncode != 0:
        raise StudyError(f"the network ended with status {result.returncode}")
    return np.frombuffer(result.stdout, np.float32)


def main() -> None:
    parser = make_parser(NAME, str(__doc__), f"{NAME} mobilenet_v3_small")
    parser.add_argument("network", help="a classifier's name in torchvision.models")
    parser.add_argument("--side", type=positive, default=224, metavar="PIXELS",
                        help="the image's width and height (default: 224)")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "network.onnx")
        images, expected = export(arguments.network, arguments.side, path)
        actual = run_network(path, arguments.build, images[0])

    error = np.abs(actual - expected[0]).max()
    signal = np.abs(expected[1] - expected[0]).max()
    print(f"{actual.size} outputs, up to {np.abs(expected[0]).max():.3g}; largest error "
          f"{error:.2g}; another image changes them by up to {signal:.3g}")
    if not error < TOLERANCE * signal:
        raise StudyError("the outputs differ from PyTorch's")


if __name__ == "__main__":
    run_main(NAME, main)

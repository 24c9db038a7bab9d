"""x264, for 625.x264: motion search, transforms and entropy coding, in plain C."""
from pathlib import Path

from debian import Tarball
from fusesim.program import Program

from .recipe import BETWEEN_MARKERS, Recipe, c_files, defines, driver, includes, run_on_host

COMMON = """
    base bitstream cabac common cpu dct deblock frame macroblock mc mvpred osdep pixel predict
    quant rectangle set tables vlc"""
ENCODER = "analyse api cabac cavlc encoder lookahead macroblock me ratecontrol set"
CONFIGURATION = """
    --host=riscv64-linux-gnu --cross-prefix=riscv64-linux-gnu- --bit-depth=8 --chroma-format=420
    --disable-asm --disable-thread --disable-opencl --disable-interlaced --disable-cli
    --enable-static"""
#: Width, height and frames.
SMALL_VIDEO = ("48", "48", "2")
LARGE_VIDEO = ("160", "128", "3")


def generate(tree: Path) -> None:
    run_on_host(tree, "./configure", *CONFIGURATION.split())


def describe(tree: Path, is_large: bool) -> Program:
    library = c_files(tree / "common", COMMON) + c_files(tree / "encoder", ENCODER)
    return Program("x264", driver("x264") + library,
                   includes(tree, ".") + defines("_GNU_SOURCE BIT_DEPTH=8 HIGH_BIT_DEPTH=0"),
                   arguments=LARGE_VIDEO if is_large else SMALL_VIDEO, region=BETWEEN_MARKERS)


RECIPE = Recipe(
    "x264", "x264 0.164 encodes synthetic video at its medium preset (for 625.x264)",
    Tarball("x264", "x264_0.164.3095+gitbaee400.orig.tar.gz",
            "8b237e94b08c196a1da22f2f25875f10be4cff3648df4eeff21e00da8f683fc2"),
    describe, generate=generate)

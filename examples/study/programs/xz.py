"""xz, for 657.xz: liblzma's match finder, optimiser and range coder."""
from pathlib import Path

from debian import Tarball
from fusesim.program import Program

from .recipe import Recipe, c_files, defines, driver, includes

# Raw LZMA2. The .xz container would double the files to compile, and hardly runs.
LIBRARY = """
    check/crc32_table common/common common/filter_buffer_decoder common/filter_buffer_encoder
    common/filter_common common/filter_decoder common/filter_encoder lz/lz_decoder lz/lz_encoder
    lz/lz_encoder_mf lzma/fastpos_table lzma/lzma2_decoder lzma/lzma2_encoder lzma/lzma_decoder
    lzma/lzma_encoder lzma/lzma_encoder_optimum_fast lzma/lzma_encoder_optimum_normal
    lzma/lzma_encoder_presets rangecoder/price_table"""
HEADERS = "api check common delta lz lzma rangecoder simple ../common"
CONFIGURATION = """
    NDEBUG HAVE_STDBOOL_H HAVE_STDINT_H HAVE_INTTYPES_H HAVE_STRING_H HAVE_LIMITS_H HAVE_MF_BT4
    HAVE_ENCODER_LZMA1 HAVE_ENCODER_LZMA2 HAVE_DECODER_LZMA1 HAVE_DECODER_LZMA2"""
SMALL_INPUT_BYTES = 8_500
LARGE_INPUT_BYTES = 72_000


def describe(tree: Path, is_large: bool) -> Program:
    library = tree / "src" / "liblzma"
    size = LARGE_INPUT_BYTES if is_large else SMALL_INPUT_BYTES
    return Program("xz", driver("xz") + c_files(library, LIBRARY),
                   includes(library, HEADERS) + defines(CONFIGURATION),
                   stdin=(tree / "ChangeLog").read_bytes()[:size])


RECIPE = Recipe(
    "xz", "liblzma 5.4.1 compresses and restores text at preset 6 (for 657.xz)",
    Tarball("xz-utils", "xz-utils_5.4.1.orig.tar.xz",
            "5d9827aa1875b21c288f78864bb26d2650b436ea8d2cad364e4921eb6266a5a5"),
    describe, parts=("src/liblzma", "src/common", "ChangeLog"))

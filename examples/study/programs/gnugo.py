"""GNU Go, for 641.leela: tactical search and pattern matching on a Go board."""
from itertools import cycle
from pathlib import Path

from debian import Tarball
from fusesim.program import Program

from .recipe import Recipe, c_files, includes, run_on_host

# Given no elements, gg_sort points before its array. Clang 22 assumes that it cannot, and the
# program then aborts, unless overflow is defined.
FLAGS = ("-DHAVE_CONFIG_H", "-fcommon", "-fno-strict-overflow")
HEADERS = ". engine interface patterns sgf utils"
INTERFACE = "gmp gtp main play_ascii play_gmp play_gtp play_solo play_test"
SUPPORT = """
    patterns/connections patterns/helpers patterns/transform sgf/sgf_utils sgf/sgfnode sgf/sgftree
    utils/getopt utils/getopt1 utils/gg_utils utils/random"""
GENERATED = """
    aa_attackpat apatterns barriers conn dpatterns endgame eyes fuseki13 fuseki19 fuseki9 fusekipat
    handipat influence josekidb mcpat oraclepat owl_attackpat owl_defendpat owl_vital_apat
    patterns"""
#: A board's size, and the moves so far. GNU Go played both games against itself.
SMALL_GAME = (6, "D4 C3 C4 D3 B3 B2 B4 E4 E5 E3 A2 B1 F5 F4 A3")
LARGE_GAME = (9, "E5 D4 E4 D3 D5 E3 C7 G7 C4")
#: After the move, these show any change in what was searched or how it was valued.
QUERIES = """
    all_move_values get_reading_node_counter get_owl_node_counter get_connection_node_counter
    get_trymove_counter"""


def generate(tree: Path) -> None:
    """Builds the pattern compilers for the host, and lets them turn the databases into C."""
    run_on_host(tree, "./configure", "--without-curses", "--disable-socket-support",
                "--disable-dependency-tracking", "CC=gcc", "CFLAGS=-fcommon -w")
    for library in ("utils", "sgf", "engine"):
        run_on_host(tree / library, "make")
    run_on_host(tree / "patterns", "make", *(f"{name}.c" for name in GENERATED.split()))


def session(board_size: int, moves: str) -> bytes:
    """Replays the moves in the Go Text Protocol, and asks for white's answer."""
    plays = [f"play {colour} {move}" for colour, move in zip(cycle("BW"), moves.split())]
    commands = [f"boardsize {board_size}", *plays, "genmove W", *QUERIES.split(), "quit"]
    return "".join(f"{command}\n" for command in commands).encode()


def describe(tree: Path, is_large: bool) -> Program:
    sources = (*sorted(tree.glob("engine/*.c")), *c_files(tree / "interface", INTERFACE),
               *c_files(tree / "patterns", GENERATED), *c_files(tree, SUPPORT))
    return Program("gnugo", sources, FLAGS + includes(tree, HEADERS),
                   arguments=("--mode", "gtp", "--seed", "1", "--level", "1"),
                   stdin=session(*(LARGE_GAME if is_large else SMALL_GAME)),
                   region={"function": "genmove", "warmup": "all"})


RECIPE = Recipe(
    "gnugo", "GNU Go 3.8 chooses a move at level 1 (for 641.leela)",
    Tarball("gnugo", "gnugo_3.8.orig.tar.gz",
            "da68d7a65f44dcf6ce6e4e630b6f6dd9897249d34425920bfdd4e07ff1866a72"),
    describe, generate=generate)

"""Writes the manual pages and the shell completion of the built commands, from their --help."""
import argparse
import shutil
from pathlib import Path

import choices
from completion import write_script
from help_text import Command, read_command
from pages import page_name, write_page

#: A subcommand's summary comes from its parent's help.
SUMMARIES = {
    "caif": "rearrange LLVM IR and RISC-V assembly so that instructions fuse",
    "caif-cc": "compile C for RISC-V so that instructions fuse",
    "caif-c++": "compile C++ for RISC-V so that instructions fuse",
    "caif-wrap": "schedule GCC's RISC-V code so that instructions fuse",
    "fusesim": "simulate an out-of-order RISC-V core that fuses instructions",
}
#: GCC starts it, so nobody types it at the start of a line.
NOT_TYPED = "caif-wrap"


def save(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def save_pages(share: Path, programs: list[Command], version: str) -> None:
    for program in programs:
        family = [command for command in program.family() if command.has_own_help]
        for command in family:
            relatives = [each for each in family if each.words[:-1] == command.words
                         or each.words == command.words[:-1]]
            if command is program:
                relatives += [each for each in programs if each is not program]
            save(share / "man" / "man1" / f"{page_name(command)}.1",
                 write_page(command, version, [page_name(each) for each in relatives]))


def save_completions(share: Path, programs: list[Command], paths: dict[str, Path]) -> None:
    for program in (each for each in programs if each.name != NOT_TYPED):
        values = (choices.of_simulator(paths["fusesim"]) if program.name == "fusesim"
                  else choices.of_compiler(paths["caif"]))
        save(share / "bash-completion" / "completions" / program.name,
             write_script("bash", program, values))
        save(share / "zsh" / "site-functions" / f"_{program.name}",
             write_script("zsh", program, values))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--version", required=True)
    parser.add_argument("--output", type=Path, required=True, help="a folder, which is replaced")
    parser.add_argument("programs", type=Path, nargs="+")
    request = parser.parse_args()

    paths = {path.name: path for path in request.programs}
    programs = [read_command(path, (name,), SUMMARIES[name]) for name, path in paths.items()]
    shutil.rmtree(request.output, ignore_errors=True)
    save_pages(request.output, programs, request.version)
    save_completions(request.output, programs, paths)


if __name__ == "__main__":
    main()

"""Compares the libraries' ABI with the record in this folder, or records it.

abidw reads a stand-in for each library: its public declarations with empty bodies, linked with its
version script. So a record has no private type, and does not depend on how the library was built.
tests/api/exports_test.py shows that the real libraries export the same symbols.
"""
import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from abi import surface

RECORD_FLAGS = ["--no-architecture", "--no-corpus-path", "--no-comp-dir-path", "--no-show-locs",
                "--no-elf-needed", "--no-parameter-names", "--drop-undefined-syms",
                "--exported-interfaces-only", "--type-id-style", "hash"]


def stand_in_source(library, root):
    lines = [surface.include_lines(surface.headers(library, root))]
    for function in surface.functions(library, root):
        parameters = ", ".join(f"{each.type} {each.name}" for each in function.parameters)
        lines.append(f"{function.result} {function.name}({parameters or 'void'}) {{}}")

    # abidw sees only what a symbol leads to, which leaves out macros and an enum of flags.
    for name in surface.types("enum", library, root):
        lines.append(f"void values_of_{name}({name} value) {{}}")
    for name in surface.constants(library, root):
        lines.append(f"enum macro_{name} {{ value_of_{name} = {name} }};")
        lines.append(f"void values_of_{name}(enum macro_{name} value) {{}}")
    return "\n".join(lines)


def describe(library, root, folder):
    """Returns the library's present ABI in libabigail's XML."""
    (folder / f"{library}.c").write_text(stand_in_source(library, root))
    script = (root / surface.VERSION_SCRIPTS[library]).read_text()
    (folder / "symbols.map").write_text(script + "VALUES { global: values_of_*; };\n")
    llvm = [surface.llvm_include_flag()] if library == "caif" else []
    subprocess.run(["gcc", "-std=c11", "-g", "-w", "-shared", "-fPIC", "-nostdlib",
                    f"-I{root}/include", *llvm, "-Wl,--version-script=symbols.map",
                    f"{library}.c", "-o", "stand-in.so"], cwd=folder, check=True)
    return subprocess.check_output(["abidw", *RECORD_FLAGS, "stand-in.so"], cwd=folder, text=True)


def drop_additions(present, recorded):
    """Takes out new enumerators, and new fields that lie wholly beyond a structure's old size.

    abidiff's own suppression of appended fields would hide other changes to the same structure.
    """
    known = {enumerator.get("name") for enumerator in recorded.iter("enumerator")}
    for enum in present.iter("enum-decl"):
        for enumerator in enum.findall("enumerator"):
            if enumerator.get("name") not in known:
                enum.remove(enumerator)

    old_bits = {structure.get("name"): int(structure.get("size-in-bits", 0))
                for structure in recorded.iter("class-decl")}
    for structure in present.iter("class-decl"):
        bits = old_bits.get(structure.get("name"))
        added = [member for member in structure.findall("data-member")
                 if bits and int(member.get("layout-offset-in-bits")) >= bits]
        for member in added:
            structure.remove(member)
            structure.set("size-in-bits", str(bits))


def misplaced_additions(present, recorded):
    """A new function in a released node would let a program start on a library that lacks it."""
    def symbols(description):
        return {(symbol.get("name"), symbol.get("version"))
                for symbol in description.iter("elf-symbol")}

    released_nodes = {node for _, node in symbols(recorded)} - {"VALUES"}
    return "".join(f"{name} is new, so it cannot join the released node {node}\n"
                   for name, node in sorted(symbols(present) - symbols(recorded))
                   if node in released_nodes)


def incompatibilities(library, root, record):
    """Returns abidiff's report, or nothing if programs built against the record still work."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        present = ElementTree.fromstring(describe(library, root, folder))
        recorded = ElementTree.parse(record).getroot()
        drop_additions(present, recorded)
        # libabigail knows its format by the quotes of the first line.
        text = ElementTree.tostring(present, encoding="unicode").replace('"', "'")
        (folder / "present.abi").write_text(text + "\n")
        # What it calls harmless, such as a field's new name, still breaks a caller's source.
        result = subprocess.run(["abidiff", "--no-default-suppression", "--no-added-syms",
                                 "--harmless", record, folder / "present.abi"],
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    changes = (result.stdout or "abidiff failed") if result.returncode != 0 else ""
    return changes + misplaced_additions(present, recorded)


def main():
    parser = argparse.ArgumentParser(prog="./run check abi", description=__doc__.splitlines()[0])
    parser.add_argument("--record", action="store_true", help="replace the record")
    request = parser.parse_args()

    status = 0
    for library in surface.VERSION_SCRIPTS:
        record = Path(__file__).with_name(f"lib{library}.abi")
        if request.record:
            with tempfile.TemporaryDirectory() as folder:
                record.write_text(describe(library, surface.ROOT, Path(folder)))
            print(f"lib{library}: recorded")
        elif report := incompatibilities(library, surface.ROOT, record):
            print(f"lib{library}: NOT compatible with {record.name}\n{report}")
            status = 1
        else:
            print(f"lib{library}: compatible with {record.name}")
    return status


if __name__ == "__main__":
    sys.exit(main())

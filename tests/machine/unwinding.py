"""Judges an executable's unwinding tables at every instruction, against what its code does.

It follows one path to each instruction that direct branches reach. A value is a pair of an origin
and an offset: the origin is a register at the function's entry, or "zero" for a constant.
"""
import re
import subprocess

SAVED = ("ra", *(f"{file}s{number}" for file in ("", "f") for number in range(12)))
STORES = ("sb", "sh", "sw", "sd", "fsw", "fsd")


def binutil(name, *words):
    return subprocess.run([f"riscv64-linux-gnu-{name}", *words], check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def read_code(program):
    """Maps each address to its mnemonic, its operands and the next address."""
    listing = binutil("objdump", "-d", program)
    lines = re.findall(r"^ +(\w+):\t(\w+) +\t(\S+)\t?(\S*)", listing, re.MULTILINE)
    return {int(address, 16): (name, re.findall(r"[-\w]+", operands),
                               int(address, 16) + len(encoding) // 2)
            for address, encoding, name, operands in lines}


def read_tables(program):
    """Yields each function's addresses, and its rules by the address where they start to hold."""
    for entry in binutil("readelf", "--debug-dump=frames-interp", program).split("\n\n"):
        if match := re.search(r"FDE .*pc=(\w+)\.\.(\w+)\n(.*)\n((?s:.*))", entry):
            rows = (dict(zip(match[3].split(), line.split())) for line in match[4].splitlines())
            yield range(int(match[1], 16), int(match[2], 16)), {int(row["LOC"], 16): row
                                                                for row in rows}


def add(left, right):
    if left and right and "zero" in (left[0], right[0]):
        return left[0] if right[0] == "zero" else right[0], left[1] + right[1]
    return None


def result(state, name, sources):
    values = [("zero", int(word, 0)) if re.match(r"[-\d]", word) else state.get(word)
              for word in sources]
    if name in ("mv", "li"):
        return values[0]
    if name == "lui":
        return "zero", ((values[0][1] ^ 0x80000) - 0x80000) << 12
    if name in ("add", "addi", "addw", "addiw"):
        return add(*values)
    if name == "sub" and values[1] and values[1][0] == "zero":
        return add(values[0], ("zero", -values[1][1]))
    return state.get(add(*values)) if name in ("ld", "fld") else None


def execute(state, name, operands):
    """The state maps registers, and addresses in the stack, to values."""
    if name in STORES:
        if address := result(state, "add", operands[1:]):
            state[address] = state.get(operands[0]) if name.endswith("d") else None
    elif name in ("jal", "jalr"):
        state["ra"] = None
    elif operands and not re.fullmatch(r"j|jr|b(eq|ne|lt|le|gt|ge)[uz]?", name):
        state[operands[0]] = result(state, name, operands[1:])


def false_rules(state, row):
    base, offset = row["CFA"].split("+")
    if add(state.get(base), ("zero", int(offset))) != ("sp", 0):
        yield "CFA"
    for register in SAVED:
        rule = row.get(register, "u")
        place = ("sp", int(rule[1:])) if rule.startswith("c") else register
        is_released = place != register and state["sp"] and place < state["sp"]
        if is_released or state.get(place) != (register, 0):
            yield register


def successors(name, operands, following):
    """The last is followed first, so a label after a call that never returns is branched to."""
    if name in ("ret", "jr"):
        return []
    is_branch = re.fullmatch(r"j|b(eq|ne|lt|le|gt|ge)[uz]?", name)
    return [following] * (name != "j") + ([int(operands[-1], 16)] if is_branch else [])


def judge(program):
    """Returns the count of instructions judged, and false rules as (function, address, name)."""
    code, count, faults = read_code(program), 0, []
    for addresses, rows in read_tables(program):
        pending = [(addresses[0], {name: (name, 0) for name in ("zero", "sp", *SAVED)})]
        seen = set()
        while pending:
            address, state = pending.pop()
            if address in seen or address not in addresses:
                continue
            seen.add(address)
            row = rows[max(start for start in rows if start <= address)]
            faults += [(addresses[0], address, name) for name in false_rules(state, row)]

            name, operands, following = code[address]
            execute(state, name, operands)
            pending += [(each, dict(state)) for each in successors(name, operands, following)]
        count += len(seen)
    return count, faults

"""Writes a Check suite that misuses every function of a library, from its headers alone.

One test passes NULL for each pointer in turn. The other passes each structure that a function fills
in as an older and as a newer caller would. A fixture supplies the other arguments.
"""
import re
import sys
from pathlib import Path

from abi import surface

NOT_A_PERMISSION = re.compile(r"NULL (on|after a) failure|name is NULL")
LLVM_VALUES = {"function": "function", "second": "tail", "tail": "tail"}


class Generator:
    def __init__(self, library):
        self.library = library
        self.functions = surface.functions(library)
        self.structures = surface.types("struct", library)
        self.handles = [function.name.removesuffix("_destroy") for function in self.functions
                        if function.name.endswith("_destroy")]

    def made_handle(self, parameter):
        handle = parameter.type.removesuffix(" **")
        return handle if handle in self.handles else None

    def sound_argument(self, parameter):
        target = parameter.type.removeprefix("const ").removesuffix(" *")
        if target in self.handles:
            return f"with.{target.removeprefix(self.library + '_')}"
        if target in self.structures:
            return f"&({target}){{.size = sizeof({target})}}"
        if self.made_handle(parameter):
            return "&made"
        if target.endswith(("_callback", "_handler", "_listener")):
            return f"some_{target}" if not is_optional(parameter) else "NULL"
        fixed = {"const char *": '"f"', "const char *const *": "NULL", "void *": "NULL",
                 "fusesim_core *const *": "&with.core", "LLVMModuleRef": "with.module",
                 "LLVMBasicBlockRef": "with.basic_block", "LLVMModuleRef *": "NULL",
                 "LLVMValueRef": "with." + LLVM_VALUES.get(parameter.name, "head")}
        if parameter.type in fixed:
            return fixed[parameter.type]
        if parameter.type.endswith("*"):
            return f"({parameter.type[:-1]}[2]){{0}}"
        return "1" if re.search(r"count$|bytes$|descriptor", parameter.name) else "0"

    def call(self, function, replaced, replacement):
        arguments = (replacement if parameter is replaced else self.sound_argument(parameter)
                     for parameter in function.parameters)
        return f"{function.name}({', '.join(arguments)})"

    def message_of(self, function, missing):
        """The expression for the message that a failure must leave, if there is a place for it."""
        first = function.parameters[0]
        handle = first.type.removesuffix(" *")
        if first is missing or handle not in self.handles or function.name.endswith("_create"):
            return None
        return f"{handle}_error({self.sound_argument(first)})"

    def null_case(self, function, missing):
        label = f'"{function.name}, {missing.name}"'
        call = self.call(function, missing, "NULL")
        if function.result != f"{self.library}_status" or is_optional(missing):
            steps = [f"mark_point(); {call};"]
        else:
            steps = [f"mark_point(); ck_assert_msg({call} != 0, {label});"]
            if message := self.message_of(function, missing):
                steps.append(f'ck_assert_msg(*{message}, {label} ": no message");')
        for handle in filter(None, map(self.made_handle, function.parameters)):
            steps = [f"{handle} *made = NULL;", *steps, f"{handle}_destroy(made);"]
        return steps

    def size_case(self, function, parameter):
        name = parameter.type.removesuffix(" *")
        call = self.call(function, parameter, "structure")
        return [f"void *structure = guarded_new(sizeof({name}), AGE_SAME);",
                f"int usual = {call}; free(structure);",
                "fixture_close(&with); with = fixture_open(true);",
                f"structure = guarded_new(sizeof({name}), _i);",
                f'ck_assert_msg((int){call} == usual, "{function.name}");',
                f'guarded_check(structure, sizeof({name}), _i, "{function.name}");']

    def source(self):
        pairs = [(function, parameter) for function in self.functions
                 for parameter in function.parameters]
        nulls = [self.null_case(*pair) for pair in pairs if pair[1].type.endswith(("*", "Ref"))]
        sizes = [self.size_case(*pair) for pair in pairs
                 if pair[1].type.removesuffix(" *") in self.structures]
        return (f'#include "api/{self.library}_fixture.h"\n#include "api/guarded.h"\n'
                + test("null_for_any_pointer_is_survived_and_reported", nulls, "_i")
                + test("a_structure_may_be_older_or_newer", sizes, "true")
                + "void add_tests(TCase *tests)\n{\n"
                "    tcase_add_loop_test(tests, null_for_any_pointer_is_survived_and_reported,"
                " 0, 2);\n"
                "    tcase_add_loop_test(tests, a_structure_may_be_older_or_newer,"
                " AGE_OLDER, AGE_NEWER + 1);\n}\n")


def is_optional(parameter):
    return parameter.type == "void *" or "NULL" in NOT_A_PERMISSION.sub("", parameter.comment)


def test(name, cases, is_used):
    blocks = "".join(f"    with = fixture_open({is_used});\n    {{ {' '.join(steps)} }}\n"
                     "    fixture_close(&with);\n" for steps in cases)
    return f"START_TEST({name})\n{{\n    struct fixture with;\n{blocks}}}\nEND_TEST\n"


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(Generator(sys.argv[1]).source())

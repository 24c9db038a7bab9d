"""Turns bytes into a valid LLVM module, or into an exception.

LLVM's readers crash on some damaged bitcode, and abort on invalid IR that has debug information.
So a process of its own reads the input first, and hands back what is safe to read here.
"""
import subprocess
import sys
from typing import Any

from _caif_support.library import encode
from _caif_support.process import start_module
from caif._native import Error, library, take_text

BITCODE_MAGICS = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
BYTE_ORDER_MARK = b"\xef\xbb\xbf"
EXIT_REFUSED = 3


def parse(content: bytes, name: str) -> Any:
    """Returns a verified module in a new context; `dispose` frees both."""
    content = content.removeprefix(BYTE_ORDER_MARK)
    if not content.strip():
        raise Error(f"{name}: the input is empty", "invalid_ir")
    if not content.startswith(BITCODE_MAGICS) and b"\0" in content:
        raise Error(f"{name}: neither LLVM bitcode nor LLVM IR in UTF-8", "invalid_ir")

    c = library.c
    module, message = library.ffi.new("LLVMModuleRef *"), library.ffi.new("char **")
    buffer = c.LLVMCreateMemoryBufferWithMemoryRangeCopy(content, len(content), encode(name))
    context = c.LLVMContextCreate()
    if c.LLVMParseIRInContext(context, buffer, module, message):
        c.LLVMContextDispose(context)
        raise Error(take_text(message[0]).rstrip(), "invalid_ir")

    is_invalid = c.LLVMVerifyModule(module[0], c.LLVMReturnStatusAction, message)
    complaint = take_text(message[0]).rstrip()
    if is_invalid:
        dispose(module[0])
        raise Error(f"{name}: {complaint}", "invalid_ir")
    return module[0]


def dispose(module: Any) -> None:
    library.c.LLVMContextDispose(library.c.LLVMGetModuleContext(module))


def write_bitcode(module: Any) -> bytes:
    c = library.c
    buffer = c.LLVMWriteBitcodeToMemoryBuffer(module)
    content = bytes(library.ffi.buffer(c.LLVMGetBufferStart(buffer), c.LLVMGetBufferSize(buffer)))
    c.LLVMDisposeMemoryBuffer(buffer)
    return content


def screened(content: bytes, name: str) -> bytes:
    with start_module("caif._screen", name, stdout=subprocess.PIPE,
                      stderr=subprocess.PIPE) as process:
        safe, diagnostics = process.communicate(content)
    if process.returncode == 0:
        return safe

    message = diagnostics.decode(errors="replace").rstrip()
    if process.returncode != EXIT_REFUSED:
        message = f"{name}: LLVM's reader gave up on the input\n{message}".rstrip()
    raise Error(message, "invalid_ir")


def screen(content: bytes, name: str) -> int:
    """Bitcode is written anew, since damage that one reading survives may crash the next."""
    try:
        module = parse(content, name)
    except Error as error:
        print(error, file=sys.stderr)
        return EXIT_REFUSED
    is_bitcode = content.removeprefix(BYTE_ORDER_MARK).startswith(BITCODE_MAGICS)
    bitcode = write_bitcode(module)
    dispose(module)
    sys.stdout.buffer.write(bitcode if is_bitcode else content)
    return 0

"""Ownership of a C handle, such that no use from Python can reach freed or busy memory.

A call holds its handle, those among its arguments, and all that they need. Since calls release the
GIL, another thread or a callback may come meanwhile; it is refused, as is a closed handle.
"""
import itertools
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, ClassVar, TypeVar

from _caif_support.library import Library

AnyHandle = TypeVar("AnyHandle", bound="Handle")


class Handle:
    """Closes at the end of a `with` block, or when it is collected."""

    _library: ClassVar[Library]
    #: The C type without the library's prefix, such as "core".
    _kind: ClassVar[str]

    def __init__(self, pointer: Any, needs: Iterable["Handle"] = ()) -> None:
        """Takes the pointer over. Closing a handle in `needs` closes this one first."""
        self._pointer = pointer
        self._needs = tuple(needs)
        self._dependents: weakref.WeakSet[Handle] = weakref.WeakSet()
        self._lock = threading.Lock()
        self._raised: list[BaseException] = []
        #: Released after the C handle, which may use them to the last.
        self._resources = ExitStack()
        self._keep(self._needs)
        self._finalizer = weakref.finalize(self, _release, self._destructor(), pointer,
                                           self._resources)
        self._finalizer.atexit = False  # A daemon thread may still be inside a call.
        for needed in self._needs:
            needed._dependents.add(self)

    def __enter__(self: AnyHandle) -> AnyHandle:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> str:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled")

    @property
    def closed(self) -> bool:
        return not self._finalizer.alive

    def close(self) -> None:
        """Frees the handle. Closing it again does nothing."""
        for dependent in list(self._dependents):
            dependent.close()
        if not self.closed:
            with holding(self):
                self._finalizer()

    @classmethod
    def _destructor(cls) -> Any:
        return cls._library.function(f"{cls._kind}_destroy")

    @classmethod
    def _create(cls, *arguments: Any, explained_by: "Handle | None" = None) -> Any:
        """Returns the pointer from the C constructor, whose message may be on another handle."""
        library = cls._library
        created = library.ffi.new(f"{library.name}_{cls._kind} **")
        with pointers_to(*arguments, created) as pointers:
            if status := library.function(f"{cls._kind}_create")(*pointers):
                raise library.failure(status, explained_by._message() if explained_by else "")
        return created[0]

    def _ask(self, name: str, *arguments: Any) -> Any:
        """Calls a function that returns a number or a string, and no status."""
        with pointers_to(self, *arguments) as pointers:
            answer = self._library.function(f"{self._kind}_{name}")(*pointers)
            is_text = isinstance(answer, self._library.ffi.CData)
            return self._library.text(answer) if is_text else answer

    def _call(self, name: str, *arguments: Any) -> None:
        """Calls a function that returns a status. Handles, and lists of them, become pointers."""
        with pointers_to(self, *arguments) as pointers:
            if status := self._library.function(f"{self._kind}_{name}")(*pointers):
                raise self._library.failure(status, self._message())

    def _message(self) -> str:
        return self._library.text(self._library.function(f"{self._kind}_error")(self._pointer))

    def _warnings(self) -> list[str]:
        """Those of the last call, for a kind that has a `_warning` function."""
        warnings = (self._ask("warning", index) for index in itertools.count())
        return list(itertools.takewhile(bool, warnings))

    def _keep(self, resource: object) -> None:
        self._resources.callback(lambda: resource)

    def _callback(self, c_type: str, function: Callable[..., object],
                  fallback: int | None = None) -> Any:
        """No exception can cross C, so the first one waits until the call in progress returns.

        Meanwhile C is answered with the fallback.
        """
        raised = self._raised
        callback = self._library.ffi.callback(
            f"{self._library.name}_{c_type} *",
            lambda _context, *arguments: fallback if raised else function(*arguments),
            error=fallback,
            onerror=lambda _type, error, _traceback: raised.append(error))
        self._keep(callback)
        return callback


class Part:
    """A pointer into what a handle owns."""

    def __init__(self, owner: Handle, pointer: Any) -> None:
        self._owner = owner
        self._pointer = pointer

    def _require_alive(self) -> None:
        """Raises if it may be gone although its owner is open."""


def _release(destroy: Callable[[Any], None], pointer: Any, resources: ExitStack) -> None:
    with resources:
        destroy(pointer)


@contextmanager
def holding(*handles: Handle) -> Iterator[None]:
    """Keeps handles open, and to this caller alone."""
    held: list[Handle] = []
    try:
        for handle in dict.fromkeys(each for one in handles for each in (one, *one._needs)):
            if not handle._lock.acquire(blocking=False):
                raise handle._library.error(f"the {handle._kind} is in use by another call",
                                            "state")
            held.append(handle)
            if handle.closed:
                raise handle._library.error(f"the {handle._kind} is closed", "state")
        yield
    finally:
        raised = [error for handle in held for error in handle._raised]
        for handle in held:
            handle._raised.clear()
            handle._lock.release()
        if raised:
            raise raised[0]


@contextmanager
def pointers_to(*arguments: Any) -> Iterator[list[Any]]:
    """Holds the handles among C arguments, and puts pointers in place of them and their parts."""
    def owners(argument: Any) -> list[Handle]:
        if isinstance(argument, list):
            return [owner for element in argument for owner in owners(element)]
        if isinstance(argument, Part):
            return [argument._owner]
        return [argument] if isinstance(argument, Handle) else []

    def unwrap(argument: Any) -> Any:
        if isinstance(argument, list):
            return [unwrap(element) for element in argument]
        if isinstance(argument, Part):
            argument._require_alive()
        return argument._pointer if isinstance(argument, (Handle, Part)) else argument

    with holding(*owners(list(arguments))):
        yield unwrap(list(arguments))

"""Settings by name: a passing C handle checks them, and a plain mapping keeps them."""
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from _caif_support.handle import Handle
from _caif_support.library import encode

#: A number, a choice, a switch as a bool, or text such as "96K".
Setting = int | str


class SettingsHandle(Handle):
    #: What the library calls one setting, such as "option".
    _topic: ClassVar[str]

    def __init__(self) -> None:
        super().__init__(self._create())

    def update(self, settings: Mapping[str, Setting]) -> None:
        for name, value in settings.items():
            text = ("off", "on")[value] if isinstance(value, bool) else str(value)
            self._call("set", encode(name), encode(text))

    def read(self) -> dict[str, Setting]:
        settings = {}
        number = self._library.ffi.new("uint64_t *")
        for info in self._library.descriptions(self._topic):
            self._call("get", encode(info["name"]), number)
            settings[info["name"]] = self._decode(info["name"], number[0], info["choices"])
        return settings

    def _decode(self, name: str, number: int, choices: Sequence[str]) -> Setting:
        return choices[number] if choices else number


class Settings(Mapping[str, Setting]):
    """The value of every setting. It never changes, needs no closing, and can be pickled."""

    def __init__(self, values: dict[str, Setting]) -> None:
        self._values = values

    def _fill(self, handle: SettingsHandle) -> SettingsHandle:
        handle.update(self)
        return handle

    def __getitem__(self, name: str) -> Setting:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        keywords = ", ".join(f"{name}={value!r}" for name, value in self.items())
        return f"{type(self).__name__}({keywords})"

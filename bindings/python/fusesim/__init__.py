"""A simulator of instruction fusion on out-of-order RISC-V cores. It never loads LLVM.

`run` times one program, and `sweep` many builds on many cores. `Guest`, `Trace` and `Core` are the
parts from which to make any other harness.
"""
from fusesim._native import Error, version
from fusesim.config import Config, describe_parameters
from fusesim.core import Core, describe_statistics
from fusesim.event import Event
from fusesim.guest import Guest, GuestWarning, Outcome, Symbol
from fusesim.program import Compiler, Program
from fusesim.region import Region
from fusesim.rules import Rule, RuleSet
from fusesim.running import run
from fusesim.sweeping.sweep import sweep
from fusesim.trace import Trace

__all__ = ["Compiler", "Config", "Core", "Error", "Event", "Guest", "GuestWarning", "Outcome",
           "Program", "Region", "Rule", "RuleSet", "Symbol", "Trace", "describe_parameters",
           "describe_statistics", "run", "sweep", "version"]

"""Rearranges LLVM IR so that a RISC-V core can fuse its loads and stores.

`optimize` does it all. `Alias`, `Pairs`, `Hoist` and `Plan` are its steps, one by one.
"""
from caif._native import Error, explain, version
from caif.alias import Alias
from caif.hoist import Hoist, Verdict
from caif.module import Module
from caif.optimizer import Optimizer, optimize
from caif.options import Options, describe_options
from caif.pairs import Pair, Pairs
from caif.plan import Plan, Step
from caif.values import Block, Function, Instruction, Value

__all__ = ["Alias", "Block", "Error", "Function", "Hoist", "Instruction", "Module", "Optimizer",
           "Options", "Pair", "Pairs", "Plan", "Step", "Value", "Verdict", "describe_options",
           "explain", "optimize", "version"]

"""Rearranges LLVM IR and machine code so that a RISC-V core can fuse its instructions.

`optimize` does it all for IR. `Alias`, `Pairs`, `Hoist` and `Plan` are its steps, one by one.
`schedule` does it for assembly, and `BlockScheduler` for encoded instructions. `solve` hands
assembly to a SAT solver. All obey `Rules`. `discover` finds custom instructions for IR.
"""
from caif._native import Error, explain, version
from caif.alias import Alias
from caif.assembly import Assembly, Scheduled, schedule
from caif.block import BlockScheduler, ScheduledBlock
from caif.exact import Exact, Solved, mark_counts, solve
from caif.hints import Hints
from caif.hoist import Hoist, Verdict
from caif.ise import Discovered, Ise, default_components, discover
from caif.module import Module
from caif.optimizer import Optimizer, optimize
from caif.options import Options, describe_options
from caif.oracle import Location, Oracle
from caif.pairs import Pair, Pairs
from caif.plan import Plan, Step
from caif.probability import Branch, Probability
from caif.profile import Profile
from caif.rules import Rules, shipped_rules
from caif.suggest import Suggested, suggest_rules
from caif.values import Block, Function, Instruction, Value

__all__ = ["Alias", "Assembly", "Block", "BlockScheduler", "Branch", "Discovered", "Error", "Exact",
           "Function", "Hints", "Hoist", "Instruction", "Ise", "Location", "Module", "Optimizer",
           "Options", "Oracle", "Pair", "Pairs", "Plan", "Probability", "Profile", "Rules",
           "Scheduled", "ScheduledBlock", "Solved", "Step", "Suggested", "Value", "Verdict",
           "default_components", "describe_options", "discover", "explain", "mark_counts",
           "optimize", "schedule", "shipped_rules", "solve", "suggest_rules", "version"]

"""Importing this lets a test import the study's modules and the Python package."""
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "examples" / "study"), str(ROOT / "bindings" / "python")]

"""Lowers ONNX models through MLIR's `linalg` to the sources of a RISC-V program."""

"""The process in which LLVM first meets an input; see _reader.py."""
import sys

from caif._reader import screen_standard_input

if __name__ == "__main__":
    sys.exit(screen_standard_input(sys.argv[1]))

"""The `memvouch` command."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's own handler would not run until the command had finished.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run(sys.argv)


if __name__ == "__main__":
    sys.argv[0] = "memvouch"
    sys.exit(main())

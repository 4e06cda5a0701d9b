"""The program's entry point. It imports nothing until it can take Ctrl-C."""

import sys


def main(*first_arguments: str) -> None:
    try:
        from weka_ebal import cli

        cli.main([*first_arguments, *sys.argv[1:]])
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(130)

"""Starts the `playhall` command."""

import gc


def main() -> None:
    # To collect among the imports, and over them again at the exit, takes a third of a start.
    gc.disable()
    from playhall_client.cli import main as cli

    gc.freeze()
    gc.enable()
    cli.main()


if __name__ == "__main__":
    main()

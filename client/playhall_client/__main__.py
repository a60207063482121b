"""The entry point of the `playhall` command."""

import gc


def main() -> None:
    # Garbage collection during the imports, and over the same objects again at exit, would take a
    # third of the start-up time.
    gc.disable()
    from playhall_client.cli import main as cli

    gc.freeze()
    gc.enable()
    cli.main()


if __name__ == "__main__":
    main()

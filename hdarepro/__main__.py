"""The `hdarepro` program: the command line in a process of its own."""

import gc


def main() -> None:
    """Run the command line with the garbage collector tuned for a short process.

    Imports make many objects that stay. By default they are searched again and again while they
    are made, and once more at the exit, which is a third of a short command's time.
    """
    gc.set_threshold(200_000)
    from hdarepro import cli

    try:
        cli.main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()

import os
import sys

if __name__ == "__main__":
    # `python -m` puts the working folder first, where it would lend us modules and plugins.
    if not sys.flags.safe_path and sys.path[0] == os.path.abspath(""):  # noqa: PTH100
        del sys.path[0]

    from shapelint.cli import main

    sys.exit(main())

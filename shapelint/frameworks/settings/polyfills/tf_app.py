"""`tf.app`."""

import sys
from typing import Any

from .flags import FLAGS


def run(main: Any = None, argv: Any = None) -> None:
    main = main or sys.modules["__main__"].main
    raise SystemExit(main(FLAGS(sys.argv if argv is None else argv, True)))

"""Python runs this at start-up, in place of the user's own sitecustomize, which this then runs.

Any version of Python may read it, so it keeps to syntax that all of them know.
"""

import os
import sys


def _start():
    here = os.path.dirname(os.path.abspath(__file__))
    try:
        import orca_structure

        orca_structure.install()
    except Exception:
        pass
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != here]

    ours = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError as error:
        if getattr(error, "name", "sitecustomize") != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", ours)


_start()

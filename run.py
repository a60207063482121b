"""Runs Playhall from a clone, with nothing installed but Python.

python run.py [ARGS]    make .venv if need be, install into it, and run `playhall ARGS`
python run.py test      the same, then lint, types and tests; further arguments go to pytest
"""

# This file must parse on any Python, so that it can report a version that is too old.
import os.path
import runpy
import sys

if sys.version_info[:2] < (3, 11):
    sys.exit(
        "Playhall needs Python 3.11 or newer, and this is %d.%d. Run it with a newer one."
        % sys.version_info[:2]
    )

HERE = os.path.dirname(os.path.abspath(__file__))
runpy.run_path(os.path.join(HERE, "deploy", "bootstrap.py"), run_name="__main__")

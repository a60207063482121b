"""Starts the tests' `python -m` and `python -c` by forking a process that has done the imports.

Each is a real child process, with its own pipes, environment and exit status, but it saves the half
second that starting takes. A test that is about how Python starts has the marker `new_python`, and
one that is about a command's workers passes `--jobs`. The benchmarks measure processes that start
from nothing, so only `conftest.py` turns forking on.
"""

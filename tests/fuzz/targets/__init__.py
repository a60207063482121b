"""The fuzz targets, each of which calls a parser of untrusted or stored bytes, with no sockets.

A target is a module with two functions:

seeds()      returns valid inputs, from which mutations start
read(data)   returns whether the input was accepted. It raises if the product did anything but give
             a result or the clear error that it promises.
"""

import importlib
import pkgutil

NAMES = [module.name for module in pkgutil.iter_modules(__path__)]


def load(name):
    return importlib.import_module(f"{__name__}.{name}")

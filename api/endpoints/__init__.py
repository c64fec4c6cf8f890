"""The endpoints, with a module for each subject. Each has its `routes`."""

import pkgutil
from importlib import import_module

ROUTES = [
    route
    for module in pkgutil.iter_modules(__path__, f"{__name__}.")
    for route in import_module(module.name).routes
]

"""The pages' addresses, with a module for each thing that people come to do."""

import pkgutil
from importlib import import_module

urlpatterns = [
    route
    for module in pkgutil.iter_modules(__path__, f"{__name__}.")
    for route in import_module(module.name).urlpatterns
]

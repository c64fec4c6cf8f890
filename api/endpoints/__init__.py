"""The endpoints, with a module for each subject. Each has its `routes`."""

from corpus.pipeline.discovery import modules_in

ROUTES = [route for module in modules_in(__name__) for route in module.routes]

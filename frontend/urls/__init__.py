"""The pages' addresses, with a module for each thing that people come to do."""

from corpus.pipeline.discovery import modules_in

urlpatterns = [route for module in modules_in(__name__) for route in module.urlpatterns]

from django.urls import path

from frontend.views.runs import comparing, following, results, starting

urlpatterns = [
    path("runs/", following.runs, name="runs"),
    path("runs/new/", starting.new_run, name="new-run"),
    path("runs/score/", starting.score_system, name="score-system"),
    path("runs/compare/", comparing.compare, name="compare-runs"),
    path("runs/<int:pk>/", following.run, name="run"),
    path("runs/<int:pk>/results/<int:result>/", results.result, name="run-result"),
    path("runs/<int:pk>/model/", results.model, name="run-model"),
    path("runs/<int:pk>/model.tar", results.model_file, name="run-model-file"),
]

from django.urls import path

from frontend.views import downloads, recipes, releases, rights

urlpatterns = [
    path("collections/<int:pk>/rights/", rights.rights, name="rights"),
    path("collections/<int:pk>/normalising/", rights.normalising, name="normalising"),
    path("releases/", releases.releases, name="releases"),
    path("releases/new/", recipes.recipe, name="recipe"),
    path("releases/builds/<int:pk>/stop/", recipes.stop, name="stop-recipe"),
    path("releases/<int:pk>/", releases.release, name="release"),
    path("releases/<int:pk>/links/", releases.links, name="release-links"),
    path("releases/<int:pk>/download/", downloads.terms, name="release-terms"),
    path("get/<str:token>/", downloads.terms_by_link, name="download-link"),
    path("downloads/", releases.to_download, name="downloads"),
    path("downloads/<str:ticket>/", downloads.formats, name="download"),
    path("downloads/<str:ticket>/<slug:format>.tar", downloads.whole, name="download-whole"),
    path("downloads/<str:ticket>/<slug:format>.txt", downloads.addresses, name="download-list"),
    path(
        "downloads/<str:ticket>/<slug:format>/<path:path>", downloads.one_file, name="download-file"
    ),
]

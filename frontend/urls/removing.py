from django.urls import path

from frontend.views.removal import asking, catalogue, listening
from frontend.views.requests import deciding, inbox, links, publishing, scope

urlpatterns = [
    # For anyone
    path("removal/", asking.ask, name="ask"),
    path("removal/r/<slug:token>/", asking.follow, name="follow"),
    path("removal/list.txt", asking.removal_list, name="removal-list"),
    path("removal/catalogue/", catalogue.search, name="public-catalogue"),
    path("removal/listen/<slug:token>/", listening.page, name="listen"),
    path("removal/listen/<slug:token>/<int:number>.mp3", listening.part, name="listen-part"),
    # For stewards
    path("requests/", inbox.listed, name="requests"),
    path("requests/aloud/", inbox.aloud, name="request-aloud"),
    path("requests/<int:pk>/", inbox.one, name="request"),
    path("requests/<int:pk>/scope/", scope.find, name="request-scope"),
    path("requests/<int:pk>/uphold/", deciding.preview, name="request-uphold"),
    path("requests/removals/", deciding.removals, name="removals"),
    path("requests/removals/<int:pk>/", deciding.receipt, name="removal"),
    path("requests/listening/", links.links, name="listening-links"),
    path("requests/catalogues/", publishing.listed, name="catalogues"),
    path("requests/catalogues/<int:pk>/", publishing.one, name="catalogue"),
]

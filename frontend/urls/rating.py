from django.urls import path

from frontend.views.opinions import organising, rating

urlpatterns = [
    # For whoever has a link
    path("rate/<str:token>/", rating.page, name="rate"),
    path("rate/<str:token>/<int:number>.wav", rating.clip, name="rated-clip"),
    # For stewards
    path("listening-tests/", organising.listed, name="listening-tests"),
    path("listening-tests/new/", organising.new, name="new-listening-test"),
    path("listening-tests/<int:pk>/", organising.one, name="listening-test"),
    path("listening-tests/<int:pk>/<slug:name>.csv", organising.table, name="listening-table"),
]

from django.urls import path, re_path

from frontend.views import folders, tus, uploads

urlpatterns = [
    path("add/", uploads.add_files, name="add-files"),
    path("add/folder/", folders.folders, name="folders"),
    path("add/<int:pk>/", uploads.uploads, name="uploads"),
    path("add/<int:pk>/earlier/", uploads.earlier_version, name="earlier-version"),
    path("api/v1/collections/<int:pk>/uploads/", tus.Creation.as_view(), name="new-upload"),
    re_path(r"^api/v1/uploads/(?P<key>[0-9a-f]{32})/$", tus.Transfer.as_view(), name="upload"),
]

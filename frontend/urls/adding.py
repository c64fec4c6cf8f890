from django.urls import path

from frontend.views import folders, uploads

urlpatterns = [
    path("add/", uploads.add_files, name="add-files"),
    path("add/folder/", folders.folders, name="folders"),
    path("add/<int:pk>/", uploads.uploads, name="uploads"),
    path("add/<int:pk>/earlier/", uploads.earlier_version, name="earlier-version"),
]

from django.urls import include, path

urlpatterns = [path("", include("frontend.urls")), path("", include("api.urls"))]
handler400 = "frontend.views.errors.bad_request"
handler500 = "frontend.views.errors.server_error"

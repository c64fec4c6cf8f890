from django.contrib.auth.views import LogoutView
from django.urls import path

from frontend.views import audit_log, passwords, sign_in

urlpatterns = [
    path("sign-in/", sign_in.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(next_page="sign-in"), name="sign-out"),
    path("join/<str:token>/", sign_in.join, name="join"),
    path("password/", passwords.change, name="password"),
    path("forgotten-password/", passwords.forgotten, name="forgotten-password"),
    path("new-password/<uidb64>/<token>/", passwords.NewPassword.as_view(), name="new-password"),
    path("accounts/", passwords.accounts, name="accounts"),
    path("audit-log/", audit_log.audit_log, name="audit-log"),
]

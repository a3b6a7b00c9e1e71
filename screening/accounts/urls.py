from django.contrib.auth.views import LogoutView
from django.urls import path

from screening.accounts import views

urlpatterns = [
    path("setup/<str:token>/", views.setup, name="setup"),
    path("enter/<int:user_id>/<str:token>/", views.enter, name="enter"),
    path("sign-in/", views.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("password/", views.ChangePassword.as_view(), name="password"),
]

from django.contrib.auth.views import LogoutView
from django.urls import path

from screening.accounts import passwords, people, provider, views

urlpatterns = [
    path("setup/<str:token>/", views.setup, name="setup"),
    path("enter/<int:user_id>/<str:token>/", views.enter, name="enter"),
    path("sign-in/", views.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("password/", passwords.Change.as_view(), name="password"),
    path("password/forgotten/", passwords.Forgotten.as_view(), name="forgotten"),
    path("password/reset/<str:uidb64>/<str:token>/", passwords.Reset.as_view(), name="reset"),
    path("oidc/", provider.leave, name="provider"),
    path("oidc/return/", provider.come_back, name="provider-return"),
    path("oidc/switch/", provider.switch, name="provider-switch"),
    path("oidc/join/<str:token>/", provider.join, name="provider-join"),
    path("people/", people.people, name="people"),
    path("people/<int:user_id>/", people.change, name="change-person"),
    path("people/<int:user_id>/reset/", people.make_reset_link, name="reset-link"),
]

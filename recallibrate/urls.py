from django.urls import include, path

urlpatterns = [
    path("", include("screening.urls")),
    path("", include("screening.api.urls")),
    path("", include("extraction.urls")),
]

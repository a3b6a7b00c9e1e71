from django.urls import include, path

urlpatterns = [
    path("", include("screening.urls")),
    path("", include("screening.api.urls")),
    path("", include("extraction.urls")),
]
handler400 = "recallibrate.outage_pages.bad_request"
handler500 = "recallibrate.outage_pages.server_error"

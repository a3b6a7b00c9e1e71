from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import URLPattern, path, re_path
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.operation import Operation

from screening.api import decisions, exports, imports, projects, queue, recall, records, views
from screening.api.access import PersonalToken
from screening.api.errors import Error, handle_errors, refusal
from screening.projects.access import View


class API(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__

    def get_openapi_schema(self, **options: Any) -> Any:
        schema = super().get_openapi_schema(**options)
        schema["components"]["schemas"]["Error"] = Error.model_json_schema()
        content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
        for methods in schema["paths"].values():
            for operation in methods.values():
                operation["responses"]["4XX"] = {"description": "Refused", "content": content}
        return schema


api = API(
    title="Recallibrate",
    version="1",
    description="A call has the permissions and the blinding of the person whose token it carries.",
    auth=PersonalToken(),
    docs_url=None,  # That page would load its scripts from another site.
    urls_namespace="api",
)
handle_errors(api)
for subject in (projects, imports, records, decisions, queue, recall, exports):
    api.add_router("", subject.router)


def _by_token(view: View) -> View:
    @login_not_required
    @csrf_exempt
    def call(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        browser = request.user
        try:
            response = view(request, **arguments)
        finally:
            request.user = browser  # The middleware would give the browser a cookie in the name of the token's owner.
        if response.status_code == 405:
            return refusal(405, f"Use {response['Allow']} here.", {"Allow": response["Allow"]})
        return response

    return call


def _unknown(request: HttpRequest) -> HttpResponseBase:
    return refusal(404, "There is no such call. /api/openapi.json lists them; none ends in a slash.")


def _calls() -> list[URLPattern]:
    found = [each for each in api.urls[0] if isinstance(each, URLPattern)]
    for each in found:
        each.callback = _by_token(_unknown if each.name == "api-root" else each.callback)
    return [*found, re_path("", _by_token(_unknown))]


urlpatterns = [
    path("api/", (_calls(), "ninja", "api")),
    path("tokens/", views.own_tokens, name="tokens"),
    path("tokens/<int:token_id>/revoke/", views.revoke, name="revoke-token"),
]

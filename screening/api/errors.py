"""Every refusal has one shape: a sentence, and for bad input what is wrong with each field."""

from typing import Any

from django.core.exceptions import ObjectDoesNotExist, PermissionDenied, RequestDataTooBig
from django.forms import BaseForm, ChoiceField
from django.http import Http404, HttpRequest, JsonResponse
from django.http.multipartparser import MultiPartParserError
from ninja import NinjaAPI, Schema
from ninja.errors import AuthenticationError, HttpError, Throttled, ValidationError

from screening.validation import Refused

NOT_FOUND = "There is no such thing, or it is in a project that you are not a member of."


class Error(Schema):
    detail: str
    fields: dict[str, str] = {}


class Invalid(Exception):
    def __init__(self, /, **fields: str) -> None:
        self.fields = fields


def checked(form: BaseForm) -> dict[str, Any]:
    """The pages' forms hold the rules for input."""
    if not form.is_valid():
        raise Invalid(**{name: _fault(form, name) for name in form.errors})
    return form.cleaned_data


def _fault(form: BaseForm, name: str) -> str:
    """A page shows its choices, and a caller has to be told them."""
    if form.has_error(name, "invalid_choice") and isinstance(field := form.fields[name], ChoiceField):
        return f"Use one of: {', '.join(str(value) for value, _ in field.widget.choices if value)}."
    return " ".join(map(str, form.errors[name]))


def refusal(status: int, detail: str, headers: dict[str, str] | None = None, **more: object) -> JsonResponse:
    return JsonResponse({"detail": detail, **more}, status=status, headers=headers)


def _invalid(fields: dict[str, str]) -> JsonResponse:
    return refusal(422, " ".join(f"{name}: {fault.rstrip('.')}." for name, fault in fields.items()), fields=fields)


def _answer(request: HttpRequest, error: Any) -> JsonResponse:
    match error:
        case Invalid():
            return _invalid(error.fields)
        case ValidationError():
            names = ([part for part in each["loc"] if isinstance(part, str)][-1] for each in error.errors)
            return _invalid({name: each["msg"] for name, each in zip(names, error.errors, strict=True)})
        case AuthenticationError():
            text = "Send a valid token as “Authorization: Bearer TOKEN”. One that has expired or was revoked is not."
            return refusal(401, text, {"WWW-Authenticate": "Bearer"})
        case Throttled():
            return refusal(429, f"Too many calls. Wait {error.wait} s.", {"Retry-After": str(error.wait)})
        case RequestDataTooBig():
            return refusal(413, "The body is larger than the limit of 2.5 MB.")
        case HttpError() if error.status_code == 400:
            return refusal(400, "The body is not valid JSON.")
        case HttpError():
            return refusal(error.status_code, str(error))
        case Http404() | ObjectDoesNotExist():
            return refusal(404, NOT_FOUND)
    return refusal({PermissionDenied: 403, MultiPartParserError: 400}.get(type(error), 409), str(error))


def handle_errors(api: NinjaAPI) -> None:
    ours = (Invalid, Refused)
    djangos = (Http404, ObjectDoesNotExist, PermissionDenied, RequestDataTooBig, MultiPartParserError)
    for kind in (*ours, *djangos, ValidationError, HttpError):
        api.add_exception_handler(kind, _answer)

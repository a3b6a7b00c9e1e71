"""Taking in a request's whole body before Django sees any of it, as waitress does and gunicorn does not.

A form cut off by a dropped connection would otherwise be read as if it were complete.
"""

from collections.abc import Iterable
from tempfile import SpooledTemporaryFile
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from screening.jobs import outages

MAX_BYTES = 2 * 10**9
CHUNK = 2**20


def whole(application: WSGIApplication) -> WSGIApplication:
    def guarded(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def refuse(status: str, cause: str) -> list[bytes]:
            start_response(status, [("Content-Type", "text/plain; charset=utf-8")])
            return [cause.encode()]

        promised = int(environ.get("CONTENT_LENGTH") or 0)
        with SpooledTemporaryFile(CHUNK) as body:
            try:
                while max(promised, body.tell()) <= MAX_BYTES and (chunk := environ["wsgi.input"].read(CHUNK)):
                    body.write(chunk)
            except OSError as error:
                if outages.cause_of(error):
                    return refuse("507 Insufficient Storage", outages.DISK_FULL)
                return refuse("400 Bad Request", "The request was cut off.")
            if max(promised, body.tell()) > MAX_BYTES:
                return refuse("413 Content Too Large", f"The limit for one request is {MAX_BYTES / 10**9:g} GB.")
            if body.tell() < promised:
                return refuse("400 Bad Request", "The request was cut off.")
            environ |= {"CONTENT_LENGTH": str(body.tell()), "wsgi.input": body}
            body.seek(0)
            return application(environ, start_response)

    return guarded

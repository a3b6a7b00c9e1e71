"""API keys, encrypted under the site's secret key, and endpoints that the environment supplies."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken
from django.db import transaction
from django.utils.crypto import salted_hmac

from llm import environment
from llm.errors import Halted
from screening.models import Endpoint


def _cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("screening.ai.keys", "", algorithm="sha256").digest()))


def seal(key: str) -> str:
    return _cipher().encrypt(key.encode()).decode() if key else ""


def key_of(endpoint: Endpoint) -> str:
    if endpoint.from_environment:
        if endpoint.base_url != environment.base_url():  # The key there now belongs to another server.
            raise Halted("The environment no longer names this endpoint. A site admin must test it again.")
        return environment.api_key()
    try:
        return _cipher().decrypt(endpoint.sealed_key).decode() if endpoint.sealed_key else ""
    except InvalidToken:
        raise Halted("The site's secret key has changed, so a site admin must enter the API key again.") from None


@transaction.atomic
def mirror_environment() -> None:
    """Keep one endpoint in step with OPENAI_BASE_URL and OPENAI_API_KEY."""
    url = environment.base_url()
    Endpoint.objects.filter(from_environment=True).exclude(base_url=url).delete()
    if url:
        defaults = {"name": "From the environment", "model": environment.model()}
        Endpoint.objects.get_or_create(from_environment=True, base_url=url, defaults=defaults)

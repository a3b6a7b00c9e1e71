"""The server that the environment names."""

import os

OPENAI_URL = "https://api.openai.com/v1"


def base_url(key: str = "") -> str:
    """A key with no address means OpenAI. With neither, there is no server."""
    return os.environ.get("OPENAI_BASE_URL", "").strip() or (OPENAI_URL if key or api_key() else "")


def api_key() -> str:
    return os.environ.get("OPENAI_API_KEY", "")


def model() -> str:
    return os.environ.get("OPENAI_MODEL", "")

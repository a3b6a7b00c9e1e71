"""The parts of a server's replies that we read.

The SDK's own types check nothing, so a malformed reply would fail far from its cause. These check what we use and
ask for nothing else, as compatible servers leave out much.
"""

from pydantic import BaseModel, Field


class Alternative(BaseModel):
    token: str
    # llama.cpp writes minus infinity as null.
    logprob: float | None = None


class Position(Alternative):
    """One token of the answer, with the likeliest tokens in its place."""

    top_logprobs: list[Alternative] | None = None


class Logprobs(BaseModel):
    content: list[Position] | None = None


class Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class Choice(BaseModel):
    message: Message = Message()
    finish_reason: str | None = None
    logprobs: Logprobs | None = None


class Usage(BaseModel):
    prompt_tokens: int | None = Field(default=None, ge=0)
    completion_tokens: int | None = Field(default=None, ge=0)


class Completion(BaseModel):
    choices: list[Choice] = Field(min_length=1)
    model: str | None = None
    usage: Usage | None = None


class Model(BaseModel):
    id: str


class Models(BaseModel):
    # Ollama sends null until a model has been pulled.
    data: list[Model] | None

"""The parts of a server's replies that we read.

The SDK's own types check nothing, so a malformed reply would fail far from its cause. These check what we use and
ask for nothing else, as compatible servers leave out much.
"""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field, JsonValue

from llm import structured
from llm.errors import Unusable
from llm.text import storable

LONGEST_NAME = 200

Text = Annotated[str, AfterValidator(storable)]
Name = Annotated[Text, AfterValidator(lambda name: name[:LONGEST_NAME])]
Count = Annotated[int, Field(ge=0, le=10**8)]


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
    content: Text | None = None
    refusal: Text | None = None

    @property
    def answer(self) -> str:
        """Without the train of thought that some servers leave in. One that never ends leaves no answer."""
        return (self.content or "").rpartition("</think>")[2].partition("<think>")[0].strip()


class Choice(BaseModel):
    message: Message = Message()
    finish_reason: Name | None = None
    logprobs: Logprobs | None = None

    def fault(self, *, must_finish: bool) -> str | None:
        """Why the answer cannot be used, whatever it says."""
        if self.message.refusal:
            return "The model refused to judge this record."
        if self.finish_reason == "content_filter":
            return "The provider's content filter blocked the answer."
        if must_finish and self.finish_reason == "length":
            return "The model's answer was cut off."
        return None

    def said(self, schema: structured.Schema) -> dict[str, Any]:
        """The JSON object in the answer. Raises Unusable."""
        if cause := self.fault(must_finish=True):
            raise Unusable(cause)
        try:
            return structured.read(self.message.answer, schema)
        except ValueError:
            raise Unusable("The answer was not in the form asked for.") from None


class Usage(BaseModel):
    prompt_tokens: Count | None = None
    completion_tokens: Count | None = None


class Completion(BaseModel):
    choices: list[Choice] = Field(min_length=1)
    model: Name | None = None
    usage: Usage | None = None
    system_fingerprint: JsonValue = None

    @property
    def spent(self) -> tuple[int, int]:
        """Tokens in and out."""
        usage = self.usage or Usage()
        return usage.prompt_tokens or 0, usage.completion_tokens or 0


class Model(BaseModel):
    id: Name


class Models(BaseModel):
    # Ollama sends null until a model has been pulled.
    data: list[Model] | None


class Stored(BaseModel):
    """A file or a batch that the server keeps. The id goes into later requests' paths."""

    id: Text = Field(min_length=1)


class Counts(BaseModel):
    total: Count = 0
    completed: Count = 0
    failed: Count = 0


class Problem(BaseModel):
    code: str | int | None = None
    message: Text | None = None


class Problems(BaseModel):
    data: list[Problem] | None = None


class Batch(Stored):
    status: str
    input_file_id: str | None = None
    output_file_id: str | None = None
    error_file_id: str | None = None
    request_counts: Counts | None = None
    errors: Problems | None = None
    metadata: dict[str, JsonValue] | None = None


class Batches(BaseModel):
    data: list[Batch] | None
    has_more: bool = False


class BatchResponse(BaseModel):
    status_code: int
    body: JsonValue = None


class BatchLine(BaseModel):
    """One line of a batch's output file or error file."""

    custom_id: int = Field(ge=0, lt=2**63)
    response: BatchResponse | None = None
    error: Problem | None = None

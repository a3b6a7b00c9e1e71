"""The archive's table of contents, and its limits."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from screening.validation import Refused

NAME = "recallibrate-project"
VERSION = 1
MANIFEST = "manifest.json"

MAX_BYTES = 1800 * 2**20
MAX_UNPACKED = 10 * 2**30
MAX_RATIO = 100  # Real archives unpack to less than ten times their size.
MAX_LINE = 2**24
MAX_FIT = 2**28
MAX_ROWS = 5_000_000
MAX_PEOPLE = 1000
MAX_SPAN = 2**31  # From the first record's id to the last.

Id = Annotated[int, Field(ge=1, le=2**53)]
Work = Literal["import", "refit", "embed", "texts"]


class Damaged(Refused):
    def __init__(self, place: str, fault: object) -> None:
        if isinstance(fault, ValidationError):
            first = fault.errors()[0]
            fault = ": ".join([*map(str, first["loc"][:1]), first["msg"].removeprefix("Value error, ")])
        super().__init__(f"The archive is damaged ({place[:100]}: {str(fault)[:200]}). Download it again.")


class Stamp(BaseModel):
    """The part of the manifest that no version will change."""

    format: str
    version: int


class Person(BaseModel):
    id: Id
    name: str = Field(max_length=100)
    roles: str = Field("", max_length=100)  # Blank for someone who has left the team.


class Manifest(Stamp):
    made_at: AwareDatetime
    made_by: str = Field(max_length=100)
    people: list[Person] = Field(max_length=MAX_PEOPLE)
    rows: dict[str, Annotated[int, Field(ge=0)]]  # By table.
    work: list[Work]  # What had been asked for and not yet done.

"""What several calls share."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Generic, Self, TypeVar

from django.core.paginator import Paginator
from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, model_validator

from screening.api.errors import Invalid
from screening.validation import MAX_ID

Item = TypeVar("Item")
Id = Annotated[int, Field(ge=1, le=MAX_ID)]


class Input(BaseModel):
    """A misspelt name is an error, and not a filter that silently does nothing."""

    # Measuring a string also refuses one that is not valid Unicode, which no database would store.
    model_config = ConfigDict(extra="forbid", str_max_length=50_000)


class Output(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class Page(BaseModel, Generic[Item]):
    count: int = Field(description="On all pages together.")
    next_page: int | None
    items: list[Item]


class Parameters(Input):
    @model_validator(mode="after")
    def _all_known(self, info: ValidationInfo) -> Self:
        """Of a query string, the library passes on only the names that it knows."""
        sent = info.context["request"].GET if info.context else ()
        if unknown := [name for name in sent if name not in type(self).model_fields]:
            raise Invalid(**dict.fromkeys(unknown, "There is no such parameter."))
        return self


class Paging(Parameters):
    page: int = Field(1, ge=1, le=10**9)
    size: int = Field(100, ge=1, le=500)

    def of(self, everything: Any, show: Callable[[list[Any]], Sequence[Any]] = list) -> dict[str, Any]:
        """A page past the end is empty."""
        pages = Paginator(everything, self.size)
        items = show(list(pages.page(self.page))) if self.page <= pages.num_pages else []
        return {
            "count": pages.count,
            "next_page": self.page + 1 if self.page < pages.num_pages else None,
            "items": items,
        }

"""Asking one model about one record, for answers in JSON."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from llm.client import Client
from llm.dialect import json_options
from llm.errors import Unusable
from llm.failures import without_key
from llm.panel_prompts import REMINDER, SECOND_TRY
from llm.probe import blaming_the_record
from llm.replies import Completion
from llm.structured import Schema

Messages = list[dict[str, str]]


@dataclass
class Interview:
    """It keeps every completion, as those that could not be used are paid for too."""

    client: Client
    completions: list[Completion] = field(default_factory=list)

    @property
    def spent(self) -> tuple[int, int]:
        return sum(each.spent[0] for each in self.completions), sum(each.spent[1] for each in self.completions)

    @property
    def answers(self) -> list[str]:
        """As they may be stored."""
        messages = (each.choices[0].message for each in self.completions)
        return [without_key(each.refusal or each.answer, self.client.key) for each in messages]

    def ask(
        self, messages: Callable[[str], Messages], control: Messages, schema: Schema, tokens: int
    ) -> dict[str, Any]:
        """Raises Halted or Unscorable. An Unusable answer is asked for once more, with a firmer reminder.

        `messages` takes the reminder. `control` asks the same about an invented record: a server that scores records
        may still refuse every request of this kind.
        """
        client, options = self.client, json_options(self.client.connection.dialect, schema, tokens)

        def said(reminder: str) -> dict[str, Any]:
            completion = blaming_the_record(
                lambda: client.complete(messages(reminder), options),
                lambda: client.impatient().complete(control, options),
            )
            self.completions.append(completion)
            return completion.choices[0].said(schema)

        try:
            return said(REMINDER)
        except Unusable:
            return said(SECOND_TRY)

"""The two ways asking can fail. Their text is for a review lead, and never holds the key."""


class Halted(Exception):
    """Nothing more can be asked until someone acts, unless the cause `may_be_record` and others still work."""

    def __init__(self, message: str, *, may_be_record: bool = False) -> None:
        super().__init__(message)
        self.may_be_record = may_be_record


class Rejected(Halted):
    """The server does not accept the request's options. `complaint` is its own words, for the probe to adapt to."""

    def __init__(self, message: str, complaint: str = "") -> None:
        super().__init__(message, may_be_record=True)
        self.complaint = complaint


class Unavailable(Halted):
    """An outage or a rate limit that outlasted the retries. It may pass by itself, in `wait` seconds or more."""

    def __init__(self, message: str, wait: float = 0, *, may_be_record: bool = False) -> None:
        super().__init__(message, may_be_record=may_be_record)
        self.wait = wait


class NotFound(Halted):
    """The server has nothing at the path that was asked for."""


class NoLogprobs(Halted):
    """The server answered with a label, but without the log-probabilities that were asked for."""


class Unscorable(Exception):
    """This record gets no score and goes to a person. The tokens were spent all the same."""

    def __init__(self, message: str, raw: str = "", input_tokens: int = 0, output_tokens: int = 0) -> None:
        super().__init__(message)
        self.raw = raw
        self.input_tokens = input_tokens
        self.output_tokens = output_tokens


class TooLong(Unscorable):
    """The request does not fit the model, and a part of it may."""


class Unusable(Unscorable):
    """The model answered, but not with the JSON that was asked for."""

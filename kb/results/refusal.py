"""The outcome of a request that is not carried out."""

from ontology.errors import Error


class Refusal(Error):
    """A request that is not carried out, with the HTTP status that fits and the reason."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(status, reason)
        self.status = status
        self.reason = reason

    def __str__(self) -> str:
        return self.reason

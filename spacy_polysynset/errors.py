"""The errors that users can mend."""


class PolysynsetError(ValueError):
    """A problem with the user's input or set-up. The message is one line: cause, place, fix."""


class CorpusError(PolysynsetError):
    """A corpus file that cannot be read as given."""


class TableError(PolysynsetError):
    """A table that is missing, damaged, too new, or lacks what was asked of it."""


class MissingExtraError(PolysynsetError):
    """A feature whose optional dependencies are not installed."""

    def __init__(self, extra: str) -> None:
        super().__init__(extra)
        self.extra = extra

    def __str__(self) -> str:
        return (
            f"This needs the '{self.extra}' extra. "
            f'In a checkout of spacy-polysynset, run: pip install ".[{self.extra}]"'
        )

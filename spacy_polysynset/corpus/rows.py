"""What every reader yields."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Row:
    """One sentence in two or more languages, and where it came from."""

    texts: dict[str, str]
    file: str
    line: int
    # The rest is filled in only by formats that bring their own analysis.
    tokens: dict[str, list[str]] = field(default_factory=dict)
    lemmas: dict[str, list[str]] = field(default_factory=dict)
    # (language, language) -> pairs of 0-based positions in `tokens`
    links: dict[tuple[str, str], list[tuple[int, int]]] = field(default_factory=dict)

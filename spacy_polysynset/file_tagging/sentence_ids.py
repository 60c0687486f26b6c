"""Keeping CoNLL-U's IDs unique where several treebanks go into one file."""

import re

from spacy_polysynset.corpus.formats.conllu import Sentence
from spacy_polysynset.file_tagging.passages import Passage

_ID_COMMENT = re.compile(r"#\s*(sent_id|parallel_id)\s*=\s*(\S+)\s*")


class SentenceIds:
    """An ID stays with the first sentence to have it. Later ones keep it under another key."""

    def __init__(self) -> None:
        self._taken: dict[str, set[str]] = {"sent_id": set(), "parallel_id": set()}

    def make_unique(self, passage: Passage) -> None:
        names = self._taken["sent_id"]
        for side in passage.sides.values():
            if isinstance(side, Sentence):
                side.comments = list(map(self._claimed, side.comments))
        # A sentence that is left without an ID is named after its passage.
        while any(name in names for name in map(passage.sentence_id, passage.sides)):
            passage.name += "b"
        names.update(
            passage.sentence_id(language)
            for language, side in passage.sides.items()
            if isinstance(side, str) or not side.comment("sent_id")
        )

    def _claimed(self, comment: str) -> str:
        if match := _ID_COMMENT.fullmatch(comment):
            key, value = match.groups()
            if value in self._taken[key]:
                return f"# given_{key} = {value}"
            self._taken[key].add(value)
        return comment

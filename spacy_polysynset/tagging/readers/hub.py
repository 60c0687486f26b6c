"""Finding a model's files, in a folder or on the Hugging Face hub."""

from pathlib import Path

from spacy_polysynset.errors import MissingExtraError, PolysynsetError


class ModelFiles:
    """The files of one version of a model, which is a folder or a name on the hub."""

    def __init__(self, model: str, revision: str | None = None) -> None:
        """Without a `revision`, the first file found on the hub settles it for the others."""
        self.model = model
        self._folder = Path(model) if Path(model).is_dir() else None
        self.revision = None if self._folder else revision

    def path(self, name: str) -> Path:
        if path := self.find(name):
            return path
        raise PolysynsetError(f"The encoder '{self.model}' has no {name}.")

    def find(self, name: str) -> Path | None:
        """Return None only if the model surely lacks the file. Any doubt is an error."""
        if self._folder:
            return self._folder / name if (self._folder / name).is_file() else None
        if path := self._fetch(name):
            # The hub's cache keeps a file as snapshots/COMMIT/name.
            self.revision = path.parents[name.count("/")].name
        return path

    def _fetch(self, name: str) -> Path | None:
        try:
            from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache
        except ImportError as error:
            raise MissingExtraError("encoder") from error
        try:
            # The cache also knows which files are absent, so a second use needs no network.
            if cached := try_to_load_from_cache(self.model, name, revision=self.revision):
                return Path(cached) if isinstance(cached, str) else None
            return Path(hf_hub_download(self.model, name, revision=self.revision))
        except Exception as error:  # Those of the hub's HTTP libraries share no other base.
            is_unreached = isinstance(error, errors.LocalEntryNotFoundError)
            if isinstance(error, errors.EntryNotFoundError) and not is_unreached:
                return None
            cause = (is_unreached and error.__cause__) or error
            summary = str(cause).strip().partition("\n")[0] or type(cause).__name__
            raise PolysynsetError(
                f"The encoder '{self.model}' is no folder, and its {name} cannot be fetched from "
                f"the hub ({summary}). Check the name and the connection, and try again."
            ) from error

import shutil
import zipfile

from spacy_polysynset import build
from spacy_polysynset.corpus.inputs import find_files


def test_what_a_build_wrote_in_its_input_folder_is_no_corpus(example_corpus, tmp_path):
    folder = shutil.copytree(example_corpus, tmp_path / "corpus")
    before = [file.path for file in find_files(folder)]
    build(folder, folder / "t", work=folder / "work")
    assert [file.path for file in find_files(folder)] == before


def test_a_corpus_may_be_named_like_a_table(tmp_path):
    with zipfile.ZipFile(tmp_path / "table.zip", "w") as archive:
        archive.writestr("rows.tsv", "en\tde\nhouse\tHaus\n")
    assert [file.path.name for file in find_files(tmp_path)] == ["rows.tsv"]

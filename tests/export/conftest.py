"""A model-written catalogue, in which most terms never stand in their citation form."""

import pytest
from typer.testing import CliRunner

from spacy_polysynset import build
from spacy_polysynset.cli import app

# English; German after a definite article in the accusative; Russian accusative and genitive.
_THINGS = """
symbolic link; den symbolischen Link; символьную ссылку; символьной ссылки; 符号链接
symbolic name; den symbolischen Namen; символьное имя; символьного имени; 符号名称
remote branch; den entfernten Zweig; внешнюю ветку; внешней ветки; 远程分支
remote file; die entfernte Datei; внешний файл; внешнего файла; 远程文件
temporary file; die temporäre Datei; временный файл; временного файла; 临时文件
temporary image; das temporäre Bild; временное изображение; временного изображения; 临时图像
image size; die Bildgröße; размер изображения; размера изображения; 图像大小
link; den Link; ссылку; ссылки; 链接
branch; den Zweig; ветку; ветки; 分支
file; die Datei; файл; файла; 文件
image; das Bild; изображение; изображения; 图像
size; die Größe; размер; размера; 大小
time; die Zeit; время; времени; 时间
line; die Zeile; строку; строки; 行
command; den Befehl; команду; команды; 命令
JSON; das JSON; JSON; JSON; JSON
--force; das --force; --force; --force; --force
"""
_RIVALS = """
command line; die Befehlszeile; командную строку; командной строки; 命令行
command line; die Kommandozeile; консольную строку; консольной строки; 指令行
"""
_FRAMES = """
Delete the {0}; Lösche {1}; Удалить {2}; 删除{4}
Always delete the {0}; Immer {1} löschen; Всегда удалять {2}; 总是删除{4}
Open the {0}; Öffne {1}; Открыть {2}; 打开{4}
Check the {0}; Prüfe {1}; Проверить {2}; 检查{4}
Always check the {0}; Immer {1} prüfen; Всегда проверять {2}; 总是检查{4}
Do you want to copy the {0}?; Möchten Sie {1} kopieren?; Создать копию {3}?; 要复制{4}吗？
"""
_STRINGS = """
Delete; Löschen; Удалить; 删除
Open; Öffnen; Открыть; 打开
Check; Prüfen; Проверить; 检查
Always; Immer; Всегда; 总是
Quit %s now; %s jetzt beenden; Закрыть %s сейчас; 立即退出 %s
Quit %s now; Beende %s jetzt; Покинуть %s сейчас; Quit %s now
Write to bob@example.org; An bob@example.org schreiben; Пишите bob@example.org; 写给 bob@example.org
Ask bob@example.org; Fragen Sie bob@example.org; Спросите bob@example.org; 询问 bob@example.org
"""


def _table(text):
    return [line.split("; ") for line in text.strip().splitlines()]


@pytest.fixture(scope="session")
def catalogue(tmp_path_factory):
    frames = _table(_FRAMES)
    uses = [(frame, thing) for frame in frames for thing in _table(_THINGS)]
    uses += zip(frames, _table(_RIVALS) * 3, strict=True)
    rows = [[text.format(*thing) for text in frame] for frame, thing in uses] + _table(_STRINGS)
    folder = tmp_path_factory.mktemp("catalogue")
    for column, language in enumerate(["de", "ru", "zh"], 1):
        entries = [f'msgid ""\nmsgstr "Language: {language}\\n"\n'] + [
            f'msgctxt "{number}"\nmsgid "{row[0]}"\nmsgstr "{row[column]}"\n'
            for number, row in enumerate(rows)
        ]
        (folder / f"{language}.po").write_text("\n".join(entries), "utf-8")
    return folder


@pytest.fixture(scope="session")
def catalogue_table(catalogue, tmp_path_factory):
    folder = tmp_path_factory.mktemp("catalogue-table") / "table"
    build(catalogue, folder)
    return folder


@pytest.fixture(scope="session")
def command():
    def command(*arguments):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)

    return command

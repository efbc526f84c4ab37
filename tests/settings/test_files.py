import pytest

from claimwatch.core.errors import InputError
from claimwatch.settings.files import read_text

TEXT = "The café’s toll is €2.\nIt rose.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_every_encoding_and_line_ending_gives_the_same_text(write, encoding, newline):
    assert read_text(write("a.txt", TEXT.replace("\n", newline).encode(encoding))) == TEXT


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("café\n".encode() + "café".encode("cp1252"), "line 2: damaged, or in another encoding"),
        ("one\nМост закрыт".encode("cp1251"), "line 2: not UTF-8"),
        ("one\ntwo".encode("utf-16")[:-1], "line 2: damaged"),
        (b"a long enough first line of plain text\nand\0then", "line 2: not a text file"),
        (b"x" * 2000, "larger than the limit"),
    ],
)
def test_what_cannot_be_read_for_certain_is_refused(write, content, message):
    with pytest.raises(InputError, match=message):
        read_text(write("a.txt", content), limit=1000)


def test_a_missing_file_or_a_folder_is_an_input_error(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_text(tmp_path / "gone")
    with pytest.raises(InputError, match="cannot be read"):
        read_text(tmp_path)

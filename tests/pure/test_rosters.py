import io

import pytest

from core.errors import Refused
from socialgraph.portability.roster.reading import read_roster

PEOPLE = [("Ann Itō", "ann@example.com"), ("Bo Lind", "bo@example.com")]


def read(content):
    data = content if isinstance(content, bytes) else content.encode()
    return [(each.name, each.address) for each in read_roster(io.BytesIO(data))]


@pytest.mark.parametrize(
    "content",
    [
        "Name,Email\nAnn Itō,ann@example.com\nBo Lind,bo@example.com\n",
        "Mailing list, 2026\r\n\r\nE-MAIL;Full name;Paid\r\n"
        "ANN@example.com;Ann Itō;ja\r\n;;\r\nbo@example.com;Bo Lind;nein",
        "Nr\tSurname\tFirst Name\tEmail Address\tParent's email\n"
        "1\tItō\tAnn\tann@example.com\ta@b.example\n2\tLind\tBo\tbo@example.com\t",
        "Ann,Itō,ann@example.com\nBo,Lind,bo@example.com",
        '"Ann Itō" <ann@example.com>, Bo Lind <bo@example.com>',
        "Ann Itō ann@example.com\nBo Lind bo@example.com",
        "\ufeffsep=;\nname;mail\nAnn Itō;mailto:ann@example.com\n Bo  Lind ;bo@example.com".encode(
            "utf-16-le"
        ),
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(content):
    assert read(content) == PEOPLE


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Name\nAnn", "no email address"),
        ("Name,Home,Work\nAnn,a@example.com,b@example.com", "columns 2, 3 all hold addresses"),
        ("Ann,a@example.com,b@example.com", "Line 1: it is unclear"),
        ("Name,Email\nJosé,j@example.com".encode("cp1252"), "Line 2: it is not UTF-8"),
        ("a@example.com\n" * 5_001, "5,000 rows at most"),
        ("a@example.com," * 600 + "\n" * 2 + ("a@example.com," * 600 + "\n") * 9, "5,000 rows"),
    ],
    ids=range(6),
)
def test_an_unclear_roster_is_refused_with_the_cause(content, cause):
    with pytest.raises(Refused, match=cause):
        read(content)

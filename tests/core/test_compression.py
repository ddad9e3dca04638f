import gzip

import pytest

ASKING = {"Accept-Encoding": "gzip, br"}


@pytest.mark.parametrize("path", ["/push.js", "/static/site/css/system.css"])
def test_text_is_compressed_for_whoever_asks(client, path):
    plain, packed = client.get(path), client.get(path, headers=ASKING)

    assert gzip.decompress(packed.getvalue()) == plain.getvalue()
    assert (plain.get("Content-Encoding"), packed["Content-Encoding"]) == (None, "gzip")
    assert all("Accept-Encoding" in each["Vary"] for each in (plain, packed))


def test_the_same_text_comes_in_many_lengths(client):
    answers = [client.get("/push.js", headers=ASKING) for _ in range(20)]

    assert all(int(each["Content-Length"]) == len(each.content) for each in answers)
    assert len({len(each.content) for each in answers}) > 5


def test_an_image_is_left_as_it_is(client):
    image = client.get("/static/site/icon.png", headers=ASKING)

    assert image.getvalue().startswith(b"\x89PNG")


def test_a_short_answer_is_left_as_it_is(client):
    assert client.get("/robots.txt", headers=ASKING).content == client.get("/robots.txt").content

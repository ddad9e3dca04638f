import runpy
import sys
from urllib.parse import quote

import pytest
from django.core.exceptions import ImproperlyConfigured

SERVICES = {
    "DATABASE_URL": ("database", "postgres"),
    "CACHE_URL": ("services", "redis"),
    "BROKER_URL": ("services", "redis"),
    "GRAPH_URL": ("services", "redis"),
}
PASSWORD = "p/a#s?s@w;o:r[d]%"


@pytest.fixture
def read(monkeypatch):
    """What one module of the settings makes of these variables."""

    def read(module, **variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(sys.modules[f"socialgraph.settings.{module}"].__file__)

    return read


def refusal(read, module, name, value):
    with pytest.raises(ImproperlyConfigured, match=f"^{name} ") as raised:
        read(module, **{name: value})
    return str(raised.value)


@pytest.mark.parametrize(
    ("words", "meaning"),
    [("on,ON,true,Yes,1,enabled, on ,", True), ("off,Off,false,no,0,disabled", False)],
)
def test_a_switch_takes_the_usual_spellings_and_an_empty_one_is_the_default(read, words, meaning):
    for word in words.split(","):
        assert read("product", SOCIALGRAPH_RATE_LIMITS=word)["SOCIALGRAPH_RATE_LIMITS"] is meaning
        database = read("database", SOCIALGRAPH_PREPARED_STATEMENTS=word)["DATABASES"]["default"]
        assert ("prepare_threshold" in database["OPTIONS"]) is meaning


@pytest.mark.parametrize(
    ("module", "name"),
    [("product", "SOCIALGRAPH_RATE_LIMITS"), ("database", "SOCIALGRAPH_PREPARED_STATEMENTS")],
)
def test_a_switch_refuses_any_other_word(read, module, name):
    assert refusal(read, module, name, "strict") == f"{name} is 'strict'; give on or off."


def test_the_sites_address_is_an_origin(read):
    for given, kept in [
        ("HTTPS://Social.Example/", "https://social.example"),
        ("http://[::1]:8000", "http://[::1]:8000"),
    ]:
        assert read("product", SOCIALGRAPH_URL=given)["SOCIALGRAPH_URL"] == kept
    for bad in ("a.example", "ftp://a", "https://", "https://a/b", "https://a:70000", "http://a?b"):
        refusal(read, "product", "SOCIALGRAPH_URL", bad)
    assert "hunter" not in refusal(read, "product", "SOCIALGRAPH_URL", "https://me:hunter@a")


@pytest.mark.parametrize("name", SERVICES)
def test_a_url_that_would_be_misread_is_refused_without_its_password(read, name):
    module, scheme = SERVICES[name]
    for password in ("hunter/two", "hunter#two", "hunter?two", "12/hunter", "[hunter]"):
        said = refusal(read, module, name, f"{scheme}://me:{password}@127.0.0.1/0")
        assert ("%2F" in said, "hunter" in said) == (True, False)
    for url in ("mysql://me:hunter@127.0.0.1/0", f"{scheme}://me:hunter/0", "hunter"):
        assert "hunter" not in refusal(read, module, name, url)


@pytest.mark.parametrize(
    "url",
    [
        "redis://127.0.0.1/cache",
        "redis://127.0.0.1/0?ssl_cert_reqs=required",
        "rediss://127.0.0.1/0?ssl_cert_reqs=yes",
        "rediss://127.0.0.1/0?ssl_ca_certs=/nonexistent/ca.pem",
    ],
)
def test_a_bad_database_number_or_tls_option_is_refused(read, url):
    refusal(read, "services", "BROKER_URL", url)


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        (f"me:{quote(PASSWORD, safe='')}@db:6432/site", (PASSWORD, "db", 6432)),
        ("me:a@b;c:d@[::1]/site?sslmode=require", ("a@b;c:d", "::1", "")),
        ("me@one:5432,two:5433/site", ("", "one,two", "5432,5433")),
        ("//run/postgresql/site", ("", "/run/postgresql", "")),
    ],
)
def test_each_form_of_a_databases_url_is_read(read, rest, expected):
    database = read("database", DATABASE_URL=f"postgresql://{rest}")["DATABASES"]["default"]

    assert [database[key] for key in ("PASSWORD", "HOST", "PORT", "NAME")] == [*expected, "site"]

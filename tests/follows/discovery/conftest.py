import pytest

from tests.support import stores
from tests.support.costs import measured
from tests.support.graphs import took_steps_in_sql


@pytest.fixture(params=["sql", "falkordb"])
def ask(request):
    """A GET, once the workers have caught up, that only the one back end may answer."""
    if request.param == "falkordb":
        request.getfixturevalue("graph")

    def ask(api, path, **query):
        stores.run_jobs()
        with measured() as cost:
            answer = api.get(path, **query)
        assert request.param == "sql" or not took_steps_in_sql(cost)
        return answer

    return ask

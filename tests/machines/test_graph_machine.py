import pytest

from tests.machines.graph_machine import GraphMachine, run


@pytest.mark.long(80)
def test_every_status_count_and_list_equals_the_model(settings):
    settings.SOCIALGRAPH_HOT_FOLLOWERS = 3
    settings.SOCIALGRAPH_MAX_FOLLOWS = settings.SOCIALGRAPH_MAX_BLOCKS = 3

    run(
        GraphMachine, examples=4, steps=25, covering=("approve", "block", "suspend", "late effects")
    )

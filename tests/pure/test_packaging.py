import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]


@pytest.mark.parametrize(
    ("python", "system", "machine", "has_wheel"),
    [
        ("3.11", "linux", "x86_64", True),
        ("3.13", "linux", "aarch64", True),
        ("3.13", "darwin", "arm64", True),
        ("3.13", "darwin", "x86_64", False),
        ("3.14", "linux", "x86_64", False),
    ],
)
def test_the_graph_extra_asks_only_for_a_wheel_that_exists(python, system, machine, has_wheel):
    [wanted] = map(Requirement, PROJECT["optional-dependencies"]["graph"])
    place = {"python_version": python, "sys_platform": system, "platform_machine": machine}

    assert (wanted.marker is None or wanted.marker.evaluate(place)) is has_wheel

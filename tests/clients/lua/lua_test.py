"""Runs each Lua suite under every Lua, against two real servers."""

from pathlib import Path

import pytest
from server import LUAS, Server, run

TOKEN = "open-sesame-0123456789"


@pytest.mark.parametrize(
    "lua, suite",
    [(lua, "client") for lua in LUAS] + [("lua5.4", "nanos")],  # The game has Lua 5.4.
)
def test_suite(lua, suite):
    settings = dict(WARY_TOKEN=TOKEN, WARY_MAX_TICK_ROWS="100", WARY_MAX_REQUEST_BYTES="65536")
    with Server(**settings) as first, Server(**settings) as second:
        said = run(lua, Path(__file__).with_name(f"{suite}_test.lua"), TOKEN, first.url, second.url)
    assert said.endswith(" passed\n") and not said.startswith("0 ")

"""What api/generate.py refuses, and when it writes."""

import re

import pytest
from checkout import Checkout
from generator.load import Protos, load
from generator.schema import SchemaError


def fault_of(checkout):
    with pytest.raises(SchemaError) as caught:
        load(Protos(checkout.root / "api"))
    return str(caught.value)


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


@pytest.mark.parametrize(
    "field, complaint",
    [
        ("float x = 9;", "needs one of m, m/s, m/s^2, s, degrees or number"),
        ("float x = 9;  // Up to 5 m.", "needs one of m,"),
        ("float x = 9;  // [m]", "needs a range"),
        ("float x = 9;  // [feet; 0 to 1]", '"feet" is no clause'),
        ("float x = 9;  // [m; 0 to 1;]", '"" is no clause'),
        ("float x = 9;  // [m; 0 to 1", "square brackets are for one note"),
        ("float x = 9;  // [m; 0 to 1] Far.", "square brackets are for one note"),
        ("float x = 9;  // [m; s; 0 to 1]", "more than one unit"),
        ("float x = 9;  // [m; 0 to 1,5]", '"1,5" is not a number'),
        ("float x = 9;  // [m; 0 to 1/0]", '"1/0" is not a number'),
        ("float x = 9;  // [m; 2 to 1]", "2 to 1 is no range"),
        ("float x = 9;  // [m; 0 to 1e39]", "1e39 is too large for a float"),
        ("float x = 9;  // [m; 0 to --max-fun]", "--max-fun is no float of Limits"),
        ("float x = 9;  // [m; 0 to --max-contacts]", "--max-contacts is no float of Limits"),
        ("float x = 9;  // [s; 0 to range]", "range is no earlier field with a value in this unit"),
        ("float x = 9;  // [m; 0 to 1; at least x]", "x is no earlier field"),
        ("float x = 9;  // [m; 0 to 1; default 1]", 'a default needs "optional"'),
        ("float x = 9;  // [m; 0 to 1; needed]", 'nothing would act on its note\'s "needed"'),
        ("float x = 9;  // [as Body.girth]", "Body.girth is no float with its own range"),
        ("float x = 9;  // [as Body.eye_height]", "height is no earlier field"),
        ("float x = 9;  // [as Body.height; s]", "its unit and range are those of Body.height"),
        ("optional float x = 9;  // [m; 0 to 1]", "needs a default"),
        ("optional float x = 9;  // [m; 0 to 1; default true]", "needs a default"),
        ("optional float x = 9;  // [m; 0 to 1; default 2]", "its default, 2, is outside 0 to 1"),
        ("optional float x = 9;  // [m; 0 to 1; default --max-speed]", "cannot follow a flag"),
        ("uint32 x = 9;  // [1 to 2.5]", "2.5 is no count"),
        ("uint32 x = 9;  // [1 to 1e9]", "1e9 is no count"),
        ("uint32 x = 9;  // [m; 1 to 2]", "nothing would act on its note's unit"),
        ("uint64 x = 9;", "needs one of id or number"),
        ("double x = 9;", "a setting cannot be a double"),
        ("map<string, bool> x = 9;", "a setting cannot be a map"),
        ("bool x = 9;  // [needs y]", "Tracking has no other field y"),
        ("optional bool x = 9;", "needs a default: true, false or none"),
        ("string x = 9;  // [default 1]", "nothing would act on its note's default"),
        ("Planner x = 9;  // [default PLANNER_MAGIC]", "a default of Planner"),
        ("Body x = 9;  // [needed; default none]", "cannot both be needed and have a default"),
        ("repeated string x = 9;", "a list needs a bound"),
    ],
)
def test_a_bad_note_is_named_with_its_line(checkout, field, complaint):
    last = "  optional float range = 1;\n  // Unseen"
    checkout.edit("profile", last, last.replace("\n", f"\n  {field}\n"))
    lines = (checkout.root / "api/wary/v1/profile.proto").read_text().splitlines()
    fault = fault_of(checkout)
    assert fault.startswith(f"profile.proto:{lines.index('  ' + field) + 1}: Tracking.x: ")
    assert complaint in fault and "\n" not in fault


@pytest.mark.parametrize(
    "topic, old, new, complaint",
    [
        ("orders", "// [point; needed]", "// [point]", 'Leash.home: its note needs "needed", "'),
        ("orders", "// [point; needed]", "// [needed]", "one of point, direction or velocity"),
        ("orders", "entities and positions]", "entities and leash]", "must be two lists"),
        ("orders", "Needs a threat. [", "[notices ATTITUDE_ALLY; ", "Flee: only a sense notices"),
        ("orders", "message Stop {}", "message Stop { Order then = 1; }", "Order: holds itself"),
        ("orders", "Stop stop = 5", "Flee stop = 5", "each kind needs a message of its own"),
        ("profile", "and ATTITUDE_NEUTRAL]", "and FOES]", "Sight: FOES is no attitude"),
        ("profile", "threat.\n// [slices", "threat.\n// [distance", "must be two counts"),
        ("tick", "// Rays, sweeps and walks.", "// [0 to 9]", "TickStats.traces: nothing would"),
        ("tick", "// What the tick cost.", "// [cheap]", '"cheap" is no clause'),
        ("queries", "[as Body.radius]", "", "SweepRequest.radius: its note needs one of m"),
        ("queries", "Each sphere's centre. [xyz]", "", "origins: its note needs one of xyz"),
    ],
)
def test_other_faults(checkout, topic, old, new, complaint):
    checkout.edit(topic, old, new)
    assert complaint in fault_of(checkout)


def test_a_fault_fails_the_command_and_nothing_is_written(checkout):
    checkout.edit("profile", "[m; 0.01 to 10; default 0.5]", "")
    checkout.edit("orders", "1;       // The quarry. [id]", "1;")
    done = checkout.generate()
    assert done.returncode == 1 and "Traceback" not in done.stderr
    blamed = re.findall(r"proto:\d+: (\S+):", done.stderr)
    # The second and the last are given in terms of the first.
    assert blamed == ["Body.radius", "Body.jump_distance", "Chase.entity", "SweepRequest.radius"]
    assert not (checkout.root / "docs").exists()


def test_only_files_whose_text_changes_are_written(checkout):
    server = ("--server", checkout.root / "out")
    assert len(checkout.generate(*server).stdout.split()) == 4
    checkout.edit("tick", "// Rays, sweeps and walks.", "// Work.")
    assert checkout.generate(*server).stdout == ""
    checkout.edit("tick", "[number; 0 to 1e12]", "[number; 0 to 1e9]")
    stale = checkout.generate(*server, "--check")
    assert stale.returncode == 1 and stale.stdout == "generated/bounds.h\n"
    assert checkout.generate(*server).stdout == stale.stdout
    assert checkout.generate(*server, "--check").returncode == 0


def test_a_name_that_lua_could_not_tell_from_another_is_refused(checkout):
    checkout.edit("tick", "message Focus {", "message Focus {\n  bool victim = 9;")
    done = checkout.generate()
    assert done.returncode == 1
    assert re.search(
        r"Focus.victim: the Lua client would take it for .* Damage.victim", done.stderr
    )

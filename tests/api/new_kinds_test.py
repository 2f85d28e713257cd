"""A sense and an order that are added to the protos, and nowhere else, come out everywhere."""

import os
import shutil
import subprocess
import sys

import pytest
from checkout import ROOT, Checkout

SENSE = """
// Who has been by. [notices ATTITUDE_ALLY]
message Smell {
  optional float reach = 1;     // [m; 0 to --max-sense-range; default 12.5]
  optional float lingers = 2;   // [m; 0 to 500; at least reach; default twice reach]
  optional uint32 sniffs = 3;   // [1 to --max-contacts; default 7]
  Nose nose = 4;                // [default NOSE_UNSPECIFIED]
  optional bool downwind = 5;   // [default true]
  optional bool blocked = 6;    // [default none; not with downwind]
}

enum Nose {
  NOSE_UNSPECIFIED = 0;
  NOSE_VERY_KEEN = 1;
}
"""
ORDER = """
message Dance {
  repeated Vec3 steps = 1;   // [point; needed; at most 9 steps]
  uint64 partner = 2;        // [id]
  optional float pause = 3;  // [s; 0 to 60; default 1/4]
  repeated Twirl twirls = 4; // [at most 3 twirls]
  Vec3 toward = 5;           // [direction; default none]
}

message Twirl {
  float spin_up = 1;         // [m/s^2; -5 to 5]
  repeated float beats = 2;  // [s; 0 to 1; at most 4 beats]
  Nose nose = 3;             // [needed]
}
"""


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    checkout = Checkout(tmp_path_factory.mktemp("checkout"))
    root = checkout.root
    for client in ("cpp", "lua", "python"):
        shutil.copytree(ROOT / "api/clients" / client, root / "api/clients" / client)
    checkout.add_kind("profile", "Smell smell = 90;", SENSE)
    checkout.add_kind("orders", "Dance dance = 90;", ORDER)
    for flags in ((), ("--server", root / "server")):
        done = checkout.generate(*flags)
        assert done.returncode == 0, done.stderr
    protos = (root / "api").glob("wary/v1/*.proto")
    run("protoc", f"-I{root}/api", f"--cpp_out={root}", *protos)
    return root


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def compiles(code, root, *folders):
    flags = ["-std=c++20", "-fsyntax-only", "-Wall", "-Wextra", "-Wshadow", "-Werror"]
    flags += ["-Wno-missing-field-initializers", "-isystem", root, *(f"-I{it}" for it in folders)]
    run(os.environ.get("CXX", "c++"), *flags, "-xc++", "-", input=code)


def test_the_server(root):
    code = """
        #include "generated/readers.cpp"
        using namespace wary;
        static_assert(Sense(Smell{}).index() == std::variant_size_v<Sense> - 1);
        static_assert(Smell{} == Smell{12.5F, 25, 7, Nose::kUnspecified, true, std::nullopt});
        static_assert(Smell::kNotices == Attitudes{Attitude::kAlly});
        static_assert(std::string_view(Smell::kName) == "smell");
        static_assert(std::get<Dance>(OrderKind(Dance{})).pause == 0.25F);
        static_assert(range::kTwirlSpinUp.min == -5 && most_rows::kDanceSteps == 9);
    """
    compiles(code, root, root / "server", ROOT)
    readers = (root / "server/generated/readers.cpp").read_text()
    for piece in (
        'kSmell: return read_smell(reader, in.smell(), path / "smell");',
        'kDance: return read_dance(reader, in.dance(), path / "dance");',
        'reader.length(in.spin_up(), range::kTwirlSpinUp, path / "spin_up")',
        'read_number(in.beats(row), range::kTwirlBeats, (path / "beats")[row])',
        'in.steps_size() > 9) (path / "steps").refuse("takes at most 9 steps")',
        '(path / "steps").refuse("is needed")',
    ):
        assert piece in readers


def test_the_cpp_client(root):
    code = """
        #include "conversions.cpp"
        using namespace wary;
        static_assert(std::holds_alternative<Smell>(Perception{Smell{}}.kind));
        static_assert(std::holds_alternative<Surroundings>(Perception{}.kind));
        static_assert(Smell{}.nose == Nose::kUnspecified && !Smell{}.reach && !Smell{}.downwind);
        const v1::Order sent = detail::to_wire(
            1, Dance{{{1, 2, 3}}, Id{4}, 0.5F, {{1, {0.5F}, Nose::kVeryKeen}}, Vec3{}}, {});
    """
    client = root / "api/clients/cpp"
    compiles(code, root, client / "include", client / "src")
    conversions = (client / "src/conversions.cpp").read_text()
    assert "*out.mutable_smell() = to_wire(*kind);" in conversions
    assert "*out.mutable_dance() = to_wire(*kind);" in conversions


def test_the_python_client(root):
    code = """if True:
        from wary import _rows, batch, enums
        from wary.v1.tick_pb2 import TickRequest
        rows = batch.Batch()
        rows.set_profile({"perceptions": [{"smell": {"nose": enums.Nose.VERY_KEEN}}]})
        rows.order(1, dance={"steps": [[1, 2, 3]], "partner": 2})
        tick = TickRequest.FromString(_rows.to_request(rows._pending.take(_rows.Room())))
        print(tick.profiles[0].perceptions[0].smell.nose, tick.orders[0].dance.steps[0].z)
    """
    assert run(sys.executable, "-Bc", code, cwd=root / "api/clients/python") == "1 3.0\n"


def test_the_lua_client(root):
    code = """
        local copy, schema = require("wary.values").copy, require("wary.schema")
        local dance = copy({ dance = { steps = { { 1, 2, 3 } }, partner = "7" } }).dance
        print(dance.steps[1].z, type(dance.partner), table.concat(schema.senses, " "))
    """
    z, partner, senses = run("lua5.4", "-e", code, cwd=root / "api/clients/lua").split("\t")
    assert (z, partner) == ("3", "number") and "smell" in senses.split()


def test_the_reference(root):
    page = (root / "docs/reference.md").read_text()
    assert "Who has been by. By default it notices only ATTITUDE_ALLY." in page
    assert "| `reach` | 1 | optional float | m | 12.5 | 0 to `--max-sense-range` |\n" in page
    assert "| `lingers` | 2 | optional float | m | twice `reach` | `reach` to 500 |\n" in page
    assert "| `steps` | 1 | repeated [Vec3](#vec3) | point | needed | at most 9 steps |\n" in page

"""The manifests agree with the program: it starts on their settings, and passes their probes."""

import json
import re
import subprocess

import pytest
import yaml
from support import DEPLOY, WARY, wait_until

AGONES_PORTS = {"8080", "9357", "9358"}
DOCKERFILE = (DEPLOY / "Dockerfile").read_text()


def image():
    """Variables, and probes."""
    (variables,) = re.findall(r"^ENV (.*)", DOCKERFILE, re.MULTILINE)
    (probe,) = re.findall(r"^HEALTHCHECK .* CMD (.*)", DOCKERFILE, re.MULTILINE)
    return dict(pair.split("=") for pair in variables.split()), [json.loads(probe)]


def compose():
    service = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]["wary"]
    variables, probes = image()
    return variables | service["environment"] | {"WARY_TOKEN": "0123456789abcdef" * 4}, probes


def pod(name):
    spec = yaml.safe_load((DEPLOY / "kubernetes" / name).read_text())["spec"]
    while "template" in spec:
        spec = spec["template"]["spec"]
    (sidecar,) = spec["initContainers"]
    variables = image()[0] | {entry["name"]: entry["value"] for entry in sidecar["env"]}
    return variables, [sidecar[key]["exec"]["command"] for key in sidecar if key.endswith("Probe")]


MANIFESTS = {"compose": compose(), "sidecar": pod("sidecar.yaml"), "fleet": pod("fleet.yaml")}


def on_any_port(variables):
    return {name: re.sub(r":\d+$", ":0", value) for name, value in variables.items()}


def test_every_variable_is_a_flag():
    flags = set(re.findall(r"--[a-z-]+", subprocess.check_output([WARY, "serve", "-h"], text=True)))
    for variables, _ in MANIFESTS.values():
        for name in variables.keys() - {"WARY_TOKEN"}:
            assert "--" + name.removeprefix("WARY_").lower().replace("_", "-") in flags


@pytest.mark.parametrize("name", MANIFESTS)
def test_it_starts_passes_its_probes_and_stops(name, start, folder):
    variables, probes = MANIFESTS[name]
    assert not AGONES_PORTS & {value.rpartition(":")[2] for value in variables.values()}
    log = folder / "log"
    with log.open("w") as errors:
        server = start(WARY, "serve", env=on_any_port(variables), stderr=errors)
    listening = re.compile(r"listening on ([\d.]+:\d+)")
    wait_until(lambda: server.poll() is not None or listening.search(log.read_text()), "it listens")
    assert server.poll() is None, log.read_text()

    def probe_results():
        bound = variables | {"WARY_LISTEN": listening.search(log.read_text())[1]}
        return {subprocess.call(probe, executable=WARY, env=bound) for probe in probes}

    wait_until(lambda: probe_results() == {0}, "the probes pass")
    server.terminate()
    assert server.wait() == 0
    assert probe_results() == {1}


def test_the_image_does_not_start_open_to_all():
    refused = subprocess.run(
        [WARY, "serve"], env=on_any_port(image()[0]), capture_output=True, text=True, timeout=60
    )
    assert refused.returncode != 0
    assert "token" in refused.stderr.lower()

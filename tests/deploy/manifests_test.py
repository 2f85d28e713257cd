"""The manifests agree with the program: it starts on their settings, and passes their probes."""

import json
import re
import subprocess

import pytest
import yaml
from support import DEPLOY, WARY, certificate, wait_until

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


def pod_spec(name):
    spec = yaml.safe_load((DEPLOY / "kubernetes" / name).read_text())["spec"]
    while "template" in spec:
        spec = spec["template"]["spec"]
    return spec


def pod(name):
    (sidecar,) = pod_spec(name)["initContainers"]
    variables = image()[0] | {entry["name"]: entry["value"] for entry in sidecar["env"]}
    return variables, [sidecar[key]["exec"]["command"] for key in sidecar if key.endswith("Probe")]


MANIFESTS = {"compose": compose(), "sidecar": pod("sidecar.yaml"), "fleet": pod("fleet.yaml")}


def moved(variables, folder):
    """To any free port, and to the test's own folder."""
    return {
        name: re.sub(r":\d+\b", ":0", value).replace("/dev/shm", str(folder))
        for name, value in variables.items()
    }


def test_every_variable_is_a_flag():
    flags = set(re.findall(r"--[a-z-]+", subprocess.check_output([WARY, "serve", "-h"], text=True)))
    for variables, _ in MANIFESTS.values():
        for name in variables.keys() - {"WARY_TOKEN"}:
            assert "--" + name.removeprefix("WARY_").lower().replace("_", "-") in flags


@pytest.mark.parametrize("name, tls", [*((name, False) for name in MANIFESTS), ("compose", True)])
def test_it_starts_passes_its_probes_and_stops(name, tls, start, folder):
    variables, probes = MANIFESTS[name]
    assert not AGONES_PORTS & set(re.findall(r":(\d+)", " ".join(variables.values())))
    variables = moved(variables, folder)
    if tls:
        variables |= dict.fromkeys(["WARY_TLS_CERT", "WARY_TLS_KEY"], certificate(folder, "wary"))
    log = folder / "log"
    with log.open("w") as errors:
        server = start(WARY, "serve", env=variables, stderr=errors)
    listening = re.compile(r"listening on ([\d.]+:\d+)")
    wait_until(lambda: server.poll() is not None or listening.search(log.read_text()), "it listens")
    assert server.poll() is None, log.read_text()

    def probe_results():
        address = listening.search(log.read_text())[1]
        bound = variables | {"WARY_LISTEN": re.sub(r"^[^,]*", address, variables["WARY_LISTEN"])}
        return {subprocess.call(probe, executable=WARY, env=bound) for probe in probes}

    wait_until(lambda: probe_results() == {0}, "the probes pass")
    server.terminate()
    assert server.wait() == 0
    assert probe_results() == {1}


@pytest.mark.parametrize("name", ["sidecar.yaml", "fleet.yaml"])
def test_the_pods_token_is_hidden_from_wary(name):
    spec = pod_spec(name)
    mounts = {it["mountPath"]: it["name"] for it in spec["initContainers"][0]["volumeMounts"]}
    volume = mounts["/var/run/secrets/kubernetes.io/serviceaccount"]
    assert {"name": volume, "emptyDir": {}} in spec["volumes"]


def test_the_image_needs_no_buildkit_and_has_time_to_start():
    assert not re.search(r"^RUN +--|^COPY .*--(link|chmod)|<<", DOCKERFILE, re.MULTILINE)
    assert re.search(r"^HEALTHCHECK .*--start-period=", DOCKERFILE, re.MULTILINE)


def test_the_image_does_not_start_open_to_all(folder):
    refused = subprocess.run(
        [WARY, "serve"], env=moved(image()[0], folder), capture_output=True, text=True, timeout=60
    )
    assert refused.returncode != 0
    assert "token" in refused.stderr.lower()

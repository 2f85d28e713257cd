"""The program as `cmake --install` leaves it. tests/clients/cpp installs the client library."""

import subprocess

from support import BUILD, ROOT


def test_the_installed_program_needs_nothing_of_the_checkout(folder):
    prefix = folder / "prefix"
    subprocess.check_call(
        ["cmake", "--install", BUILD, "--component", "program", "--prefix", prefix]
    )
    program = prefix / "bin/wary"
    # So it cannot open what it was built from.
    for source in (b"/usr/share/fonts/", b"/usr/share/javascript/", bytes(ROOT / "service")):
        assert source not in program.read_bytes()

    subprocess.check_call(
        [program, "demo", "--npcs", "20", "--seconds", "1"],
        cwd=folder,
        env={},
        stdin=subprocess.DEVNULL,
    )
    (picture,) = folder.glob("*.png")
    assert picture.read_bytes().startswith(b"\x89PNG")

    protos = prefix / "share/wary/proto"
    subprocess.check_call(["protoc", "-I", protos, "-o", folder / "set", "wary/v1/service.proto"])
    assert (prefix / "lib/systemd/system/wary.service").is_file()

"""The gRPC channel, carrying bytes. No other module knows gRPC."""

from __future__ import annotations

import atexit
import os
import queue
import ssl
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Union
from urllib.parse import quote

import grpc  # type: ignore

from .errors import WaryError

_File = Union[str, "os.PathLike[str]", None]


@dataclass(frozen=True)
class Tls:
    """Paths of PEM files. With no `ca`, the system's roots vouch for the server."""

    ca: _File = None
    client_cert: _File = None  # With `client_key`, for mutual TLS.
    client_key: _File = None
    server_name: str | None = None  # The name on its certificate, if not the address's host.


def _system_roots() -> bytes | None:
    """PyPI's grpcio brings roots of its own, which lack any that the system has added."""
    roots = ssl.create_default_context().get_ca_certs(binary_form=True)
    return "".join(map(ssl.DER_cert_to_PEM_cert, roots)).encode() or None


class Transport:
    def __init__(self, address: str, token: str | None, tls: Tls | None, timeout: float) -> None:
        if address.startswith(("http://", "https://")):
            raise ValueError(f"address: must be gRPC's HOST:PORT or unix:PATH, not {address}")
        self.address = address
        self.timeout = timeout
        self._metadata = []
        if token is not None:
            token = token.lstrip("\ufeff").strip()  # As read from a file.
            if not (token and token.isascii() and token.isprintable()):
                raise ValueError("token: must be printable ASCII, and not empty")
            self._metadata.append(("authorization", f"Bearer {token}"))
        options: list[tuple[str, int | str]] = [
            ("grpc.max_receive_message_length", -1),  # The server bounds its replies.
            ("grpc.enable_http_proxy", 0),
            ("grpc.initial_reconnect_backoff_ms", 100),
            ("grpc.max_reconnect_backoff_ms", 500),
            ("grpc.use_local_subchannel_pool", 1),  # A new client inherits no backoff.
        ]
        if tls is None:
            self._channel = grpc.insecure_channel(address, options)
            return
        if (tls.client_cert is None) != (tls.client_key is None):
            raise ValueError("tls: client_cert and client_key go together")
        if tls.server_name is not None:
            options.append(("grpc.ssl_target_name_override", tls.server_name))
        files = (tls.ca, tls.client_key, tls.client_cert)
        ca, key, cert = (None if file is None else Path(file).read_bytes() for file in files)
        credentials = grpc.ssl_channel_credentials(_system_roots() if ca is None else ca, key, cert)
        self._channel = grpc.secure_channel(address, credentials, options)

    def call(self, method: str, request: bytes, world: str | None = None) -> bytes:
        return self._finish(self._channel.unary_unary(f"/wary.v1.{method}"), request, world)

    def upload(self, chunks: Iterable[bytes], world: str | None) -> bytes:
        method = self._channel.stream_unary("/wary.v1.Worlds/UploadLevel")
        return self._finish(method, iter(chunks), world)

    def wait_until_ready(self) -> None:
        method = self._channel.unary_unary("/wary.v1.Worlds/GetServerInfo")
        self._finish(method, b"", None, wait_for_ready=True)

    def stream_ticks(self, world: str) -> Stream:
        method = self._channel.stream_stream("/wary.v1.Worlds/StreamTicks")
        return Stream(self, lambda requests: method(requests, metadata=self._headers(world)))

    def close(self) -> None:
        self._channel.close()

    def explain(self, error: Any) -> WaryError:
        code, details = error.code().name, error.details()
        if code in ("UNAVAILABLE", "DEADLINE_EXCEEDED"):
            details = f"no answer from {self.address}: {details}"
        return WaryError(code, details)

    def _finish(self, method: Any, request: Any, world: str | None, **options: bool) -> bytes:
        try:
            return bytes(method(request, self.timeout, self._headers(world), **options))
        except grpc.RpcError as error:
            raise self.explain(error) from None

    def _headers(self, world: str | None) -> list[tuple[str, str]]:
        if world is None:
            return self._metadata
        return [*self._metadata, ("wary-world", quote(world, safe=""))]  # A pool routes by it.


class Stream:
    """A reply for each request. gRPC cannot time one read out, so a thread of its own reads."""

    def __init__(self, transport: Transport, start: Any) -> None:
        self._transport = transport
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._replies: queue.SimpleQueue[bytes | WaryError] = queue.SimpleQueue()
        self._call = start(iter(self._requests.get, None))
        self._reader = threading.Thread(target=self._read, name="wary-ticks", daemon=True)
        atexit.register(self._end)
        self._reader.start()

    def send(self, request: bytes) -> None:
        self._requests.put(request)

    def receive(self) -> bytes:
        address, timeout = self._transport.address, self._transport.timeout
        try:
            reply = self._replies.get(timeout=timeout)
        except queue.Empty:
            raise WaryError("DEADLINE_EXCEEDED", f"no answer from {address} in {timeout} s")
        if isinstance(reply, WaryError):
            raise reply
        return reply

    def close(self) -> None:
        self._call.cancel()
        self._requests.put(None)

    def _end(self) -> None:
        """Python freezes daemon threads as it exits, and hangs if one holds the call's lock."""
        self.close()
        self._reader.join(timeout=1)

    def _read(self) -> None:
        try:
            for reply in self._call:
                self._replies.put(reply)
            self._replies.put(WaryError("UNAVAILABLE", f"{self._transport.address} hung up"))
        except grpc.RpcError as error:
            self._replies.put(self._transport.explain(error))
        self._requests.put(None)  # Ends gRPC's thread that waits for requests.
        atexit.unregister(self._end)

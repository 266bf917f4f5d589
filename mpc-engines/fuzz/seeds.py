"""Writes well-formed inputs for a fuzz target to start from: `seeds.py TARGET FOLDER`."""

import json
import struct
import sys
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

# How many the engine's registry has, without those for signing alone.
PROTOCOLS = 18


def compact(message: dict[str, Any]) -> bytes:
    return json.dumps(message, separators=(",", ":")).encode()


def circuits() -> Iterator[bytes]:
    yield b"3 5\n1 1 2\n\n2 1 0 1 2 AND\n2 1 0 1 3 XOR\n1 1 2 4 INV\n"
    yield b"# Note\n4 9\n1 4\n2 2 3\n\n4 2 0 1 2 3 4 5 MAND\n1 1 1 6 EQ\n1 1 0 7 not\n1 1 1 8 EQW\n"
    gates = b"2 1 0 1 2 0001\n2 1 0 1 3 1001\n1 1 2 4 10\n"
    yield b"3\n2\n1 1\n0\n2 1\n1\n2\n3\n4\n" + gates
    yield b"3 3\n1 1 0\n2 0\n3 1 1\n1 1 4\n2 0\n3 1 3\n" + gates


def zones() -> Iterator[bytes]:
    root = Path(__file__).parents[2]
    for name in ("tests/signing/features.zone", "examples/zones/example.org.zone"):
        yield (root / name).read_bytes()


def packets() -> Iterator[bytes]:
    def framed(*datagrams: bytes) -> bytes:
        return b"".join(bytes([len(each)]) + each for each in datagrams)

    def status(sent: int, receipted: int) -> bytes:
        pace, lanes, receipt = (10**8, 1500), (1, 2, 8), (receipted, 16, 0, 0)
        fields = (0, 1, 1, b"mpcbed/1", 1, 0, 5, 1, 2**63, *pace, sent, *lanes, *receipt)
        return struct.pack(">HHI8sBBIQQQHQHHI4Q", *fields)

    def data(number: int) -> bytes:
        return struct.pack(">HHIQ", 1, 1, 1, number) + b"payload"

    def probe(kind: bytes, number: int, first: int, second: float = 0, third: float = 0) -> bytes:
        layout = ">3scHHQdd" if kind == b"R" else ">3scHHQQd"
        return struct.pack(layout, b"mpb", kind, 1, number, first, second, third) + b"\x20"

    yield b"u" + framed(status(0, 0), data(1), data(0), status(2, 1456), data(3), b"")
    now = 1_800_000_000 * 10**9
    yield b"p" + framed(probe(b"?", 0, now), probe(b"!", 0, now), probe(b"S", 0, 0))
    yield b"p" + framed(*(probe(b"P", 0, each) for each in range(20)), probe(b"Q", 0, 0))
    yield b"p" + framed(*(probe(b"A", each, 100, 1, 1e6) for each in range(6)))
    yield b"p" + framed(probe(b"R", 0, 9, 1, 100), probe(b"R", 2, 9, 0, 1), probe(b"C", 0, 0))
    for protocol in (6, 17):
        offload = struct.pack("=BBHHHH", 1, 1, 54, 16, 34, 16) + bytes(14)
        yield b"f" + offload + struct.pack(">BxH5xB", 0x45, 100, protocol) + bytes(90)
        address = bytes([10, 77, 0, 2])
        frame = offload + struct.pack(">BxH5xB6x4s", 0x45, 100, protocol, address) + bytes(80)
        link = {"rtt_ms": 80, "bandwidth_mbit": 1, "loss_percent": 1, "jitter_ms": 1, "queue_ms": 2}
        directions = [{"source": each, "target": 1 - each, **link} for each in (0, 1)]
        request = {"type": "configure", "parties": 2, "directions": directions}
        yield b"e" + compact(request) + b"\n" + framed(frame, frame)
    yield b"b" + struct.pack(">3q", 0, now - 1000, now)


def streams() -> Iterator[bytes]:
    yield b"tmpcbed/1\0\0\0\x01\0\0\0\0"
    yield b"s" + bytes(300)
    yield b"m" + bytes(14) + struct.pack("<Q", 5) + b"hello"
    for choice in range(8 * PROTOCOLS):
        yield b"w" + bytes([choice, 255]) + bytes(64)
    # With the padding, this point makes the 256 that malicious base OTs need.
    point = bytes.fromhex("e2f2ae0a6abc4e71a884a961c500515f58e30b6aa582dd8db6a65945e08d2d76")
    for protocol in range(1, PROTOCOLS):
        for party in (0, 1):
            yield b"cold" + bytes([8 * protocol + party, 255]) + point


def contract() -> Iterator[bytes]:
    seed, bits = "0123456789abcdef", [[["1"]], [["2"]]]
    cases: list[tuple[str, dict[str, Any], list[Any]]] = [
        ("add", {"bits": 4, "inputs": ["1", "0x2"], "expected": "3"}, bits),
        ("compare", {"bits": 3, "batch": 1}, bits),
        ("multiply", {"bits": 2}, bits),
        ("mincut", {"nodes": 3, "bits": 2}, bits),
        ("random", {"and_gates": 5, "xor_gates": 3, "width": 4}, bits),
        ("chain", {"depth": 2}, bits),
        ("transfer", {"bytes": 8}, [seed, None]),
        ("ping-pong", {"round_trips": 2, "bytes": 3}, [seed, seed]),
        ("ot", {"count": 1, "flavour": "random"}, [[seed] * 3, [seed]]),
    ]
    transports: list[tuple[str, dict[str, Any]]] = [
        ("tcp", {"tls": True, "buffer_bytes": 65536, "initial_window": 10}),
        ("udp", {"rate_mbit": 1.5, "packet_bytes": 1500}),
        ("quic", {"congestion": "cubic"}),
        *((name, {}) for name in ("udt", "paced", "auto")),
    ]
    path = {"from": 0, "to": 1, "rtt_ns": 1000, "loss_percent": 0.5, "bandwidth_mbit": 100}
    job = {"type": "job", "contract": 1, "party": 0, "bind": "127.0.0.1", "connection": "warm"}
    job |= {"barriers": True, "secrets": ["07" * 32], "paths": [path]}
    beacon = {"address": "::1", "tcp_port": 1, "udp_port": 2, "token": 3}
    limits = {"memory_mib": 1, "processes": 2, "disk_mib": 3, "output_mib": 4}
    messages: list[dict[str, Any]] = [
        {"type": "connect", "addresses": ["127.0.0.1:1"]},
        {"type": "input", "input": seed},
        {"type": "start", "at_ns": 1},
        {"type": "resume", "at_ns": 1, "elapsed_ns": 1},
        {"type": "hello", "advertised": "127.0.0.1", "sysctls": ["a"]},
        {"type": "reach", "from": "::1", "peers": [beacon]},
        {"bwrap": "a", "archives": ["b"], "files": {"c": "d"}, "network": True},
        {"role": "engine", "limits": limits},
        {"command": "a", "environment": {"b": "c"}, "input": "d"},
        {"at_ns": 1, "await_listening": True},
    ]
    for (name, parameters, inputs), (transport, options) in zip(cases, cycle(transports)):
        yao = {"name": "yao-half-gates", "parameters": {"tables": "stored"}}
        query = {
            "protocol": yao if inputs is bits else {"name": "plain"},
            "workload": {"name": name, "parameters": parameters},
            "transport": {"name": transport, "parameters": options},
            "parties": 2,
        }
        messages += [query | job, query | {"seed": 1, "inputs": inputs, "outputs": inputs}]
    return map(compact, messages)


if __name__ == "__main__":
    target, folder = sys.argv[1], Path(sys.argv[2])
    makers = {each.__name__: each for each in (circuits, zones, packets, streams, contract)}
    folder.mkdir(parents=True, exist_ok=True)
    for number, content in enumerate(makers[target]()):
        (folder / f"seed-{number}").write_bytes(content)

"""Plays a signing workload with the built engine, on loopback, and has it judged."""

import json
import secrets
import subprocess
import time
from contextlib import ExitStack
from dataclasses import dataclass, field

from mpcbed import binaries


@dataclass(frozen=True)
class Signer:
    protocol: str
    parties: int
    parameters: dict = field(default_factory=dict)

    def __str__(self):
        return "-".join(map(str, [self.protocol, self.parties, *self.parameters.values()]))


PLAIN = Signer("plain", 2)
THRESHOLD_SIGNERS = [
    Signer("rep3", 3),
    Signer("mal-rep3", 3, {"open_r": "early"}),
    Signer("shamir", 9, {"open_r": "early"}),
    Signer("mal-shamir", 5),
    Signer("semi-ot", 3),
    Signer("mascot", 2),
    Signer("mascot-minus", 2),
]
# Every test that takes the fixture `signer` runs once for each.
SIGNERS = [PLAIN, *THRESHOLD_SIGNERS]


def ask(verb, request):
    answer = subprocess.run(
        [binaries.ENGINE, verb], input=json.dumps(request), stdout=subprocess.PIPE, text=True
    )
    return json.loads(answer.stdout)


def play(signer, workload, inputs):
    """Each party's last message, which is a `result` or an `error`."""
    with ExitStack() as stack:
        engines = [stack.enter_context(_start()) for _ in inputs]
        for engine in engines:
            stack.callback(engine.kill)
        job = {
            "type": "job",
            "contract": 1,
            "parties": signer.parties,
            "bind": "127.0.0.1",
            "protocol": {"name": signer.protocol, "parameters": signer.parameters},
            "workload": workload,
            "transport": {"name": "tcp"},
            "connection": "cold",
            "barriers": False,
            "secrets": [secrets.token_hex(32)] * signer.parties,
        }
        listening = _exchange(engines, [job | {"party": it} for it in range(signer.parties)])
        assert all(it["type"] == "listening" for it in listening), listening
        addresses = [f"127.0.0.1:{it['port']}" for it in listening]
        connect = {"type": "connect", "addresses": addresses}
        connected = _exchange(engines, [connect] * signer.parties)
        assert all(it["type"] == "connected" for it in connected), connected
        ready = _exchange(engines, [{"type": "input", "input": it} for it in inputs])
        assert all(it["type"] == "ready" for it in ready), ready
        return _exchange(engines, [{"type": "start", "at_ns": time.time_ns()}] * signer.parties)


def judge(signer, name, **parameters):
    """The verdict on one run."""
    trial = {"workload": {"name": name, "parameters": parameters}, "parties": signer.parties}
    plan = ask("plan", trial | {"seed": 1})
    assert "inputs" in plan, plan
    results = play(signer, trial["workload"], plan["inputs"])
    assert all(it["type"] == "result" for it in results), [it.get("message") for it in results]
    return ask("verify", trial | plan | {"outputs": [it["output"] for it in results]})


def sign(signer, name, **parameters):
    """The artifacts of one run, which must be correct, by their names."""
    verdict = judge(signer, name, **parameters)
    assert verdict["correct"], verdict
    assert verdict["verified"]
    return {artifact["name"]: artifact["text"] for artifact in verdict["artifacts"]}


def _start():
    pipe = subprocess.PIPE
    return subprocess.Popen([binaries.ENGINE, "party"], stdin=pipe, stdout=pipe, text=True)


def _exchange(engines, messages):
    for engine, message in zip(engines, messages, strict=True):
        print(json.dumps(message), file=engine.stdin, flush=True)
    return [json.loads(engine.stdout.readline()) for engine in engines]

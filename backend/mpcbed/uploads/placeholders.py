"""What each placeholder of a command stands for."""

import json
from collections.abc import Callable, Sequence
from decimal import Decimal

from pydantic import JsonValue

from mpcbed.network import socket_address
from mpcbed.trial import Trial, UserFile

Values = dict[str, JsonValue]


def of_trial(trial: Trial, locate: Callable[[UserFile], str]) -> Values:
    chosen = trial.combination(locate)
    return {
        **chosen.protocol.parameters,
        **{f"workload.{key}": value for key, value in chosen.workload.parameters.items()},
        "parties": trial.parties,
        "workload": chosen.workload.name,
        "transport": chosen.transport.name,
        "transport_json": json.dumps({"name": chosen.transport.name} | chosen.transport.parameters),
    }


def of_party(party: int, bind: str, hosts: Sequence[str], port: int, ports_each: int) -> Values:
    return {
        "party": party,
        "host": hosts[party],
        "bind": bind,
        "peer": hosts[0 if party else min(1, len(hosts) - 1)],
        "hosts": [*hosts],
        "port": port,
        "addresses": [socket_address(host, port + i * ports_each) for i, host in enumerate(hosts)],
    }


def of_input(own: JsonValue, *, decimal: bool) -> Values:
    """The first two exist only for a circuit, whose input is a list of hex values per instance."""
    instances = own if isinstance(own, list) else []
    words = [str(word) for each in instances if isinstance(each, list) for word in each]
    return {
        "input": [*words],
        # Through Decimal, because an int refuses to be written with thousands of digits.
        "input_decimal": [str(Decimal(int(word or "0", 16))) for word in words] if decimal else [],
        "input_json": json.dumps(own),
    }

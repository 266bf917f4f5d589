"""Small inputs that many tests use."""

# Bristol Fashion: the sum of two 2-bit numbers, modulo 4.
ADDER = """\
4 8
2 2 2
1 2

2 1 0 2 4 AND
2 1 1 3 5 XOR
2 1 0 2 6 XOR
2 1 4 5 7 XOR
"""

ZONE = """\
$ORIGIN example.org.
$TTL 3600
@    SOA ns hostmaster 1 7200 900 1209600 300
@    NS  ns
ns   A   192.0.2.1
www  A   192.0.2.2
"""
# In its line 6.
BAD_ZONE = ZONE.replace("192.0.2.2", "192.0.2.256")

# About 20 s a run, nearly all of it waiting.
SLOW = {
    "workloads": [{"name": "ping-pong", "round_trips": 400}],
    "networks": [{"rtt_ms": 50}],
}


def spec(**keys):
    small = {"protocols": ["plain"], "workloads": ["add"], "networks": ["loopback"]}
    return small | {"repetitions": 1} | keys

# Figures 5 to 7 of the Transputation paper: RTTs from 1 to 300 ms. Its link had 10 Gbit/s, which
# takes a fast machine to emulate.
# Each repetition takes several minutes.
name: "Transputation: latency"
protocols: [yao-fixed-key, yao-half-gates, yao-glnp15]
workloads:
  - {name: random, and_gates: 6800, xor_gates: 25124, width: 256, label: AES}
  - {name: random, and_gates: 90825, xor_gates: 42029, label: SHA256}
  - {name: random, and_gates: 999960, xor_gates: 2524920, label: MinCut}
transports: [tcp, udp, udt, paced]
networks: [{rtt_ms: [1, 50, 100, 200, 300], bandwidth_mbit: 1000}]
connections: [warm]
repetitions: 6

# Figures 8 to 10 of the Transputation paper: losses from 0.01 to 0.05%. Its link had 10 Gbit/s,
# which takes a fast machine to emulate.
# Each repetition takes several minutes.
name: "Transputation: loss"
protocols: [yao-glnp15]
workloads:
  - {name: random, and_gates: 6800, xor_gates: 25124, width: 256, label: AES}
  - {name: random, and_gates: 90825, xor_gates: 42029, label: SHA256}
  - {name: random, and_gates: 999960, xor_gates: 2524920, label: MinCut}
transports: [tcp, udt, paced]
networks: [{rtt_ms: [10, 100], bandwidth_mbit: 1000, loss_percent: [0.01, 0.03, 0.05]}]
connections: [warm]
repetitions: 6

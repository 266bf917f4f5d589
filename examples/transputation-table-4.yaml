# Table 4 of the Transputation paper, with its gate counts, cold and warm, and with paced added.
# Each repetition takes several minutes.
name: "Transputation: Table 4"
protocols: [yao-fixed-key, yao-half-gates, yao-glnp15]
workloads:
  - {name: random, and_gates: 6800, xor_gates: 25124, width: 256, label: AES}
  - {name: random, and_gates: 90825, xor_gates: 42029, label: SHA256}
  - {name: random, and_gates: 999960, xor_gates: 2524920, label: MinCut}
transports: [tcp, udt, paced]
networks: [lan-10g, eu-us, eu-aus]
connections: [cold, warm]
repetitions: 6

# Seven ways to share an ECDSA key, on the three networks of Dalskov and others, and a single signer.
# Each protocol has its fewest parties. Each repetition takes over two minutes.
name: Threshold ECDSA
protocols: [plain, rep3, mal-rep3, shamir, mal-shamir, semi-ot, mascot, mascot-minus]
workloads:
  - {name: ecdsa-sign, count: [1, 1000]}
transports: [tcp, paced]
networks: [loopback, continent, world]
barriers: true
repetitions: 3

# Three DNS operators sign a zone with keys that none of them holds. Each run leaves signed.zone and ds.txt.
name: DNSSEC with three operators
protocols: [mal-rep3, mal-shamir, mascot]
workloads:
  - {name: dnssec-sign, records: 100}
networks: [continent]
parties: [3]
repetitions: 3

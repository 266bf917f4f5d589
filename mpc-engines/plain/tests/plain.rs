//! `plain` sends the least that each workload allows, and its estimate says how much that is.

use mpcbed_plain::Plain;
use mpcbed_protocol::Entry;
use mpcbed_protocol::testing::run_protocol;
use serde_json::json;

#[test]
fn each_party_sends_exactly_its_share_in_every_run() {
    let plain = Entry::of::<Plain>();
    let cases = [
        ("transfer", json!({"bytes": 100_000}), &[100_000, 1][..]),
        ("transfer", json!({"bytes": 0}), &[0, 1]),
        (
            "ping-pong",
            json!({"round_trips": 7, "bytes": 3}),
            &[21, 21],
        ),
        ("add", json!({"bits": 5, "batch": 5}), &[4, 0]),
        ("add", json!({"bits": 64}), &[8, 8, 0, 0]),
        ("ecdsa-keygen", json!({"count": 3}), &[0, 0]),
        ("ecdsa-sign", json!({"count": 3}), &[0, 0, 0]),
    ];
    for (name, parameters, sent) in cases {
        let parties = sent.len();
        let workload = mpcbed_workload::find(name)
            .unwrap()
            .build(&parameters, parties)
            .unwrap();
        let estimate = plain
            .check(&json!({}), &*workload, parties)
            .unwrap()
            .unwrap();
        assert_eq!(estimate.payload_bytes, sent.iter().sum::<u64>(), "{name}");
        let runs = run_protocol(&plain, &json!({}), workload, parties, 3).unwrap();
        assert_eq!(runs.len(), 3);
        for run in runs {
            assert!(run.verdict.correct, "{name}: {}", run.verdict.detail);
            assert_eq!(
                Vec::from_iter(run.records.iter().map(|record| record.sent_bytes())),
                sent
            );
            assert_eq!(
                run.outputs.iter().position(Option::is_some),
                Some(parties - 1)
            );
        }
    }
}

use mpcbed_protocol::PhaseKind;
use mpcbed_protocol::testing::{Run, repeats_on_the_wire, run_protocol};
use serde_json::json;

use super::{KINDS, Trial};
use crate::products::CHUNK;
use crate::variants::Kind;

/// A cold run and a warm one, which must be right and cost what the preview says.
fn runs(trial: &Trial) -> Vec<Run> {
    let (entry, workload) = (trial.entry(), trial.workload.clone());
    let runs = run_protocol(&entry, &trial.parameters, workload, trial.parties, 2).unwrap();
    let (job, estimate) = (trial.job(), trial.cost().estimate());
    assert_eq!(runs[0].bytes(), estimate.payload_bytes, "{job:?}");
    for (run, rounds) in runs
        .iter()
        .zip([estimate.cold_rounds, estimate.warm_rounds])
    {
        assert!(run.verdict.correct, "{job:?}: {}", run.verdict.detail);
        assert!(run.outputs.iter().all(Option::is_some));
        assert_eq!(run.rounds(), rounds, "{job:?}");
    }
    runs
}

fn fewest(kind: Kind) -> usize {
    *kind.parties().start()
}

#[test]
fn every_backend_signs_with_every_number_of_parties() {
    for kind in KINDS {
        for parties in kind.parties() {
            runs(&Trial::signing(kind, parties, 2));
        }
    }
}

#[test]
fn every_backend_signs_in_every_mode() {
    for kind in KINDS {
        for (open_r, final_check) in [
            ("late", "signature"),
            ("early", "signature"),
            ("early", "protocol"),
        ] {
            if kind != Kind::MascotMinus || open_r == "late" {
                let parameters = json!({"open_r": open_r, "final_check": final_check});
                runs(&Trial::signing(kind, fewest(kind), 1).with(parameters));
            }
        }
    }
}

#[test]
fn keys_are_new_in_every_run() {
    for kind in KINDS {
        let trial = Trial::new(kind, fewest(kind), "ecdsa-keygen", json!({"count": 3}));
        let runs = runs(&trial);
        assert_ne!(runs[0].outputs[0], runs[1].outputs[0]);
    }
}

#[test]
fn rounds_do_not_grow_with_the_batch() {
    for kind in KINDS {
        let rounds = |count| runs(&Trial::signing(kind, 3, count))[0].rounds();
        assert_eq!(rounds(1), rounds(CHUNK + 1), "{kind:?}");
    }
}

#[test]
fn the_phases_are_apart() {
    let runs = runs(&Trial::signing(Kind::Rep3, 3, 1));
    let phases = runs[0].records[0].phases.iter();
    assert_eq!(
        Vec::from_iter(phases.map(|phase| (&*phase.name, phase.kind))),
        [
            ("setup", PhaseKind::Setup),
            ("keygen-secret", PhaseKind::Setup),
            ("keygen-public", PhaseKind::Setup),
            ("key-independent", PhaseKind::Offline),
            ("key-dependent", PhaseKind::Offline),
            ("sign", PhaseKind::Online),
        ]
    );
}

#[test]
fn nothing_repeats_when_the_same_messages_are_signed_again() {
    for kind in KINDS {
        let trial = Trial::signing(kind, fewest(kind), 2);
        let (entry, workload) = (trial.entry(), trial.workload.clone());
        let repeats = repeats_on_the_wire(&entry, &json!({}), workload, trial.parties);
        assert_eq!(repeats.unwrap(), 0, "{kind:?}");
    }
}

#[test]
fn what_cannot_run_is_refused_with_the_reason() {
    let refusal = |kind, count, parameters| {
        let trial = Trial::signing(kind, 3, count);
        let checked = trial.entry().check(&parameters, &*trial.workload, 3);
        checked.unwrap_err().to_string()
    };
    for (kind, count, parameters, reason) in [
        (
            Kind::MascotMinus,
            1,
            json!({"open_r": "early"}),
            "sign a message of its choice",
        ),
        (Kind::Mascot, 10_000, json!({}), "1639 MB"),
        (
            Kind::Rep3,
            1,
            json!({"cheat": "coin"}),
            "rep3 sends no coin message for this workload; it sends greeting, seed, public-key,",
        ),
        (
            Kind::Rep3,
            1,
            json!({"cheat": "seed", "victim": 3}),
            "no party 3",
        ),
        (
            Kind::Rep3,
            1,
            json!({"cheat": "seed", "victim": 0}),
            "must not be the cheater",
        ),
    ] {
        let refusal = refusal(kind, count, parameters);
        assert!(refusal.contains(reason), "{refusal}");
    }
}

use std::collections::BTreeSet;

use mpcbed_protocol::testing::run_parties_with_a_flipped_bit;
use serde_json::json;

use super::{KINDS, Trial};
use crate::Message;
use crate::cheat::Deviation;
use crate::curve::{Element, Point, Scalar, encoded};
use crate::peers::decoded;
use crate::variants::Kind;

/// The last element of any list of up to 16.
const LAST: usize = 720_719;
/// The one abort that comes only after the shares of s have left.
const UNVERIFIED: &str = "a signature does not verify";

/// The cheater alters each message of the run in turn, for all and then for one victim.
fn alter_every_message(trial: &Trial, victims: &[Option<usize>]) -> BTreeSet<String> {
    let (job, messages) = (trial.job(), trial.cost().messages);
    let mut causes = BTreeSet::new();
    for (index, &(message, _)) in messages.iter().enumerate() {
        let earlier = messages[..index].iter().filter(|it| it.0 == message);
        let patience = vec![earlier.count(); trial.parties];
        for (&victim, place) in victims.iter().flat_map(|it| [(it, 0), (it, LAST)]) {
            let deviation = Deviation {
                message,
                victim,
                place,
                patience: patience.clone(),
            };
            let aborts = trial.aborts(&trial.run(Some(&deviation)));
            // These change only the cheater's own randomness, or matter only if a secret bit is set.
            let may_pass = matches!(
                message,
                Message::None
                    | Message::Seed
                    | Message::DealtShare
                    | Message::OtCorrection
                    | Message::MacCorrection
            );
            let is_heard = victim.is_none() || job.kind != Kind::MalRep3;
            let is_heard = is_heard && (job.checks(message) || job.kind != Kind::MalShamir);
            assert!(
                may_pass || !is_heard || !aborts.is_empty(),
                "{job:?} missed {deviation:?}"
            );
            assert!(
                !job.checks(message) || !aborts.iter().any(|cause| cause == UNVERIFIED),
                "{job:?} signed after {deviation:?}"
            );
            let without_party = |cause: &String| cause.replace(char::is_numeric, "N");
            causes.extend(aborts.iter().map(without_party));
        }
    }
    causes
}

fn assert_among(causes: &BTreeSet<String>, expected: &[&str]) {
    for cause in expected {
        assert!(causes.contains(*cause), "{cause:?} is not in {causes:#?}");
    }
}

const COMMON_CAUSES: &[&str] = &[
    "party N is about to sign another list of messages",
    "party N did not open its commitment to a coin",
    "party N heard other broadcasts than this party",
    "party N disagrees on the messages, the keys or the tuples",
];

const MAJORITY_CAUSES: &[&str] = &[
    "a triple failed its sacrifice",
    "the shares in a public-key message are inconsistent",
    "the shares in a sacrifice message are inconsistent",
    "the shares in a nonce-product message are inconsistent",
    "the shares in a beaver message are inconsistent",
    "the shares in a nonce-point message are inconsistent",
    "the shares in a signature message are inconsistent; party N lied",
];

const MAC_CAUSES: &[&str] = &[
    "a MAC check failed",
    "party N did not open its commitment in a MAC check",
];

#[test]
fn mal_rep3_withstands_every_altered_message() {
    for open_r in ["late", "early"] {
        let trial = Trial::signing(Kind::MalRep3, 3, 2).with(json!({"open_r": open_r}));
        let causes = alter_every_message(&trial, &[None, Some(1), Some(2)]);
        assert_among(&causes, &[COMMON_CAUSES, MAJORITY_CAUSES].concat());
    }
}

#[test]
fn mal_shamir_withstands_every_altered_message() {
    for (parties, open_r) in [(3, "late"), (4, "early"), (5, "late")] {
        let parameters = json!({"open_r": open_r, "cheater": 1});
        let trial = Trial::signing(Kind::MalShamir, parties, 2).with(parameters);
        let causes = alter_every_message(&trial, &[None, Some(parties - 1)]);
        assert_among(&causes, &[COMMON_CAUSES, MAJORITY_CAUSES].concat());
    }
}

#[test]
fn mascot_withstands_every_altered_message() {
    let trial = Trial::signing(Kind::Mascot, 2, 2).with(json!({"open_r": "early"}));
    let causes = alter_every_message(&trial, &[None]);
    assert_among(&causes, &[COMMON_CAUSES, MAC_CAUSES].concat());
}

#[test]
fn mascot_withstands_a_cheater_that_lies_to_one_of_two() {
    let trial = Trial::signing(Kind::Mascot, 3, 1).with(json!({"cheater": 2}));
    let causes = alter_every_message(&trial, &[Some(1)]);
    assert_among(&causes, &[COMMON_CAUSES, MAC_CAUSES].concat());
}

#[test]
fn mascot_minus_leaves_two_openings_to_the_verification() {
    let causes = alter_every_message(&Trial::signing(Kind::MascotMinus, 2, 1), &[None]);
    assert_among(
        &causes,
        &[COMMON_CAUSES, MAC_CAUSES, &[UNVERIFIED]].concat(),
    );
}

#[test]
fn an_unchecked_s_is_caught_by_the_verification() {
    for kind in KINDS {
        let parameters = json!({"final_check": "signature", "cheat": "signature"});
        let trial = Trial::signing(kind, 3, 1).with(parameters);
        let aborts = trial.aborts(&trial.run(None));
        assert!(!aborts.is_empty() && aborts.iter().all(|it| it == UNVERIFIED));
    }
}

/// This reaches the messages inside the OTs too.
#[test]
fn a_flipped_bit_anywhere_gives_an_abort_or_a_valid_signature() {
    for (kind, parties) in [(Kind::MalRep3, 3), (Kind::MalShamir, 3), (Kind::Mascot, 2)] {
        let trial = Trial::signing(kind, parties, 1);
        let sizes = Vec::from_iter(trial.cost().messages.iter().map(|it| it.1));
        let pairs = parties * (parties - 1);
        // Each of the base OTs' three messages, and one place in every other.
        let mut offsets = vec![100, 8200, 8300, 10_000];
        offsets.retain(|_| kind == Kind::Mascot);
        let mut start = 0;
        for size in sizes {
            offsets.push(start + size / pairs / 2);
            start += size / pairs;
        }
        let caught = offsets.iter().filter(|&&offset| {
            let outcomes =
                run_parties_with_a_flipped_bit(parties, offset, |it| trial.play(it, None));
            !trial.aborts(&outcomes).is_empty()
        });
        assert!(caught.count() > offsets.len() / 2, "{kind:?}");
    }
}

#[test]
fn an_honest_majority_names_who_sent_a_wrong_share_of_s() {
    for (kind, parties, cheat) in [
        (Kind::MalRep3, 3, Message::Signature),
        (Kind::MalRep3, 3, Message::Voucher),
        (Kind::MalShamir, 3, Message::Signature),
        (Kind::MalShamir, 6, Message::Signature),
    ] {
        for cheater in 0..parties {
            let trial = Trial::signing(kind, parties, 2).with(json!({"cheater": cheater}));
            let messages = trial.cost().messages;
            let all = messages.iter().filter(|it| it.0 == cheat).count();
            let aborts = trial.aborts(&trial.run(Some(&Deviation {
                message: cheat,
                victim: None,
                place: LAST,
                patience: vec![all - 1; parties],
            })));
            let blame = format!("message are inconsistent; party {cheater} lied");
            assert!(!aborts.is_empty(), "{kind:?}");
            assert!(aborts.iter().all(|it| it.ends_with(&blame)), "{aborts:?}");
        }
    }
}

#[test]
fn all_abort_if_one_party_has_other_messages() {
    for kind in KINDS {
        for open_r in ["late", "early"] {
            if kind == Kind::MascotMinus && open_r == "early" {
                continue;
            }
            let mut trial = Trial::signing(kind, 3, 1).with(json!({"open_r": open_r}));
            trial.inputs[1] = trial.workload.plan(2).swap_remove(1);
            let disagreement = "disagrees on the messages, the keys or the tuples";
            let aborts = trial.aborts(&trial.run(None));
            assert_eq!(aborts.len(), 3, "{kind:?}: {aborts:?}");
            assert!(aborts.iter().all(|it| it.ends_with(disagreement)));
        }
    }
}

#[test]
fn malformed_scalars_and_points_are_an_abort() {
    let cause = |error: anyhow::Error| {
        assert!(mpcbed_protocol::Abort::caused(&error));
        error.to_string()
    };
    let mut order = encoded(&[-Scalar::ONE]);
    assert!(Scalar::decode(&order).is_some());
    order[31] += 1;
    let refusal = cause(decoded::<Scalar>(1, &order).unwrap_err());
    assert_eq!(refusal, "party 1 sent a scalar that is out of range");

    let mut off_the_curve = encoded(&[Point::GENERATOR]);
    off_the_curve[63] ^= 1;
    for bytes in [off_the_curve, encoded(&[Point::IDENTITY])] {
        let refusal = cause(decoded::<Point>(2, &bytes).unwrap_err());
        assert_eq!(refusal, "party 2 sent a point that is not on the curve");
    }
}

//! Only these tests ever put a key or a nonce together.

use mpcbed_malicious::Generator;
use mpcbed_protocol::testing::run_parties;
use mpcbed_protocol::{Abort, Operation, PhaseKind, Record};
use p256::elliptic_curve::Group;
use rand::SeedableRng;
use serde_json::json;
use static_assertions::assert_not_impl_any;

use super::*;
use crate::backends::SemiOt;
use crate::tests::{KINDS, Trial, with_variant};
use crate::variants::{Kind, Variant};

assert_not_impl_any!(Triple<Scalar>: Clone);
assert_not_impl_any!(Nonces<SemiOt>: Clone);
assert_not_impl_any!(Tuples<SemiOt>: Clone);

/// Plays `steps` as each party, once the backend is ready.
fn on_backend<V: Variant, T: Send>(
    trial: &Trial,
    steps: impl Fn(&mut V::Backend, &mut Peers<'_, '_>) -> Result<T> + Sync,
) -> Vec<Result<(T, Record)>> {
    run_parties(trial.parties, |session| {
        session.phase("test", PhaseKind::Online)?;
        let generator = &mut Generator::from_os_rng();
        let peers = &mut Peers::greet(session, generator, trial.job(), &[], None)?;
        let kept = V::Backend::connect(peers)?;
        steps(&mut V::Backend::begin(kept, peers)?, peers)
    })
}

fn scalar(digits: &str) -> Scalar {
    Scalar::decode(&hex::decode(digits).unwrap()).unwrap()
}

/// RFC 6979, A.2.5, with SHA-256 and the message "sample".
#[test]
fn a_known_key_and_nonce_give_the_published_signature() {
    const KEY: &str = "C9AFA9D845BA75166B5C215767B1D6934E50C3DB36E89B127B8A622B120F6721";
    const NONCE: &str = "A6E3C57DD01ABE90086538398355DD4C3B17AA873382B0F24D6129493D8AAD60";
    const R: &str = "EFD48B2AACB6A8FD1140DD9CD45E81D69D2C877B56AAF991C34D0EA84EAF3716";
    const S: &str = "F7CB1C942D657C41D436C7A1B6E29F65F3E900DBB9AFF4064DC4AB2F843ACDA8";

    fn sign<V: Variant>() {
        let signed = on_backend::<V, _>(&Trial::signing(V::KIND, 3, 1), |backend, peers| {
            let [key, nonce] = [KEY, NONCE].map(scalar);
            let a = nonce.invert().unwrap();
            let values = [key, a, nonce * Scalar::from(7u64), Scalar::from(7u64)];
            // Random shares, each moved to a known value.
            let random = backend.random(peers, values.len())?;
            let opened = backend.open(peers, Message::Beaver, &random)?;
            let share = |it: usize| random[it] + backend.constant(values[it] - opened[it]);
            let [key, a, b, c] = [0, 1, 2, 3].map(share);

            let keys = Keys::publish(backend, peers, vec![key])?;
            let spare = backend.triples(peers, 1)?;
            let nonces = Nonces::of_triples(backend, peers, vec![Triple { a, b, c }], spare)?;
            let tuples = nonces.bind(backend, peers, &keys, &[0])?;
            tuples.sign(backend, peers, &[b"sample".to_vec()])
        });
        for party in signed {
            assert_eq!(hex::encode_upper(party.unwrap().0[0]), [R, S].concat());
        }
    }
    for kind in KINDS {
        with_variant!(kind, sign());
    }
}

#[test]
fn the_key_and_the_nonces_behind_the_shares_give_the_same_signatures() {
    fn sign<V: Variant>() {
        let messages = [b"one".to_vec(), b"two".to_vec()];
        let signed = on_backend::<V, _>(&Trial::signing(V::KIND, 3, 2), |backend, peers| {
            let secret = backend.random(peers, 2)?;
            let keys = Keys::publish(backend, peers, secret)?;
            let tuples = Nonces::make(backend, peers, 2)?.bind(backend, peers, &keys, &[1, 0])?;
            let secret = backend.open(peers, Message::Beaver, &keys.secret)?;
            let inverses = backend.open(peers, Message::Beaver, &tuples.inverses)?;
            assert_ne!(inverses[0], inverses[1]);

            let signatures = tuples.sign(backend, peers, &messages)?;
            for (place, key) in [1, 0].into_iter().enumerate() {
                let times_g = |it: Scalar| (ProjectivePoint::generator() * it).to_affine();
                assert_eq!(times_g(secret[key]), keys.public[key]);
                let r = Scalar::reduce(&times_g(inverses[place].invert().unwrap()).x());
                let s = inverses[place] * (digest(&messages[place]) + r * secret[key]);
                assert_eq!(signatures[place][..], encoded(&[r, s]));
            }
            Ok(())
        });
        assert!(signed.iter().all(Result::is_ok), "{signed:?}");
    }
    for kind in KINDS {
        with_variant!(kind, sign());
    }
}

#[test]
fn no_share_of_s_leaves_before_the_parties_agree() {
    fn sign<V: Variant>(open_r: &str) {
        let trial = Trial::signing(V::KIND, 3, 1).with(json!({"open_r": open_r}));
        let refused = on_backend::<V, _>(&trial, |backend, peers| {
            let secret = backend.random(peers, 1)?;
            let keys = Keys::publish(backend, peers, secret)?;
            let tuples = Nonces::make(backend, peers, 1)?.bind(backend, peers, &keys, &[0])?;
            peers.phase("sign", PhaseKind::Online)?;
            let signed = tuples.sign(backend, peers, &[vec![u8::from(peers.party == 1)]]);
            assert!(Abort::caused(&signed.unwrap_err()));
            Ok(())
        });
        // The agreement, and at most the share of R.
        let allowed: &[u64] = if open_r == "late" { &[32, 96] } else { &[32] };
        for party in refused {
            let mut sent = [0; 3];
            for event in party.unwrap().1.trace.iter().filter(|it| it.phase == 1) {
                if let Operation::Send { peer, bytes } = event.operation {
                    sent[peer] += bytes;
                }
            }
            sent.sort();
            let is_voucher =
                |bytes: u64| V::KIND == Kind::MalRep3 && (open_r, bytes) == ("late", 64);
            assert!(
                sent[1..]
                    .iter()
                    .all(|&it| allowed.contains(&it) || is_voucher(it))
            );
        }
    }
    for kind in KINDS {
        with_variant!(kind, sign("late"));
        if kind != Kind::MascotMinus {
            with_variant!(kind, sign("early"));
        }
    }
}

#[test]
fn a_key_or_a_nonce_of_zero_is_an_abort() {
    type V = crate::variants::MalShamirVariant;
    let causes = on_backend::<V, _>(&Trial::signing(Kind::MalShamir, 3, 1), |backend, peers| {
        let [a, b] = backend.random(peers, 2)?[..] else {
            unreachable!()
        };
        let opened = backend.open(peers, Message::Beaver, &[b])?;
        let zero = b - backend.constant(opened[0]);
        let key = Keys::publish(backend, peers, vec![zero]).err();
        let triples = vec![Triple {
            a,
            b: zero,
            c: zero,
        }];
        let nonce = Nonces::of_triples(backend, peers, triples, Vec::new()).err();
        Ok([key, nonce].map(|error| error.unwrap().to_string()))
    });
    for party in causes {
        assert_eq!(
            party.unwrap().0,
            ["a public-key is the identity", "a nonce-product is zero"]
        );
    }
}

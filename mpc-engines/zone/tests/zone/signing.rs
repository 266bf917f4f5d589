//! What is signed, against the examples of the RFCs.

use domain::utils::base64;
use mpcbed_zone::{Key, Signing, Validity, Zone};
use ring::signature::{ECDSA_P256_SHA256_FIXED, UnparsedPublicKey};

use crate::{lines, zone};

/// From RFC 6605, section 6.1, as are the key and the signature.
const VALIDITY: Validity = Validity {
    inception: 1_281_607_479,
    expiration: 1_284_026_679,
};
const KEY: &str =
    "GojIhhXUN/u4v54ZQqGSnyhWJwaubCvTmeexv7bR6edbkrSqQpF64cYbcB7wNcP+e+MAnLr+Wi9xMWyQLc8NAA==";
const SIGNATURE: &str =
    "qx6wLYqmh+l9oCKTN6qIc+bw6ya+KJ8oMz0YP107epXAyGmt+3SNruPFKG7tZoLBLlUzGGus7ZwmwWep666VCw==";
const KEYS: [[u8; 64]; 2] = [[1; 64], [2; 64]];

fn decode(text: &str) -> [u8; 64] {
    base64::decode::<Vec<u8>>(text).unwrap().try_into().unwrap()
}

fn messages(records: &str) -> Vec<Vec<u8>> {
    Signing::new(zone(records), VALIDITY).messages(&KEYS)
}

/// The signed zone's records of one type, each as its name, TTL and data.
fn signed(zone: Zone, rtype: &str) -> Vec<String> {
    let expected = zone.summary().signatures;
    let signing = Signing::new(zone, VALIDITY);
    assert_eq!(signing.signers().count(), expected);
    let text = signing.signed_zone(&KEYS, &vec![[0; 64]; expected]);
    let marker = format!(" IN {rtype} ");
    let chosen = lines(&text)
        .into_iter()
        .filter(|line| line.contains(&marker));
    chosen
        .map(|line| line.replace(&marker, " ").replace(".example.org.", ""))
        .collect()
}

#[test]
fn the_example_of_rfc_6605_is_reproduced() {
    let text = "Example.NET. 3600 SOA . . 1 2 3 4 5\n NS .\nWWW A 192.0.2.1";
    let signing = Signing::new(Zone::parse(text, None).unwrap(), VALIDITY);
    let key = decode(KEY);
    assert_eq!(
        lines(&signing.ds_record(&[key, KEYS[1]])),
        ["example.net. 3600 IN DS 55648 13 2 \
          b4c8c1fe2e7477127b27115656ad6256f424625bf5c1e2770ce6d6e37df61d17"]
    );

    // The example signs with its KSK. This ZSK has the same tag, as the sum makes up for the flag.
    let mut same_tag = key;
    same_tag[1] += 1;
    let keys = [key, same_tag];
    let (ksk, zsk) = (Key::Ksk, Key::Zsk);
    assert_eq!(
        Vec::from_iter(signing.signers()),
        [zsk, zsk, ksk, zsk, zsk, zsk]
    );
    UnparsedPublicKey::new(&ECDSA_P256_SHA256_FIXED, [&[4], &key[..]].concat())
        .verify(&signing.messages(&keys)[4], &decode(SIGNATURE))
        .unwrap();
    let rrsig = format!(
        "WWW.Example.NET. 3600 IN RRSIG A 13 3 3600 20100909100439 20100812100439 55648 \
         example.net. {SIGNATURE}"
    );
    assert!(lines(&signing.signed_zone(&keys, &[decode(SIGNATURE); 6])).contains(&rrsig));
}

#[test]
fn the_chain_has_the_order_of_rfc_4034() {
    let order = [
        "example.",
        "a.example.",
        "yljkjljk.a.example.",
        "Z.a.example.",
        "zABC.a.EXAMPLE.",
        "z.example.",
        r"\001.z.example.",
        "*.z.example.",
        r"\200.z.example.",
    ];
    let records =
        String::from_iter([7, 2, 5, 8, 1, 4, 6, 3].map(|it| format!("{} TXT x\n", order[it])));
    let text = format!("example. SOA . . 1 2 3 4 5\n NS .\n{records}");
    let chain = signed(Zone::parse(&text, None).unwrap(), "NSEC");
    assert_eq!(chain.len(), order.len());
    for (index, link) in chain.iter().enumerate() {
        let next = order[(index + 1) % order.len()].to_lowercase();
        assert!(
            link.starts_with(&format!("{} 5 {next} ", order[index])),
            "{link}"
        );
    }
}

#[test]
fn only_authoritative_data_is_signed_and_chained() {
    let zone = zone(
        "*.a.b A 192.0.2.1\nc NS c\nc A 192.0.2.2\nc DS 1 13 99 00\nns.c A 192.0.2.3\nx.c NS c\n\
         d NS c\nd DNAME e\nx.d TXT x\ne.* TXT x",
    );
    assert_eq!(
        signed(zone.clone(), "NSEC"),
        [
            "example.org. 300 e.* NS SOA RRSIG NSEC DNSKEY",
            "e.* 300 *.a.b TXT RRSIG NSEC",
            "*.a.b 300 c A RRSIG NSEC",
            "c 300 d NS DS RRSIG NSEC",
            "d 300 example.org. NS RRSIG NSEC",
        ]
    );
    let name_type_and_labels = |line: &String| {
        let words = Vec::from_iter(line.split(' '));
        [words[0], words[2], words[4]].join(" ")
    };
    assert_eq!(
        Vec::from_iter(signed(zone, "RRSIG")[4..].iter().map(name_type_and_labels)),
        [
            "e.* TXT 4",
            "e.* NSEC 4",
            "*.a.b A 4",
            "*.a.b NSEC 4",
            "c DS 3",
            "c NSEC 3",
            "d NSEC 3"
        ]
    );
}

#[test]
fn the_chain_has_the_lower_of_the_two_ttls_of_the_soa() {
    for (ttl, minimum) in [(60, 900), (900, 60)] {
        let text = format!("a. {ttl} SOA . . 1 2 3 4 {minimum}\n NS .");
        assert!(signed(Zone::parse(&text, None).unwrap(), "NSEC")[0].starts_with("a. 60 "));
    }
}

#[test]
fn case_is_signed_only_where_rfc_4034_keeps_it() {
    for record in [
        "A CNAME B",
        "A DNAME B",
        "A SRV 1 2 3 B",
        "A KX 1 B",
        "A RP B C",
    ] {
        assert_eq!(messages(record), messages(&record.to_lowercase()));
    }
    for record in ["A TXT B", "A HTTPS 1 B", "A NAPTR 1 2 U B C ."] {
        assert_ne!(messages(record), messages(&record.to_lowercase()));
    }
    assert_eq!(
        messages(r"a TYPE36 \# 5 0001 014200"),
        messages("a KX 1 b.")
    );
    assert_ne!(
        messages(r"a TYPE999 \# 3 014200"),
        messages(r"a TYPE999 \# 3 016200")
    );
}

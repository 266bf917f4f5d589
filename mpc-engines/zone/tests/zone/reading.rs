//! A file gives the same zone however it was saved or abbreviated.

use std::fs;
use std::path::Path;

use mpcbed_zone::{Summary, Zone, generate, read};

use crate::{HEAD, lines, zone};

const CLEAN: &str =
    "example.org. 3600 IN SOA ns.example.org. admin.example.org. 1 7200 1800 1209600 300
example.org. 3600 IN NS ns.example.org.
example.org. 3600 IN TXT \"a;b\" \"\\195\\188\"
www.example.org. 5400 IN CNAME example.org.
";

const TYPED: &str = "; Für example.org

$origin example.org.
$ttl 1H
@\tin\tsoa\tns admin (1 ; serial (see \"notes)
  2h 30m
  2w 5M)\x20
\tNs ns;glued
  ; indented comment
\t3600 txt\"a;b\"\"ü\"
www IN 1h30m cname @";

fn read_bytes(name: &str, bytes: &[u8]) -> Result<Vec<String>, String> {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&path, bytes).unwrap();
    let zone = read(&path, |text| Zone::parse(text, None));
    zone.map(|zone| lines(&zone.text()))
        .map_err(|error| error.to_string())
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

#[test]
fn a_file_as_users_save_it_equals_the_clean_one() {
    let marked = format!("\u{feff}{TYPED}");
    let forms = [
        CLEAN.into(),
        TYPED.into(),
        TYPED.replace('\n', "\r\n").into(),
        TYPED.replace('\n', "\r").into(),
        [b"; F\xfcr\n", CLEAN.as_bytes()].concat(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        marked.into(),
    ];
    for bytes in forms {
        assert_eq!(read_bytes("saved.zone", &bytes), Ok(lines(CLEAN)));
    }
}

#[test]
fn text_in_another_encoding_is_refused_and_not_altered() {
    let latin1 = [HEAD.as_bytes(), b"@ TXT \"\xfc\""].concat();
    for (bytes, line) in [(latin1, 5), (utf16(CLEAN, u16::to_le_bytes), 1)] {
        let error = read_bytes("encoded.zone", &bytes).unwrap_err();
        let cause = format!("line {line}: this is not text in UTF-8; save the file as UTF-8");
        assert!(error.ends_with(&cause), "{error}");
    }
}

#[test]
fn a_missing_ttl_is_the_default_or_else_the_last_one_or_else_the_minimum() {
    let ttls = |start: &str| {
        let text = format!("{start} SOA . . 1 2 3 4 300\n NS .\na 60 NS .\nb NS .");
        let lines = lines(&Zone::parse(&text, None).unwrap().text());
        Vec::from_iter(
            lines
                .iter()
                .map(|line| line.split(' ').nth(1).unwrap().to_owned()),
        )
    };
    assert_eq!(ttls("$TTL 9\norg. 7"), ["7", "9", "60", "9"]);
    assert_eq!(ttls("org. 7"), ["7", "7", "60", "60"]);
    assert_eq!(ttls("org."), ["300", "300", "60", "300"]);
}

#[test]
fn the_origin_is_given_or_in_a_directive_or_the_name_of_the_soa() {
    let rest = " 60 SOA ns admin 1 2 3 4 5\n NS ns\n$ORIGIN sub\nwww A 192.0.2.1";
    let origin = " example.org ".parse().unwrap();
    let given = Zone::parse(&format!("@{rest}"), Some(&origin)).unwrap();
    assert_eq!(
        lines(&given.text())[2],
        "www.sub.example.org. 60 IN A 192.0.2.1"
    );
    for start in ["example.org.", "$ORIGIN example.org.\n@"] {
        for origin in [None, Some(&origin)] {
            let zone = Zone::parse(&format!("{start}{rest}"), origin).unwrap();
            assert_eq!(zone.text(), given.text());
        }
    }
}

#[test]
fn a_file_without_an_origin_can_be_inspected_but_not_signed() {
    let text = "\n@ 60 SOA ns admin 1 2 3 4 5\n NS ns\nwww.example.org. A 192.0.2.1";
    let summary = Summary {
        origin: None,
        names: 2,
        records: 3,
        signatures: 6,
    };
    assert_eq!(Zone::inspect(text, None), Ok(summary));
    let error = Zone::parse(text, None).unwrap_err().to_string();
    assert!(error.starts_with("line 2: a relative name needs an origin"));
    assert_eq!(
        Zone::inspect(&format!("{text}.5"), None).unwrap_err().line,
        4
    );
}

#[test]
fn an_rrset_has_distinct_records_in_canonical_order_and_its_lowest_ttl() {
    let records = "m 90 MX 20 A\nM 60 MX 10 b\nm 70 MX 20 a\n@ SOA NS admin 1 2 3 4 300";
    assert_eq!(
        lines(&zone(records).text())[2..],
        [
            "m.example.org. 60 IN MX 10 b.example.org.",
            "m.example.org. 60 IN MX 20 A.example.org."
        ]
    );
}

#[test]
fn an_earlier_signing_is_dropped() {
    let signed = "@ DNSKEY 257 3 13 AAAA\n@ CDNSKEY 257 3 13 AAAA\n@ CDS 1 13 2 00
@ NSEC3PARAM 1 0 0 -\n@ ZONEMD 1 1 1 000000000000000000000000
www CNAME @\n RRSIG CNAME 13 3 1 20260101000000 20250101000000 1 @ AAAA\n NSEC @ CNAME
0123 NSEC3 1 0 0 - 0123 A";
    assert_eq!(zone(signed).text(), zone("www CNAME @").text());
}

#[test]
fn the_text_of_a_zone_reads_as_the_same_zone() {
    let text = zone(r#"\$\@\(\)\;\"\.\\\ \#\000\255 PTR \035.\@"#).text();
    assert_eq!(Zone::parse(&text, None).unwrap().text(), text);
}

#[test]
fn the_differing_copy_differs_in_its_serial_alone() {
    let zone = zone("www A 192.0.2.1");
    let expected = zone.text().replace(" 1 2 3 4 300", " 2 2 3 4 300");
    assert_ne!(expected, zone.text());
    assert_eq!(zone.text_with_next_serial(), expected);
}

#[test]
fn a_generated_zone_has_as_many_names_as_asked() {
    for names in 1..=60 {
        let zone = generate(names, &"example.org".parse().unwrap()).unwrap();
        assert_eq!(zone.summary().names, names);
    }
}

#[test]
fn a_name_that_begins_like_a_comment_is_read_back() {
    let typed = format!("{HEAD}$ORIGIN //office.example.org.\n@ A 192.0.2.1\n0/25 A 192.0.2.2\n");
    let written = Zone::parse(&typed, None).unwrap().text();
    assert!(written.contains("\n0/25.\\047/office."), "{written}");
    assert_eq!(Zone::parse(&written, None).unwrap().text(), written);
}

//! A bad zone gets its line and the cause.

use mpcbed_zone::{Origin, Zone};

use crate::HEAD;

#[track_caller]
fn assert_refused(text: &str, line: usize, cause: &str) {
    for text in [text.to_owned(), text.replace('\n', "\r\n")] {
        let error = Zone::inspect(&text, None).expect_err(cause);
        assert!(error.line == line && error.cause.contains(cause), "{error}");
    }
}

#[test]
fn a_first_origin_needs_its_dot() {
    for apex in ["@", "example.org."] {
        let text = format!("$TTL 60\n$ORIGIN example.org\n{apex} SOA ns admin 1 2 3 4 5\n NS ns\n");
        assert_refused(&text, 2, "$ORIGIN must end with a dot");
    }
}

#[test]
fn a_bad_line_is_named() {
    let long_label = format!("{} A 192.0.2.1", "a".repeat(64));
    let long_name = format!("a CNAME {}a", "abcdefghi.".repeat(25));
    let long_string = format!("a TXT {}", "a".repeat(256));
    let cases = [
        (
            "a A 192.0.2.256",
            "bad A record at \"192.0.2.256\": expected IPv4 address",
        ),
        ("a A \"192.0.2.1\"", "must not be in quotes"),
        (
            "a A 192.0.2.1 x",
            "bad A record at \"x\": it has too many fields",
        ),
        ("a MX 10", "bad MX record: a field is missing"),
        (
            "a MX mail",
            "bad MX record at \"mail\": expected decimal number",
        ),
        ("a MX 65536 mail", "bad MX record at \"65536\""),
        ("a TLSA 3 1 1", "bad TLSA record: a field is missing"),
        ("a SSHFP 1 1 0g", "bad SSHFP record at \"0g\""),
        ("a DS 1 13 2 0011", "a digest of type 2 has 32 bytes, not 2"),
        ("a HTTPS 1 . key3=53", "write this key by its name"),
        ("a TXT", "bad TXT record"),
        ("a HTTPS 1 . port=x", "bad HTTPS record at \"port=x\""),
        ("a TXT \"open\nb TXT x\"", "a quote is not closed"),
        ("a TXT ( x\nb TXT ( y )", "this ( is never closed"),
        ("a TXT ( x\n\n", "this ( is never closed"),
        ("a TXT x )", "this ) has no ("),
        ("a TXT \\256", "a backslash must be followed"),
        ("a TXT x\\", "a backslash must be followed"),
        ("a TXT “x”", "the character U+201C"),
        ("bücher A 192.0.2.1", "xn--"),
        (&long_string, "a string can have 255 bytes"),
        ("a..b A 192.0.2.1", "\"a..b\" is not a valid name"),
        (&long_label, "is not a valid name"),
        (&long_name, "is not a valid name"),
        ("a IN AAA ::1", "\"AAA\" is not a record type"),
        (
            " www A 192.0.2.1",
            "a name must be at the very start of its line",
        ),
        ("a 60 IN", "the record has no type"),
        ("a CH A 192.0.2.1", "the class must be IN, not CH"),
        ("a 1y A 192.0.2.1", "\"1y\" is not a time"),
        ("a 1h30 A 192.0.2.1", "\"1h30\" is not a time"),
        (
            "a 2147483648 A 192.0.2.1",
            "is more than 2147483647 seconds",
        ),
        ("#a A 192.0.2.1", "a comment must begin with a semicolon"),
        ("$INCLUDE keys.txt", "$INCLUDE is not supported"),
        ("$generate 1-9 h$ A 192.0.2.$", "$GENERATE is not supported"),
        ("$TTL", "$TTL takes one value"),
        ("$TTL \"\"", "is not a time"),
        ("$ORIGN x.", "unknown directive \"$ORIGN\""),
        (
            "a LOC 52 N 4 E 0m",
            "LOC records can be read only in the generic form",
        ),
        ("a TYPE999 \\# 2 00", "incorrect length"),
        (
            "a A \\# 5 0000000000",
            "these bytes are not valid for the type",
        ),
        (
            "a MX \\# 4 0000 c000",
            "these bytes are not valid for the type",
        ),
        ("a OPT \\# 0", "belongs in messages"),
        ("a NXT \\# 1 00", "obsolete"),
        (
            "a.example.com. A 192.0.2.1",
            "a.example.com. is outside the zone example.org.",
        ),
        ("@ SOA ns admin 2 2 3 4 300", "only one SOA"),
        ("a SOA ns admin 1 2 3 4 300", "only one SOA"),
        (
            "@ CNAME a",
            "can have no other data, and this one has SOA on line 3",
        ),
        ("@ DS 1 13 99 00", "a DS record belongs at a delegation"),
        ("a DS 1 13 99 00", "a DS record belongs at a delegation"),
    ];
    for (record, cause) in cases {
        assert_refused(&format!("{HEAD}{record}\nz A 192.0.2.1"), 5, cause);
    }
}

#[test]
fn of_two_records_that_conflict_the_later_is_named() {
    for (records, cause) in [
        ("a CNAME b\nA TXT x", "this one has CNAME on line 5"),
        ("a TXT x\nA CNAME b", "this one has TXT on line 5"),
        ("a CNAME b\na CNAME c", "only one CNAME record"),
        ("a DNAME b\na DNAME c", "only one DNAME record"),
        (
            "a DNAME b\nx.a TXT x",
            "no name can be below a DNAME record",
        ),
    ] {
        assert_refused(&format!("{HEAD}{records}"), 6, cause);
    }
}

#[test]
fn a_zone_needs_a_proper_apex() {
    assert_refused("; nothing\n", 1, "the zone has no SOA record");
    assert_refused("\na. 1 TXT x", 2, "the zone has no SOA record");
    assert_refused("\na. SOA . . 1 2 3 4 5", 2, "the zone has no NS record");
    assert_refused("a.org SOA . . 1 2 3 4 5", 1, "must be @, or end with a dot");
    assert_refused(" SOA . . 1 2 3 4 5", 1, "the first record needs a name");
    assert_refused("a. NS .\na. SOA . . 1 2 3 4 5", 1, "the record has no TTL");
    let error = Zone::inspect(HEAD, Some(&"example.com".parse().unwrap())).unwrap_err();
    assert_eq!(
        error.to_string(),
        "line 3: the SOA record is for example.org., but the origin is example.com."
    );
}

#[test]
fn an_origin_is_one_plain_name() {
    for text in [
        "",
        "a b",
        "a..b",
        "a;b",
        "@",
        "bücher.example",
        "a\n$INCLUDE x",
    ] {
        let error = text.parse::<Origin>().unwrap_err().to_string();
        assert!(error.starts_with("origin must be a domain name"), "{error}");
    }
}

#[test]
fn a_record_is_bounded() {
    let strings = format!("\"{}\" ", "a".repeat(255)).repeat(256);
    let hints = vec!["::"; 5000].join(",");
    let long = "a".repeat(70_000);
    for record in [
        format!("TXT {strings}"),
        format!("TXT {}", "a ".repeat(100_000)),
        format!("HTTPS 1 . ipv6hint={hints}"),
        format!("HTTPS 1 . key100={long}"),
        format!("HTTPS 1 . dohpath={long}"),
        format!("HTTPS 1 . alpn={}", vec!["a"; 40_000].join(",")),
        format!("CAA 0 issue {long}"),
        format!("URI 0 0 \"{long}\""),
        format!("OPENPGPKEY {long}{long}"),
        format!("DNSKEY 0 3 1 {long}{long}"),
        format!("DS 0 3 1 {long}{long}"),
    ] {
        let error = Zone::inspect(&format!("{HEAD}a {record}"), None).unwrap_err();
        assert!(error.line == 5 && error.cause.len() < 200, "{error}");
    }
}

#[test]
fn a_zone_is_bounded() {
    let names = |count| String::from_iter((0..count).map(|it| format!("{it:05} TXT x\n")));
    let largest = Zone::inspect(&format!("{HEAD}{}", names(49_998)), None).unwrap();
    assert_eq!(largest.signatures, 100_000);
    let error = Zone::inspect(&format!("{HEAD}{}", names(49_999)), None).unwrap_err();
    assert_eq!(
        error.to_string(),
        "line 50003: a zone can need at most 100000 signatures"
    );

    let origin = format!("{}.", r"\000".repeat(60)).repeat(3);
    let swelling = format!(
        "{HEAD}$ORIGIN {origin}example.org.\n{}",
        "@ RP @ @\n".repeat(8000)
    );
    let error = Zone::inspect(&swelling, None).unwrap_err();
    assert!(error.cause.ends_with("can have at most 16000000 bytes"));
}

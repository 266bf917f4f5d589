//! Reading zones, refusing bad ones, and the bytes to sign.

mod reading;
mod refusals;
mod signing;

use mpcbed_zone::Zone;

/// Four lines, so that what follows begins on line 5.
const HEAD: &str = "$ORIGIN example.org.\n$TTL 3600\n@ SOA ns admin 1 2 3 4 300\n@ NS ns\n";

fn zone(records: &str) -> Zone {
    Zone::parse(&format!("{HEAD}{records}"), None).unwrap()
}

/// The lines of a zone's text, with spaces for tabs.
fn lines(text: &str) -> Vec<String> {
    text.lines().map(|line| line.replace('\t', " ")).collect()
}

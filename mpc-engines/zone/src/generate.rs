//! Zones of any size, with the features that signers get wrong.

use crate::{Origin, ParseError, Zone};

/// The records of each of the first names. Addresses are from the ranges for documentation.
const FIRST_NAMES: [&str; 10] = [
    "@ SOA ns1 Hostmaster 1 2h 1h 2w 5m\n@ NS ns1",
    "ns1 A 192.0.2.53",
    "*.Apps A 192.0.2.80",
    "WWW CNAME Web.Apps",
    "_sip._tcp.Voice SRV 10 5 5060 Phone.Apps",
    "Branch NS ns.Branch\n\
     Branch DS 4711 13 2 00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff",
    "ns.Branch A 198.51.100.53",
    "Mail MX 20 Backup.Apps\nMail MX 10 Relay.Apps\nMail TXT \"v=spf1 mx -all\"",
    "unsigned NS ns1",
    "Old DNAME Apps",
];

/// A zone in which `names` names have records. It fails only if `origin` leaves them no room.
pub fn generate(names: usize, origin: &Origin) -> Result<Zone, ParseError> {
    let name = |index: usize| match FIRST_NAMES.get(index) {
        Some(records) => format!("{records}\n"),
        None if index.is_multiple_of(2) => format!("host{index} A 203.0.113.{}\n", index % 256),
        None => format!(
            "Host{index}.rack{} AAAA 2001:db8::{:x}\n",
            index / 50,
            index as u16
        ),
    };
    let records = String::from_iter((0..names).map(name));
    Zone::parse(&format!("$TTL 1h\n{records}"), Some(origin))
}

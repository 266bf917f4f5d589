//! Finds a zone's name, sorts its records, and checks that they fit together.

use std::collections::BTreeMap;

use domain::base::iana::Rtype;

use crate::name::{Name, Origin, Written};
use crate::reader::{self, Record};
use crate::zone::{Node, Role, Rrset, Zone};
use crate::{MAX_SIGNATURES, ParseError};

/// The zone, and the first line that needs an origin if none is known.
pub(crate) fn load(
    text: &str,
    origin: Option<&Origin>,
) -> Result<(Zone, Option<usize>), ParseError> {
    let stand_in: Name = r"\000.".parse().expect("it is a valid name");
    let start = origin.map_or(&stand_in, |origin| &origin.0);
    let records = reader::read(text, start)?;
    let Some(soa) = records.list.iter().find(|it| it.rtype == Rtype::SOA) else {
        let line = records.list.first().map_or(1, |record| record.line);
        return Err(ParseError::new(line, "the zone has no SOA record"));
    };
    let (apex, soa_line) = (soa.owner.clone(), soa.line);
    let line_without_origin = records.first_use_of_origin.filter(|_| origin.is_none());
    if origin.is_some() && apex != *start {
        let (apex, origin) = (Written(&apex), Written(start));
        let cause = format!("the SOA record is for {apex}, but the origin is {origin}");
        return Err(ParseError::new(soa_line, cause));
    }
    if line_without_origin.is_some() && apex != stand_in {
        if apex.ends_with(&stand_in) {
            let cause = "the SOA record's name must be @, or end with a dot";
            return Err(ParseError::new(soa_line, cause));
        }
        // A name server begins with the zone's name as the origin, and the SOA tells that name.
        return load(text, Some(&Origin(apex)));
    }
    let is_named = line_without_origin.is_none();
    let zone = assemble(records.list, &apex, is_named)?;
    let has_servers = |node: &Node| node.name == apex && node.has(Rtype::NS);
    if is_named && !zone.nodes.iter().any(has_servers) {
        let cause = "the zone has no NS record beside its SOA record";
        return Err(ParseError::new(soa_line, cause));
    }
    Ok((zone, line_without_origin))
}

/// Unless the zone `is_named`, the apex is a stand-in, and absolute names cannot be placed in it.
fn assemble(records: Vec<Record>, apex: &Name, is_named: bool) -> Result<Zone, ParseError> {
    let mut by_name = BTreeMap::<Name, Vec<Record>>::new();
    for record in records {
        if is_named && !record.owner.ends_with(apex) {
            let (name, apex) = (Written(&record.owner), Written(apex));
            let cause = format!("{name} is outside the zone {apex}");
            return Err(ParseError::new(record.line, cause));
        }
        if record.rtype == Rtype::SOA && record.owner != *apex {
            return Err(ParseError::new(record.line, SECOND_SOA));
        }
        if !(record.owner == *apex && TIED_TO_OLD_KEYS.contains(&record.rtype)) {
            by_name
                .entry(record.owner.clone())
                .or_default()
                .push(record);
        }
    }

    let mut nodes = Vec::<Node>::new();
    let mut signatures = 1;
    // The index of the latest delegation or DNAME. In canonical order, all below it follows at once.
    let mut cut = None::<usize>;
    for (name, records) in by_name {
        let line = records[0].line;
        let line_of = |rtype| {
            records
                .iter()
                .find(|it| it.rtype == rtype)
                .map(|it| it.line)
        };
        let above = cut.map(|index| &nodes[index]);
        let role = match above.filter(|above| name.ends_with(&above.name)) {
            Some(above) if above.role == Role::Delegation => Role::Occluded,
            Some(_) => return Err(ParseError::new(line, "no name can be below a DNAME record")),
            None if name != *apex && line_of(Rtype::NS).is_some() => Role::Delegation,
            None => Role::Authoritative,
        };
        if let Some(line) = line_of(Rtype::DS).filter(|_| is_named && role == Role::Authoritative) {
            let cause = "a DS record belongs at a delegation, beside the child zone's NS records";
            return Err(ParseError::new(line, cause));
        }
        let rrsets = rrsets(records)?;
        let node = Node { name, role, rrsets };
        if role == Role::Delegation || role == Role::Authoritative && node.has(Rtype::DNAME) {
            cut = Some(nodes.len());
        }
        signatures += node.signatures();
        if signatures > MAX_SIGNATURES {
            let cause = format!("a zone can need at most {MAX_SIGNATURES} signatures");
            return Err(ParseError::new(line, cause));
        }
        nodes.push(node);
    }
    Ok(Zone { nodes })
}

const SECOND_SOA: &str = "a zone can have only one SOA record";

/// What an earlier signing left at the apex, and would be false under new keys.
const TIED_TO_OLD_KEYS: [Rtype; 4] = [Rtype::DNSKEY, Rtype::CDS, Rtype::CDNSKEY, Rtype::ZONEMD];

/// Groups one name's records, which are in the file's order.
fn rrsets(records: Vec<Record>) -> Result<Vec<Rrset>, ParseError> {
    let (first_type, first_line) = (records[0].rtype, records[0].line);
    let mut by_type = BTreeMap::new();
    for Record {
        line,
        ttl,
        rtype,
        data,
        ..
    } in records
    {
        if (rtype == Rtype::CNAME) != (first_type == Rtype::CNAME) {
            let cause = format!(
                "a name with a CNAME record can have no other data, \
                 and this one has {first_type} on line {first_line}"
            );
            return Err(ParseError::new(line, cause));
        }
        let rrset = by_type
            .entry((rtype != Rtype::SOA, rtype))
            .or_insert(Rrset {
                rtype,
                ttl,
                data: Vec::new(),
            });
        if rrset
            .data
            .first()
            .is_some_and(|first| first.wire != data.wire)
        {
            if rtype == Rtype::SOA {
                return Err(ParseError::new(line, SECOND_SOA));
            } else if matches!(rtype, Rtype::CNAME | Rtype::DNAME) {
                let cause = format!("a name can have only one {rtype} record");
                return Err(ParseError::new(line, cause));
            }
        }
        // RFC 2181, section 5.2.
        rrset.ttl = rrset.ttl.min(ttl);
        rrset.data.push(data);
    }
    let mut rrsets = Vec::from_iter(by_type.into_values());
    for rrset in &mut rrsets {
        rrset.data.sort_by(|a, b| a.wire.cmp(&b.wire));
        rrset.data.dedup_by(|a, b| a.wire == b.wire);
    }
    Ok(rrsets)
}

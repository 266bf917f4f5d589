//! An unsigned zone, in canonical order.

use domain::base::ToName;
use domain::base::iana::Rtype;

use crate::load::load;
use crate::name::{Name, Origin, Written};
use crate::rdata::{self, Rdata};
use crate::{ParseError, reader};

/// An unsigned zone.
#[derive(Clone, Debug)]
pub struct Zone {
    /// The apex comes first.
    pub(crate) nodes: Vec<Node>,
}

/// A name that has records.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub name: Name,
    pub role: Role,
    /// By type, but with the SOA first.
    pub rrsets: Vec<Rrset>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Authoritative,
    Delegation,
    /// Below a delegation, as glue is.
    Occluded,
}

#[derive(Clone, Debug)]
pub(crate) struct Rrset {
    pub rtype: Rtype,
    pub ttl: u32,
    /// In canonical order, and distinct.
    pub data: Vec<Rdata>,
}

/// The size of a zone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    /// The zone's name, unless the file leaves it to be given.
    pub origin: Option<String>,
    /// How many names have records.
    pub names: usize,
    /// How many distinct records there are before signing.
    pub records: usize,
    /// How many signatures signing it takes.
    pub signatures: usize,
}

impl Zone {
    /// Reads a zone file's text. It needs `origin` only if the text does not tell the zone's name.
    pub fn parse(text: &str, origin: Option<&Origin>) -> Result<Self, ParseError> {
        match load(text, origin)? {
            (zone, None) => Ok(zone),
            (_, Some(line)) => Err(ParseError::new(
                line,
                "a relative name needs an origin; set the parameter origin, or add $ORIGIN",
            )),
        }
    }

    /// Checks a zone file's text, as far as that is possible if the zone's name is not known.
    pub fn inspect(text: &str, origin: Option<&Origin>) -> Result<Summary, ParseError> {
        let (zone, line_without_origin) = load(text, origin)?;
        let mut summary = zone.summary();
        summary.origin.take_if(|_| line_without_origin.is_some());
        Ok(summary)
    }

    /// Its name and size.
    pub fn summary(&self) -> Summary {
        let rrsets = self.nodes.iter().flat_map(|node| &node.rrsets);
        Summary {
            origin: Some(Written(self.apex()).to_string()),
            names: self.nodes.len(),
            records: rrsets.map(|rrset| rrset.data.len()).sum(),
            signatures: 1 + self.nodes.iter().map(Node::signatures).sum::<usize>(),
        }
    }

    /// The zone as a file with absolute names and no directives.
    pub fn text(&self) -> String {
        let of_node =
            |node: &Node| String::from_iter(node.rrsets.iter().map(|it| it.text(&node.name)));
        self.nodes.iter().map(of_node).collect()
    }

    /// The text of a copy in which only the serial number differs.
    pub fn text_with_next_serial(&self) -> String {
        let soa = rdata::soa(&self.soa().data[0]);
        let [server, mailbox] =
            [soa.mname(), soa.rname()].map(|it| Written(&it.to_name()).to_string());
        let [refresh, retry, expire, minimum] =
            [soa.refresh(), soa.retry(), soa.expire(), soa.minimum()].map(|it| it.as_secs());
        let serial = soa.serial().add(1);
        let data = format!("{server} {mailbox} {serial} {refresh} {retry} {expire} {minimum}");
        let text = self.text();
        let (_, rest) = text.split_once('\n').expect("the SOA has the first line");
        reader::line(self.apex(), self.soa().ttl, Rtype::SOA, &data) + rest
    }

    pub(crate) fn apex(&self) -> &Name {
        &self.nodes[0].name
    }

    pub(crate) fn soa(&self) -> &Rrset {
        &self.nodes[0].rrsets[0]
    }
}

impl Node {
    /// Whether the zone is the authority on that RRset here (RFC 4035, section 2.2).
    pub fn signs(&self, rtype: Rtype) -> bool {
        match self.role {
            Role::Authoritative => true,
            Role::Delegation => matches!(rtype, Rtype::DS | Rtype::NSEC),
            Role::Occluded => false,
        }
    }

    pub fn signatures(&self) -> usize {
        let types = self.rrsets.iter().map(|rrset| rrset.rtype);
        types
            .chain([Rtype::NSEC])
            .filter(|&it| self.signs(it))
            .count()
    }

    pub fn has(&self, rtype: Rtype) -> bool {
        self.rrsets.iter().any(|rrset| rrset.rtype == rtype)
    }
}

impl Rrset {
    pub fn text(&self, owner: &Name) -> String {
        let line = |data: &Rdata| reader::line(owner, self.ttl, self.rtype, &data.text);
        self.data.iter().map(line).collect()
    }
}

//! The data of one record: what is signed, and what is written.

use anyhow::{Result, anyhow, bail, ensure};
use domain::base::iana::Rtype;
use domain::base::rdata::{ComposeRecordData, ParseRecordData, UnknownRecordData};
use domain::base::scan::{Scan, Scanner, ScannerError};
use domain::base::{ParsedName, Serial};
use domain::dep::octseq::Parser;
use domain::rdata::dnssec::RtypeBitmap;
use domain::rdata::{Soa, ZoneRecordData};

use crate::fields::{FieldError, Fields, is_generic_marker};
use crate::lexer::Token;
use crate::name::Name;

#[derive(Clone, Debug)]
pub(crate) struct Rdata {
    /// The canonical form (RFC 4034, section 6.2, and RFC 6840, section 5.1).
    pub wire: Vec<u8>,
    pub text: String,
}

/// The types that may be written in their own form. All others need that of RFC 3597.
const READABLE: &[Rtype] = {
    use Rtype as T;
    &[
        T::A,
        T::AAAA,
        T::AFSDB,
        T::CAA,
        T::CDNSKEY,
        T::CDS,
        T::CNAME,
        T::CSYNC,
        T::DHCID,
        T::DNAME,
        T::DNSKEY,
        T::DS,
        T::HINFO,
        T::HTTPS,
        T::IPSECKEY,
        T::KX,
        T::MX,
        T::NAPTR,
        T::NS,
        T::OPENPGPKEY,
        T::PTR,
        T::RP,
        T::RT,
        T::SMIMEA,
        T::SOA,
        T::SPF,
        T::SRV,
        T::SSHFP,
        T::SVCB,
        T::TLSA,
        T::TXT,
        T::URI,
        T::ZONEMD,
    ]
};

/// The type's name, in a form that other programs know.
pub(crate) fn mnemonic(rtype: Rtype) -> String {
    if READABLE.contains(&rtype) || matches!(rtype, Rtype::RRSIG | Rtype::NSEC) {
        rtype.to_string()
    } else {
        format!("TYPE{}", rtype.to_int())
    }
}

/// The type that the library knows, and that has the same fields and canonical form.
fn layout(rtype: Rtype) -> Rtype {
    match rtype {
        Rtype::AFSDB | Rtype::KX | Rtype::RT => Rtype::MX,
        Rtype::DHCID => Rtype::OPENPGPKEY,
        Rtype::SMIMEA => Rtype::TLSA,
        Rtype::SPF => Rtype::TXT,
        other => other,
    }
}

/// Reads a record's data, and says whether it relies on the origin.
pub(crate) fn read(rtype: Rtype, tokens: &[Token], origin: &Name) -> Result<(Rdata, bool)> {
    ensure!(
        !matches!(rtype.to_int(), 0 | 41 | 128..=255),
        "the type {rtype} belongs in messages, not in a zone"
    );
    // The names inside them would have to be put in lower case.
    ensure!(
        !matches!(rtype, Rtype::SIG | Rtype::PX | Rtype::NXT | Rtype::A6),
        "the type {rtype} is obsolete, and cannot be signed"
    );
    ensure!(
        READABLE.contains(&rtype) || tokens.first().is_some_and(is_generic_marker),
        "{rtype} records can be read only in the generic form of RFC 3597: \\# LENGTH HEX"
    );
    let mut fields = Fields::new(tokens, origin);
    fields.has_addresses = matches!(rtype, Rtype::A | Rtype::AAAA | Rtype::IPSECKEY);
    let wire = scan(rtype, &mut fields).and_then(|wire| fields.finish().map(|()| wire));
    let wire = wire.map_err(|error| match fields.current {
        Some(token) => anyhow!("bad {rtype} record at {token}: {error}"),
        None => anyhow!("bad {rtype} record: {error}"),
    })?;
    ensure!(
        wire.len() <= u16::MAX.into(),
        "the {rtype} record has more than {} bytes",
        u16::MAX
    );
    let text = fields.copy;
    Ok((Rdata { wire, text }, fields.used_origin))
}

fn scan(rtype: Rtype, fields: &mut Fields<'_>) -> Result<Vec<u8>, FieldError> {
    if fields.scan_opt_unknown_marker()? {
        let generic = UnknownRecordData::scan_without_marker(rtype, fields)?;
        return Ok(from_generic(rtype, generic.data())?);
    }
    Ok(match rtype {
        Rtype::SOA => canonical(&Soa::new(
            fields.scan_name()?,
            fields.scan_name()?,
            Serial::scan(fields)?,
            fields.scan_duration()?,
            fields.scan_duration()?,
            fields.scan_duration()?,
            fields.scan_duration()?,
        )),
        Rtype::URI => {
            let [priority, weight] = [u16::scan(fields)?, u16::scan(fields)?].map(u16::to_be_bytes);
            [&priority[..], &weight, &fields.scan_octets()?].concat()
        }
        Rtype::CSYNC => {
            let (serial, flags) = (u32::scan(fields)?, u16::scan(fields)?);
            let types = RtypeBitmap::scan(fields)?;
            [
                &serial.to_be_bytes()[..],
                &flags.to_be_bytes(),
                types.as_slice(),
            ]
            .concat()
        }
        _ => {
            let data = ZoneRecordData::scan(layout(rtype), fields)?;
            check_last_field(&data).inspect_err(|_| fields.current = None)?;
            canonical(&data)
        }
    })
}

/// The library takes the rest of the line for a key or a digest, even if it is cut short or missing.
fn check_last_field(data: &ZoneRecordData<Vec<u8>, Name>) -> Result<(), FieldError> {
    // The lengths of the digests of type 1, 2 and so on.
    let (field, kind, lengths): (_, _, &[usize]) = match data {
        ZoneRecordData::Ds(it) => (it.digest(), it.digest_type().to_int(), &[20, 32, 32, 48]),
        ZoneRecordData::Sshfp(it) => (it.fingerprint(), it.fingerprint_type().to_int(), &[20, 32]),
        ZoneRecordData::Tlsa(it) => (it.data(), it.matching_type().to_int(), &[32, 64]),
        ZoneRecordData::Dnskey(it) => (it.public_key(), 0, &[]),
        ZoneRecordData::Openpgpkey(it) => (it.key(), 0, &[]),
        _ => return Ok(()),
    };
    match usize::from(kind)
        .checked_sub(1)
        .and_then(|it| lengths.get(it))
    {
        _ if field.is_empty() => Err(FieldError::end_of_entry()),
        Some(&length) if length != field.len() => {
            let given = field.len();
            Err(anyhow!("a digest of type {kind} has {length} bytes, not {given}").into())
        }
        _ => Ok(()),
    }
}

/// A known type is signed in its canonical form, however it was written (RFC 3597, section 5).
fn from_generic(rtype: Rtype, data: &[u8]) -> Result<Vec<u8>> {
    let mut parser = Parser::from_ref(data);
    let parsed = ZoneRecordData::<_, ParsedName<_>>::parse_rdata(layout(rtype), &mut parser);
    match parsed.ok().flatten().map(|data| canonical(&data)) {
        // Any other difference comes from surplus bytes or a compressed name.
        Some(wire) if wire.eq_ignore_ascii_case(data) => Ok(wire),
        _ => bail!("these bytes are not valid for the type"),
    }
}

pub(crate) fn canonical(data: &impl ComposeRecordData) -> Vec<u8> {
    let mut wire = Vec::new();
    let Ok(()) = data.compose_canonical_rdata(&mut wire);
    wire
}

/// The fields of a SOA record that [`read`] has accepted.
pub(crate) fn soa(data: &Rdata) -> Soa<ParsedName<&[u8]>> {
    Soa::parse(&mut Parser::from_ref(&data.wire[..])).expect("it was checked when it was read")
}

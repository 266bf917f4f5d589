//! The zone reader. A file gives a zone that survives being written and signed, or a line of its own.

#![no_main]

use mpcbed_zone::{Signing, Validity, Zone};

const KEYS: [[u8; 64]; 2] = [[1; 64], [2; 64]];
const VALIDITY: Validity = Validity {
    inception: 0,
    expiration: u32::MAX,
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Zone::parse(&String::from_utf8_lossy(bytes), None) {
        Ok(zone) => {
            let (text, count) = (zone.text(), zone.summary().signatures);
            let differing = Zone::parse(&zone.text_with_next_serial(), None).unwrap();
            let signing = Signing::new(zone, VALIDITY);
            let messages = signing.messages(&KEYS);
            assert_eq!(messages.len(), count);
            assert_ne!(Signing::new(differing, VALIDITY).messages(&KEYS), messages);
            for written in [text, signing.signed_zone(&KEYS, &vec![[0; 64]; count])] {
                let again = Zone::parse(&written, None).unwrap();
                assert_eq!(Signing::new(again, VALIDITY).messages(&KEYS), messages);
            }
        }
        Err(error) => {
            let breaks = bytes.iter().filter(|byte| b"\r\n".contains(byte)).count();
            assert!((1..=breaks + 1).contains(&error.line), "{error}");
            assert!(error.cause.len() < 2500, "{error}");
        }
    }
});

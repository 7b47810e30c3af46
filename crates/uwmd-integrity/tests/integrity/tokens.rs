//! Capability tokens, as a coordinator issues them and a host checks them.

use std::time::Duration;

use uwmd_integrity::capability::{Grant, Operation, Reason, Refusal, Write, authorize};
use uwmd_integrity::{Algorithm, Timestamp};
use uwmd_parse::Document;

use crate::key;

const SOURCE: &str = "agent/rent-roll";

fn now() -> Timestamp {
    Timestamp::parse("2027-03-01T09:30:00Z").unwrap()
}

fn grant(id: &str, deal_id: &str) -> Result<Grant, Refusal> {
    Grant::new(id, SOURCE, deal_id, &now(), Duration::from_secs(60))
}

fn issue(grant: &Grant) -> String {
    grant.issue(&key(Algorithm::Ed25519))
}

fn refusal(token: &str, section: &str) -> Option<Reason> {
    let deal = Document::parse("---\nuw_version: \"3.0\"\ndeal_id: d1\n---\n").unwrap();
    let write = Write::new(SOURCE, Operation::SectionSupersede, section);
    let keys = key(Algorithm::Ed25519).public_key().into();
    authorize(Some(token), &deal, write, &keys, &now()).err().map(|refusal| refusal.reason())
}

#[test]
fn a_grant_needs_both_its_ids() {
    for (id, deal_id) in [("", "d1"), ("job", "")] {
        assert_eq!(grant(id, deal_id).unwrap_err().reason(), Reason::Malformed);
    }
}

#[test]
fn each_narrowing_of_a_grant_reaches_its_token() {
    let open = || grant("job", "d1").unwrap();
    for (grant, of_roll, of_loan) in [
        (open(), None, None),
        (open().sections(["rent_roll"]), None, Some(Reason::WrongSection)),
        (open().stages(["closing"]), Some(Reason::WrongStage), Some(Reason::WrongStage)),
        (open().operations([]), Some(Reason::WrongOp), Some(Reason::WrongOp)),
    ] {
        let token = issue(&grant);
        assert_eq!(refusal(&token, "rent_roll"), of_roll);
        assert_eq!(refusal(&token, "debt_structure"), of_loan);
    }
}

#[test]
fn a_signature_that_cannot_be_read_is_told_from_a_false_one() {
    let token = issue(&grant("job", "d1").unwrap());
    let (signed, _) = token.rsplit_once('.').unwrap();
    let with = |signature: &str| refusal(&format!("{signed}.{signature}"), "rent_roll");
    assert_eq!(with("+"), Some(Reason::Malformed));
    assert_eq!(with(&key(Algorithm::Ed25519).sign("other")), Some(Reason::BadSignature));
}

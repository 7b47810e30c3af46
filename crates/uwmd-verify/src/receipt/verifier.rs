//! Verifying a receipt, step by step in the order of Receipt 5.1.

use std::collections::HashMap;
use std::fmt::Display;

use uwmd_integrity::{Algorithm, Digest, KeyStore, canonical_value};
use uwmd_parse::{Document, FORMAT_VERSION, ReadOptions, Rule, Verdict, lite};

use super::pack::Pack;
use super::results::{self, Output};
use super::subject::Subject;
use super::verification::Issue;
use super::{ENGINE, Receipt, Verification, rules};

/// The kinds of outside document that Receipt 10.2 registers.
const INPUT_SOURCES: [&str; 2] = ["market_data", "child_record"];

/// What one holds to verify receipts with: packs, keys and outside documents.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Verifier {
    has_builtin_packs: bool,
    keys: Option<KeyStore>,
    inputs: HashMap<String, Digest>,
}

impl Verifier {
    /// The protocol's Verifier, which holds nothing. It can fail a receipt, but without the pack
    /// it cannot know that one is complete.
    pub fn new() -> Self {
        Self::default()
    }

    /// Holds the pack `org.uwmd.pack.<class>` of each built-in asset class.
    pub fn with_builtin_packs(self) -> Self {
        Self { has_builtin_packs: true, ..self }
    }

    /// Trusts these keys for signed receipts.
    pub fn with_keys(self, keys: KeyStore) -> Self {
        Self { keys: Some(keys), ..self }
    }

    /// Holds an outside document, such as market data, that a receipt may rest on (Receipt 10).
    pub fn with_input(mut self, document_id: impl Into<String>, digest: Digest) -> Self {
        self.inputs.insert(document_id.into(), digest);
        self
    }

    /// Verifies `receipt` against `deal`, which may have been compiled from a Lite summary.
    pub fn verify(&self, receipt: &Receipt, deal: &Document) -> Verification {
        let mut run = Run::new(self, receipt);
        let ended = match Subject::of(deal) {
            Ok(subject) => run.compare(&subject).and_then(|()| run.recompute(deal)),
            Err(cause) => Err(run.unreadable(cause)),
        };
        run.finish(ended)
    }

    /// Verifies `receipt` against a file of either form. One that cannot be read is unverifiable.
    pub fn verify_bytes(
        &self,
        receipt: &Receipt,
        bytes: impl Into<Vec<u8>>,
        options: &ReadOptions,
    ) -> Verification {
        let refusal = match lite::read(bytes, options) {
            Ok(deal) => return self.verify(receipt, &deal),
            Err(refusal) => refusal,
        };
        let run = Run::new(self, receipt);
        // A summary that does not compile still has a digest, and a wrong one is decisive.
        let subject = refusal.summary().and_then(|s| Subject::of_summary(s.clone()).ok());
        let compared = subject.map_or(Ok(()), |subject| run.compare(&subject));
        let ended = compared.and_then(|()| Err(run.unreadable(&refusal)));
        run.finish(ended)
    }
}

/// The issues that end a verification. The first one decides the verdict.
type Step = Result<(), Vec<Issue>>;

fn stop_on(issues: impl IntoIterator<Item = Issue>) -> Step {
    let issues = Vec::from_iter(issues);
    if issues.is_empty() { Ok(()) } else { Err(issues) }
}

struct Run<'a> {
    held: &'a Verifier,
    receipt: &'a Receipt,
    recomputed: Option<Vec<Output>>,
    signer: Option<String>,
}

impl<'a> Run<'a> {
    fn new(held: &'a Verifier, receipt: &'a Receipt) -> Self {
        Self { held, receipt, recomputed: None, signer: None }
    }

    fn finish(self, ended: Step) -> Verification {
        let issues = ended.err().unwrap_or_default();
        let verdict = match issues.first() {
            None => Verdict::Verified,
            Some(issue) if issue.is_failure() => Verdict::Failed,
            Some(_) => Verdict::Unverifiable,
        };
        let was_read = issues.iter().all(|issue| issue.finding.code() != rules::UNREADABLE.code());
        let rule_set = was_read.then_some(FORMAT_VERSION);
        Verification { verdict, rule_set, issues, recomputed: self.recomputed, signer: self.signer }
    }

    fn issue(&self, rule: Rule, path: &str, message: impl Into<String>) -> Issue {
        Issue::new(rule.finding(message).at_member(self.receipt.root(), path))
    }

    /// An issue about the text at `path`, where the verifier has `actual`.
    fn differs(
        &self,
        rule: Rule,
        path: &str,
        actual: impl Display,
        message: impl Into<String>,
    ) -> Issue {
        self.issue(rule, path, message).between(self.receipt.text(path), actual.to_string())
    }

    fn unreadable(&self, cause: impl Display) -> Vec<Issue> {
        vec![self.issue(
            rules::UNREADABLE,
            "subject",
            format!("the deal cannot be compared: {cause}"),
        )]
    }

    /// Steps 1 to 2b: is this the deal, and are these the inputs, that the receipt is about?
    fn compare(&self, subject: &Subject) -> Step {
        let form = &subject.form;
        for (path, ours) in [
            ("subject.representation", form.representation),
            ("subject.canonicalization", form.canonicalization),
        ] {
            let stated = self.receipt.text(path);
            if stated != ours {
                return Err(
                    self.unreadable(format!("the receipt is for {stated}, and it is {ours}"))
                );
            }
        }
        stop_on(self.digest(subject))?;
        stop_on(self.inputs().filter(Issue::is_failure))?;
        stop_on(self.rule_set())
    }

    fn digest(&self, subject: &Subject) -> Option<Issue> {
        const VERSION: &str = "subject.canonicalization_version";
        if subject.has_digest(self.receipt.text("subject.digest")) {
            return None;
        }
        let (stated, ours) = (self.receipt.text(VERSION), subject.form.canonicalization_version);
        Some(if stated == ours {
            let message =
                "the deal is not the one that the receipt was issued for, or has changed since";
            self.differs(rules::CHANGED, "subject.digest", subject.digest, message)
        } else {
            let message = format!(
                "the digests differ, but the receipt's is of canonical form {stated}, not {ours}"
            );
            self.differs(rules::OTHER_CANONICAL_FORM, VERSION, ours, message)
        })
    }

    /// RCP-11 and RCP-12 (Receipt 10.3).
    fn inputs(&self) -> impl Iterator<Item = Issue> {
        self.receipt.list("inputs_provenance").filter_map(|input| {
            let (source, id) = (input.str_at("source")?, input.str_at("document_id")?);
            let stated = input.str_at("digest")?;
            let open = |why: String| {
                let message = format!("the receipt rests on `{id}`, {why}");
                Issue::new(rules::INPUT_MISSING.finding(message).at_member(input, "document_id"))
            };
            match self.held.inputs.get(id).map(Digest::to_string) {
                _ if !INPUT_SOURCES.contains(&source) => {
                    Some(open(format!("whose kind, `{source}`, is not one that can be checked")))
                }
                None => Some(open("which is not at hand".to_owned())),
                Some(held) if held == stated => None,
                Some(held) => {
                    let message = format!("the receipt rests on another version of `{id}`");
                    let finding = rules::INPUT_CHANGED.finding(message).at_member(input, "digest");
                    Some(Issue::new(finding).between(stated, held))
                }
            }
        })
    }

    fn rule_set(&self) -> Option<Issue> {
        const PATH: &str = "computation.rule_set";
        let stated = self.receipt.text(PATH);
        let message =
            format!("the receipt names rule set {stated}, but the deal declares {FORMAT_VERSION}");
        (stated != FORMAT_VERSION)
            .then(|| self.differs(rules::RULE_SET, PATH, FORMAT_VERSION, message))
    }

    /// Steps 3 to 7. Nothing is computed for a receipt whose signature is not known to be good.
    fn recompute(&mut self, deal: &Document) -> Step {
        let pack = self.pack();
        let no_pack = pack.clone().err().map(|issue| *issue);
        let mut open: Vec<_> = self.inputs().collect();
        let (forged, no_key): (Vec<_>, Vec<_>) =
            self.signature().into_iter().partition(Issue::is_failure);
        if !open.is_empty() || !no_key.is_empty() {
            open.extend(no_pack.into_iter().chain(no_key));
            return Err(open);
        }
        stop_on(forged)?;
        self.signer = self.receipt.key_id().map(str::to_owned);

        let pack = pack.ok();
        self.recomputed = Some(Vec::new());
        let outputs = results::recompute(self.receipt, deal, pack).map_err(|issue| vec![*issue])?;
        let mut disputes = pack.map_or_else(Vec::new, |pack| results::coverage(self.receipt, pack));
        disputes.extend(results::disagreements(self.receipt, &outputs));
        self.recomputed = Some(outputs);
        if !disputes.is_empty() {
            return stop_on(self.other_engine().into_iter().chain(disputes));
        }
        stop_on(self.results_digest())?;
        stop_on(no_pack)
    }

    fn pack(&self) -> Result<Pack, Box<Issue>> {
        const VERSION: &str = "computation.pack_version";
        let (id, version) = (self.receipt.text("computation.pack"), self.receipt.text(VERSION));
        match Pack::named(id).filter(|_| self.held.has_builtin_packs) {
            Some(pack) if pack.version == version => Ok(pack),
            Some(Pack { version: ours, .. }) => {
                let message =
                    format!("the receipt is from version {version} of `{id}`, not {ours}");
                Err(self.differs(rules::PACK_VERSION, VERSION, ours, message).into())
            }
            None => {
                let message = format!(
                    "the pack `{id}` is not at hand, so the receipt cannot be shown to be complete"
                );
                Err(self.issue(rules::UNKNOWN_PACK, "computation.pack", message).into())
            }
        }
    }

    /// RCP-08 for a signature that cannot be checked, RCP-01 for a bad one.
    fn signature(&self) -> Option<Issue> {
        let (kid, algorithm) = (self.receipt.key_id()?, self.receipt.text("signature.algorithm"));
        let open = |message: String| self.issue(rules::NO_KEY, "signature.key_id", message);
        let forged = |message: String| self.issue(rules::CHANGED, "signature.value", message);
        let Some(keys) = &self.held.keys else {
            return Some(open(format!(
                "the receipt is signed as `{kid}`, but no key store was given"
            )));
        };
        let Some(algorithm) = Algorithm::from_id(algorithm) else {
            return Some(open(format!("a signature in `{algorithm}` cannot be checked")));
        };
        let input = match self.receipt.signing_input() {
            Ok(input) => input,
            Err(cause) => return Some(forged(cause.message().to_owned())),
        };
        let fault =
            keys.verify(kid, algorithm, input, self.receipt.text("signature.value")).err()?;
        Some(match fault.verdict() {
            Verdict::Unverifiable => open(fault.to_string()),
            _ => forged(fault.to_string()),
        })
    }

    /// Receipt 5.3: the name and the version must both be ours.
    fn other_engine(&self) -> Option<Issue> {
        let stated =
            ["computation.engine", "computation.engine_version"].map(|p| self.receipt.text(p));
        (stated != [ENGINE.0, ENGINE.1]).then(|| {
            let (stated, ours) = (stated.join("@"), format!("{}@{}", ENGINE.0, ENGINE.1));
            let message =
                format!("the results disagree, but {stated} issued them and this is {ours}");
            self.issue(rules::OTHER_ENGINE, "computation.engine", message).between(stated, ours)
        })
    }

    fn results_digest(&self) -> Option<Issue> {
        const PATH: &str = "computation.results_digest";
        let ours =
            Digest::of_bytes(canonical_value(self.receipt.root().at("computation.results")?));
        let message = "the receipt's results do not have the digest that it states for them";
        (Digest::parse(self.receipt.text(PATH)) != Some(ours))
            .then(|| self.differs(rules::RESULTS_DIGEST, PATH, ours, message))
    }
}

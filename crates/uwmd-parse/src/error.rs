//! Refusals: why a file could not be read at all.

use std::fmt;

use crate::{Code, Finding, Location, Rule};

const YAML: Rule = Rule::error(uwmd_yaml::Refusal::CODE, "Format Appendix D")
    .checks("The frontmatter keeps to the standard's subset of YAML.")
    .why("YAML readers disagree about the rest, so two parties could see different values.")
    .mend("Write one `key: value` a line, nested one level at most, and quote odd text.");
const VERSION: Rule = Rule::error("UNSUPPORTED_FORMAT_VERSION", "Protocol XII.3")
    .checks("The frontmatter declares `uw_version: \"3.0\"`.")
    .why("The version names the rules that the deal is checked under; no others may stand in.")
    .mend("Carry a Format 1 or 2 file over with `uwmd migrate`, or ask the sender for 3.0.");
const BLOCK: Rule = Rule::error("SOURCE_BLOCK_MALFORMED", "Protocol XI.2")
    .checks("Each block, superseded or not, is one JSON object with no repeated member name.")
    .why("A reader that guessed at a broken block could take other figures than the author's.")
    .mend("Correct the JSON at the place shown.");
const MISMATCH: Rule = Rule::error("SOURCE_CONTENT_MISMATCH", "Format, Naming; Lite 10")
    .checks("A `.uwx.md` file holds a full deal, and a `.uw.md` file a Lite summary.")
    .why("Tools choose a reader by the name, and would miss every figure of the other form.")
    .mend("Give the file the extension of its content.");
const AMBIGUOUS: Rule = Rule::error("SOURCE_REPRESENTATION_AMBIGUOUS", "Lite 10")
    .checks("A file has data blocks or Lite markers, not both.")
    .why("A reader of either form would ignore the figures written in the other.")
    .mend("Move the Lite fields into blocks, or remove their `<!-- uw:… -->` anchors.");
const ENCODING: Rule = Rule::error("PROTO-INPUT-ENCODING", "Format 2.1")
    .checks("The file is UTF-8 text.")
    .why("A guessed encoding would change names and every hash over them.")
    .mend("Save the file as UTF-8.");
const LIMIT: Rule = Rule::error("PROTO-INPUT-LIMIT", "Protocol III.6a")
    .checks("The file is within the reader's limits on size, counts and nesting.")
    .why("The limits keep a broken file from exhausting the machine that checks it.")
    .mend("Check that this is the file you meant; real deals are far below the limits.");
const JSON: Rule = Rule::error("PROTO-INPUT-JSON", "Protocol III.6a")
    .checks("A JSON file given beside a deal is one value with no repeated member name.")
    .why("A check run on a guessed input says nothing about the deal.")
    .mend("Correct the JSON at the place shown.");

pub(crate) const RULES: &[Rule] =
    &[YAML, VERSION, BLOCK, MISMATCH, AMBIGUOUS, ENCODING, LIMIT, JSON];

/// Why a file was refused.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParseErrorKind {
    /// The frontmatter is outside the YAML subset.
    UnsupportedYaml,
    /// `uw_version` is absent or not `"3.0"`.
    UnsupportedVersion,
    /// A block is not one I-JSON object.
    MalformedBlock,
    /// The content is not the form that the file's name says.
    ContentMismatch,
    /// The file mixes data blocks with Lite markers.
    AmbiguousRepresentation,
    /// The bytes are not UTF-8.
    Encoding,
    /// The file is too large or nested too deeply.
    Limit,
    /// A [`JsonFile`](crate::JsonFile) is not I-JSON.
    MalformedJson,
}

impl ParseErrorKind {
    fn rule(self) -> Rule {
        match self {
            Self::UnsupportedYaml => YAML,
            Self::UnsupportedVersion => VERSION,
            Self::MalformedBlock => BLOCK,
            Self::ContentMismatch => MISMATCH,
            Self::AmbiguousRepresentation => AMBIGUOUS,
            Self::Encoding => ENCODING,
            Self::Limit => LIMIT,
            Self::MalformedJson => JSON,
        }
    }

    pub(crate) fn at(self, location: Location, message: impl Into<String>) -> ParseError {
        let finding = self.rule().finding(message).with_location(location);
        ParseError { kind: self, finding }
    }
}

/// A file that could not be read. There is no partial result.
#[derive(Debug, Clone, PartialEq)]
pub struct ParseError {
    kind: ParseErrorKind,
    finding: Finding,
}

impl ParseError {
    /// Why the file was refused.
    pub fn kind(&self) -> ParseErrorKind {
        self.kind
    }

    /// The protocol's code for the refusal.
    pub fn code(&self) -> &Code {
        self.finding.code()
    }

    /// The refusal with its place and remedy.
    pub fn finding(&self) -> &Finding {
        &self.finding
    }

    pub(crate) fn map(self, change: impl FnOnce(Finding) -> Finding) -> Self {
        Self { finding: change(self.finding), ..self }
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = self.finding.location() {
            write!(f, "{location}: ")?;
        }
        f.write_str(self.finding.message())
    }
}

impl std::error::Error for ParseError {}

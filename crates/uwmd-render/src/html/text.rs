//! Small pieces of a page.

use std::fmt;

use askama::Template;
use uwmd_parse::{Severity, Verdict};

/// How something is coloured. A word always says the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Tone {
    Good,
    Doubt,
    Bad,
    Quiet,
}

impl From<Option<Verdict>> for Tone {
    fn from(verdict: Option<Verdict>) -> Self {
        match verdict {
            Some(Verdict::Verified) => Self::Good,
            Some(Verdict::Unverifiable) => Self::Doubt,
            Some(Verdict::Failed) => Self::Bad,
            None => Self::Quiet,
        }
    }
}

impl From<Severity> for Tone {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Error => Self::Bad,
            Severity::Warning => Self::Doubt,
            Severity::Info => Self::Quiet,
        }
    }
}

/// Its class in the style sheet.
impl fmt::Display for Tone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Good => "good",
            Self::Doubt => "doubt",
            Self::Bad => "bad",
            Self::Quiet => "quiet",
        })
    }
}

/// A word or two on a coloured ground.
#[derive(Template, Debug, Clone, PartialEq, Eq)]
#[template(source = r#"<span class="badge {{ tone }}">{{ text }}</span>"#, ext = "html")]
pub(super) struct Badge {
    pub(super) tone: Tone,
    pub(super) text: String,
}

impl Badge {
    pub(super) fn new(tone: impl Into<Tone>, text: impl Into<String>) -> Self {
        Self { tone: tone.into(), text: text.into() }
    }
}

/// A message, in which backticks set off names from the file.
#[derive(Template)]
#[template(
    source = "{% for (is_name, piece) in pieces %}\
              {% if is_name %}<code>{{ piece }}</code>{% else %}{{ piece }}{% endif %}\
              {% endfor %}",
    ext = "html"
)]
pub(super) struct Prose {
    pieces: Vec<(bool, String)>,
}

impl Prose {
    pub(super) fn new(text: &str) -> Self {
        let text = cut(text, 1_000);
        let pieces = match text.matches('`').count() % 2 {
            0 => text.split('`').enumerate().map(|(at, it)| (at % 2 == 1, it.into())).collect(),
            _ => vec![(false, text)],
        };
        Self { pieces }
    }

    /// With a capital letter, unless it opens with a name.
    pub(super) fn sentence(text: &str) -> Self {
        let is_word = |word: &str| word.bytes().all(|b| b.is_ascii_lowercase() || b == b'-');
        match text.split([' ', ',', ':']).next().is_some_and(is_word) {
            true => Self::new(&crate::facts::capitalized(text)),
            false => Self::new(text),
        }
    }
}

/// At most `most` characters, and a mark if there were more.
pub(super) fn cut(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A name from the deal, at a length that a page can hold.
pub(super) fn name(text: &str) -> String {
    cut(text, 160)
}

/// A share of a drawing's width or height. Drawings are laid out in these, so that they stretch
/// with the page while their lettering keeps its size.
#[derive(Debug, Clone, Copy)]
pub(super) struct Share(pub(super) f64);

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let share = if self.0 > 0.0 { self.0.min(1.0) } else { 0.0 };
        write!(f, "{:.2}%", share * 100.0)
    }
}

/// The colour of a series, by its class in the style sheet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ink {
    Navy,
    Blue,
    Sky,
    Teal,
    Gold,
    Slate,
    Red,
}

impl fmt::Display for Ink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// What each colour of a drawing stands for.
#[derive(Template, Default)]
#[template(
    source = r#"{% if !keys.is_empty() %}<ul class="legend">{% for (ink, label) in keys %}
                <li><i class="swatch {{ ink }}"></i>{{ label }}</li>{% endfor %}</ul>{% endif %}"#,
    ext = "html"
)]
pub(super) struct Legend {
    pub(super) keys: Vec<(Ink, &'static str)>,
}

//! A model's replies, kept so that a run can be repeated without the model.

use std::collections::VecDeque;
use std::error::Error;
use std::fmt;

use uwmd_integrity::Digest;
use uwmd_parse::{JsonFile, Value};

use super::{Model, Request};
use crate::EditError;
use crate::editor::Form;
use crate::splice::New;

const VERSION: &str = "1.0";

/// Replies in the order in which they were given. It displays as the file that
/// [`read`](Self::read) takes, and as a [`Model`] it gives them again.
#[derive(Debug, Clone, Default)]
pub struct Recording(VecDeque<Exchange>);

#[derive(Debug, Clone)]
struct Exchange {
    /// The digest of the request. A reply that was scripted, or recorded by another host, has none.
    request: Option<Digest>,
    reply: String,
}

impl Recording {
    /// Reads `{ "cassette_version": "1.0", "exchanges": [{ "completion": … }] }`.
    ///
    /// # Errors
    /// Refuses any other shape or version.
    pub fn read(cassette: Value<'_>) -> Result<Self, EditError> {
        let cassette = Form::of(cassette)?;
        cassette.required("cassette_version", VERSION, |v| v.as_str().filter(|&v| v == VERSION))?;
        let list = cassette.required("exchanges", "a list", |v| v.is_array().then(|| v.items()))?;
        let exchanges = list.map(|exchange| {
            let exchange = Form::of(exchange)?;
            let digest = |digest: Value<'_>| Digest::parse(digest.as_str()?);
            let request = exchange.optional("request_digest", "a SHA-256 digest", digest)?;
            let reply = exchange.required("completion", "a reply", Some)?;
            Ok(Exchange { request, reply: reply.as_str().unwrap_or(reply.raw()).to_owned() })
        });
        exchanges.collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn push(&mut self, request: &Request, reply: &str) {
        self.0.push_back(Exchange { request: Some(digest(request)), reply: reply.to_owned() });
    }
}

fn digest(request: &Request) -> Digest {
    Digest::of_bytes(request.to_json().as_bytes())
}

impl Model for Recording {
    fn complete(&mut self, request: &Request) -> Result<String, Box<dyn Error>> {
        let next = self.0.pop_front().ok_or("the recording has no further reply")?;
        if next.request.is_some_and(|recorded| recorded != digest(request)) {
            return Err("the recording answers another request: the deal or the instructions \
                        have changed since it was made"
                .into());
        }
        Ok(next.reply)
    }
}

impl fmt::Display for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A reply is quoted back to the model, so one that was followed by another is kept as text,
        // byte for byte. The last is set out as JSON, for people to read.
        let last = self.0.back().and_then(|last| JsonFile::parse(last.reply.as_str()).ok());
        let last = last.as_ref().map(JsonFile::root).filter(|root| root.is_object());
        let exchanges = self.0.iter().enumerate().map(|(index, exchange)| {
            let json = last.filter(|_| index + 1 == self.0.len());
            let reply = json.map_or_else(|| New::text(&exchange.reply), New::Copy);
            let request = exchange.request.map(|d| ("request_digest", New::Text(d.to_string())));
            New::Object(request.into_iter().chain([("completion", reply)]).collect())
        });
        let members = vec![
            ("cassette_version", New::text(VERSION)),
            ("exchanges", New::List(exchanges.collect())),
        ];
        writeln!(f, "{}", New::Object(members).indented("\n"))
    }
}

//! Setting one field, in a block or in the frontmatter.

use uwmd_integrity::{BlockSignature, content_hash, require_head, stated_hash};
use uwmd_parse::{Block, Document, STANDARD_SECTIONS, Value};

use super::error::{INVALID, invalid};
use super::provenance::Body;
use super::{Draft, EditError, Edited, Editor, Slot, fence, frontmatter, line_end};
use crate::splice::{self, New, Step, copies};

impl Editor<'_> {
    /// Sets the field at `path`: a section id and a field path, such as
    /// `rent_roll.units[7].current_rent`, or a path in the frontmatter, which may start with
    /// `frontmatter.`. `value` is from a JSON text, and is written as it is spelt there.
    ///
    /// The rest of the block keeps its layout. The earlier revision stays in the file if a policy
    /// says so or if it is signed.
    ///
    /// # Errors
    /// As [`apply`](Self::apply), and refuses a block that has changed since it was hashed.
    pub fn set(
        &self,
        deal: &Document,
        path: &str,
        variant: Option<&str>,
        value: Value<'_>,
    ) -> Result<Edited, EditError> {
        let (first, field) = path.split_once('.').unwrap_or((path, ""));
        let is_section = deal.section(first).is_some()
            || (deal.frontmatter().get(first).is_none()
                && (STANDARD_SECTIONS.contains(&first) || first.starts_with("x_")));
        if is_section && field.is_empty() {
            return Err(invalid(format!("`{first}` is a section; name one of its fields")));
        }
        if is_section {
            let slot = Slot::sole(deal, first, variant)?;
            let attribute = |body| self.attribute(body, slot.head, field);
            return self.finish(self.set_field(deal, &slot, field, value, attribute)?);
        }
        // A misspelt section would otherwise become a new entry of the frontmatter.
        let is_known = matches!(first, "frontmatter" | "quick_metrics" | "pipeline_state")
            || deal.frontmatter().at(first).is_some();
        if !is_known && !field.is_empty() {
            return Err(invalid(format!("`{first}` is neither a section nor in the frontmatter")));
        }
        if variant.is_some() {
            return Err(invalid("the frontmatter has no variants"));
        }
        let path = path.strip_prefix("frontmatter.").unwrap_or(path);
        // An identity that the deal lacks can still be supplied.
        if deal.frontmatter().stated(path).is_some() || !matches!(path, "deal_id" | "created") {
            frontmatter::require_mutable(path)?;
        }
        self.finish(self.set_frontmatter(deal, path, value)?)
    }

    /// `attribute` records in the new block where the value is from.
    pub(super) fn set_field(
        &self,
        deal: &Document,
        slot: &Slot<'_>,
        field: &str,
        value: Value<'_>,
        attribute: impl FnOnce(Body) -> Result<Body, EditError>,
    ) -> Result<Edited, EditError> {
        self.require_writable(field)?;
        let is_signed = slot.head.and_then(BlockSignature::of).is_some();
        let keep = self.keep_history || is_signed || self.policy(slot.head)?.is_some();
        let grant = self.admit(deal, slot, keep)?;
        if self.parent.is_some() {
            self.require_parent(slot)?;
        }
        slot.head.map(require_intact).transpose()?;
        let stamped = slot.head.filter(|head| head.meta().is_some_and(Value::is_object));
        let body = match stamped {
            Some(head) => self.restamp(Body::parse(head.content().raw().to_owned())?, slot)?,
            None => {
                let content = slot.head.map(|head| copies(head.content())).unwrap_or_default();
                self.body(&Draft::new(slot.section, content), slot, line_end(deal))?
            }
        };
        let body = attribute(body.put(field, New::Copy(value))?)?;
        let body = self.own(body)?.under(grant.as_ref())?;
        let fence = stamped.map_or_else(|| slot.new_fence(&body), |b| fence::revised(b, &body))?;
        slot.fill(deal, &fence, &body, keep, self.hash || is_signed)
    }

    /// The host owns most of `_meta`, and roles and overrides are a person's (Protocol V).
    fn require_writable(&self, field: &str) -> Result<(), EditError> {
        let cause = match splice::steps(field).unwrap_or_default()[..] {
            [Step::Name("_meta"), Step::Name("provenance" | "quality"), _, ..] => return Ok(()),
            [Step::Name("_meta"), ..] => "only the members of its provenance and quality can be",
            [Step::Name("_role" | "_overrides"), ..] if !self.is_person() => "only a person may",
            _ => return Ok(()),
        };
        Err(invalid(format!("`{field}` cannot be set: {cause}")))
    }

    /// Where the block says that this field was found some other way, records that a person typed
    /// it (Format 2.5f).
    fn attribute(
        &self,
        body: Body,
        head: Option<Block<'_>>,
        field: &str,
    ) -> Result<Body, EditError> {
        let head = head.filter(|_| self.is_person() && !field.starts_with('_'));
        let Some(content) = head.map(Block::content) else { return Ok(body) };
        let listed = override_index(content, field);
        let method = content.str_at("_meta.provenance.resolution");
        if listed.is_err() && method.is_none_or(|method| method.starts_with("user_")) {
            return Ok(body);
        }
        let mut entry = vec![("path", New::text(field)), ("source", New::text(self.source))];
        entry.extend(match content.stated(field) {
            Some(_) => vec![
                ("resolution", New::text("user_override")),
                ("reason", New::text("overridden")),
            ],
            None => vec![("resolution", New::text("user_input"))],
        });
        let index = listed.unwrap_or_else(|end| end);
        body.put(&format!("_overrides[{index}]"), New::Object(entry))
    }
}

/// The position of the last entry of `_overrides` for `field`, or else that of a new entry.
pub(super) fn override_index(content: Value<'_>, field: &str) -> Result<usize, usize> {
    let entries = || content.get("_overrides").into_iter().flat_map(Value::items);
    let listed = entries().enumerate().filter(|(_, entry)| entry.str_at("path") == Some(field));
    listed.last().map(|(index, _)| index).ok_or_else(|| entries().count())
}

/// A new revision carries the other fields over, so they must be here and be what was hashed.
pub(super) fn require_intact(head: Block<'_>) -> Result<(), EditError> {
    let (message, remedy) = if head.is_external() {
        ("this section's fields are in other files", "Change the part that holds the field.")
    } else if stated_hash(head).is_some() && require_head(head, Some(content_hash(head))).is_err() {
        (
            "the block has changed since it was hashed, and a new hash would hide that",
            "If you know why and accept the block, run `uwmd hash --write --rehash` first.",
        )
    } else {
        return Ok(());
    };
    Err(INVALID.finding(message).at_block(head).with_remedy(remedy).into())
}

//! Appending to the pipeline log (Format 4.18).

use uwmd_integrity::capability::Operation;
use uwmd_parse::{Document, Value};

use super::{Draft, EditError, Edited, Editor, LOG, Slot, provenance};
use crate::splice::New;

impl Editor<'_> {
    /// Adds a block with one entry, so that no earlier entry, hash or signature is touched.
    pub(crate) fn log(&self, deal: &Document, entry: New<'_>) -> Result<Edited, EditError> {
        let grant = self.token(deal, Operation::PipelineLogAppend, LOG)?;
        self.policy(None)?;
        let draft = Draft::new(LOG, vec![("entries", New::List(vec![entry]))]);
        self.write(deal, &Slot::log(deal), &draft, true, grant.as_ref())
    }

    /// A log entry of this writer with every member of Format 4.18, blank unless in `details`.
    pub(crate) fn entry<'e>(
        &self,
        deal: &Document,
        event: &str,
        status: &str,
        details: &[(&'e str, New<'e>)],
    ) -> New<'e> {
        const LISTS: [&str; 4] =
            ["input_sections", "output_sections", "flags_raised", "flags_cleared"];
        const BLANKS: [&str; 6] =
            ["duration_ms", "input_hash", "output_hash", "error_code", "error_message", "notes"];
        let earlier = deal.current(LOG).filter_map(|block| block.content().get("entries"));
        let number = earlier.flat_map(Value::items).count() + 1;
        let mut members = vec![
            ("entry_id", New::Text(format!("log-{}-{number}", self.now.unix()))),
            ("timestamp", New::text(self.now.as_str())),
            ("event_type", New::text(event)),
            ("agent_or_actor", New::text(self.agent().unwrap_or(self.actor))),
            ("section_affected", New::Null),
            ("status", New::text(status)),
        ];
        members.extend(LISTS.map(|name| (name, New::List(Vec::new()))));
        members.extend(BLANKS.map(|name| (name, New::Null)));
        provenance::patched(members, details)
    }
}

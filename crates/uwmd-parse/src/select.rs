//! Choosing one block of a section by variant and role (Format 5.3, Protocol VIII.2).

use std::fmt;

use serde::Serialize;

use crate::{Block, Section};

/// What a block is among its section's variants (Format 2.8).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// The generic statement.
    Primary,
    /// The senior debt.
    Senior,
    /// Junior debt.
    Junior,
    /// An aggregate.
    Summary,
    /// The detail behind an aggregate.
    Detail,
    /// A part of the property. It is read only when asked for by name.
    Component,
}

impl Role {
    /// The role with exactly this spelling.
    pub fn from_id(id: &str) -> Option<Self> {
        [Self::Primary, Self::Senior, Self::Junior, Self::Summary, Self::Detail, Self::Component]
            .into_iter()
            .find(|role| role.id() == id)
    }

    /// The spelling in `_role`.
    pub fn id(self) -> &'static str {
        match self {
            Self::Primary => "primary",
            Self::Senior => "senior",
            Self::Junior => "junior",
            Self::Summary => "summary",
            Self::Detail => "detail",
            Self::Component => "component",
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id())
    }
}

/// What a check tries before the generic order: a variant key, then a role.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[must_use]
pub struct Preference<'a> {
    variant: Option<&'a str>,
    role: Option<Role>,
}

impl<'a> Preference<'a> {
    /// The generic order alone.
    pub const NONE: Self = Self { variant: None, role: None };

    /// Prefers the variant with this key.
    pub const fn variant(self, key: &'a str) -> Self {
        Self { variant: Some(key), ..self }
    }

    /// Prefers the one block with this role.
    pub const fn role(self, role: Role) -> Self {
        Self { role: Some(role), ..self }
    }
}

/// The step of the order that chose a block.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Via {
    /// The preferred variant key.
    Preference,
    /// The preferred role.
    Role,
    /// The `primary` role.
    Primary,
    /// The variant `default`.
    Default,
    /// The variant `base`.
    Base,
    /// The only eligible variant.
    Sole,
    /// The block of a section without variants.
    Single,
}

/// A chosen block, and why it was chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selected<'a> {
    /// The block.
    pub block: Block<'a>,
    /// The step that chose it.
    pub via: Via,
}

/// Why no block was chosen. The file's order never breaks a tie.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unresolved {
    /// Several blocks claim a role that the order consults.
    #[error("more than one block has the role `{0}`")]
    RoleCollision(Role),
    /// Every block is a component or has an invalid role.
    #[error("every block is a component or has an invalid role")]
    NoneEligible,
    /// Several variants are eligible, and no step tells them apart.
    #[error("no variant is `primary`, `default` or `base`")]
    Ambiguous,
    /// The variant asked for by name is absent or has an invalid role.
    #[error("the variant asked for is absent or has an invalid role")]
    NoSuchVariant,
}

impl<'a> Section<'a> {
    /// The block that a cross-check reads (Format 5.3): the preferred variant, the preferred role,
    /// `primary`, `default`, `base`, then the only one. Components and invalid roles never count.
    ///
    /// # Errors
    /// When a consulted role is claimed twice, or no step applies.
    pub fn select(self, preference: Preference<'_>) -> Result<Selected<'a>, Unresolved> {
        self.select_among(preference, |_| true)
    }

    /// As [`select`](Self::select), among the blocks that `admits` accepts.
    ///
    /// # Errors
    /// As [`select`](Self::select).
    #[doc(hidden)]
    pub fn select_among(
        self,
        preference: Preference<'_>,
        admits: impl Fn(Block<'a>) -> bool,
    ) -> Result<Selected<'a>, Unresolved> {
        let eligible = || {
            let counts =
                |block: &Block<'a>| matches!(block.role(), Ok(r) if r != Some(Role::Component));
            self.blocks().filter(counts).filter(|&block| admits(block))
        };
        let chosen = |via| move |block| Ok(Selected { block, via });
        let by_key =
            |key, via| eligible().find(|block| block.variant_key() == key).map(chosen(via));
        let by_role = |role, via| {
            let mut holders = eligible().filter(|block| block.role().ok() == Some(Some(role)));
            let first = holders.next().map(chosen(via))?;
            Some(holders.next().map_or(first, |_| Err(Unresolved::RoleCollision(role))))
        };
        let only = |via| match (eligible().next(), eligible().nth(1)) {
            (None, _) => Err(Unresolved::NoneEligible),
            (Some(block), None) => chosen(via)(block),
            (Some(_), Some(_)) => Err(Unresolved::Ambiguous),
        };
        if !self.has_variants() {
            return only(Via::Single);
        }
        (preference.variant.and_then(|key| by_key(key, Via::Preference)))
            .or_else(|| by_role(preference.role?, Via::Role))
            .or_else(|| by_role(Role::Primary, Via::Primary))
            .or_else(|| by_key("default", Via::Default))
            .or_else(|| by_key("base", Via::Base))
            .unwrap_or_else(|| only(Via::Sole))
    }

    /// The block that a calculation reads (Protocol VIII.2): exactly `variant` if one is named,
    /// even a component; else the block of a section without variants, whatever its role; else by
    /// `role` and the generic order.
    ///
    /// # Errors
    /// When the named variant is absent or has an invalid role, or as [`select`](Self::select).
    pub fn select_input(
        self,
        variant: Option<&str>,
        role: Option<Role>,
    ) -> Result<Block<'a>, Unresolved> {
        match (variant, self.blocks().next()) {
            (Some(key), _) => self
                .variant(key)
                .filter(|block| block.role().is_ok())
                .ok_or(Unresolved::NoSuchVariant),
            (None, Some(block)) if !self.has_variants() && self.blocks().len() == 1 => Ok(block),
            (None, _) => self.select(Preference { variant: None, role }).map(|chosen| chosen.block),
        }
    }
}

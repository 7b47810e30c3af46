//! The modules that are loaded together (Protocol VII.2 to VII.4, X.1.4 and X.2.3).

use std::collections::{HashMap, HashSet};

use uwmd_integrity::KeyStore;
use uwmd_parse::{Finding, Rule, Value};

use super::manifest::{reads, text};
use super::{Module, Refusal, SignaturePolicy, codes, range};

/// A kind of declaration whose names all loaded modules share.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Space {
    Section,
    Calculation,
    View,
}

impl Space {
    const ALL: [Self; 3] = [Self::Section, Self::Calculation, Self::View];

    /// The manifest's list, the member that names an entry, and the rule of a conflict.
    const fn parts(self) -> (&'static str, &'static str, Rule) {
        match self {
            Self::Section => ("sections", "id", codes::SECTION_CONFLICT),
            Self::Calculation => ("calculations", "id", codes::CALCULATION_CONFLICT),
            Self::View => ("view_models", "section_id", codes::VIEW_CONFLICT),
        }
    }

    fn names(self, module: &Module) -> impl Iterator<Item = (&str, Value<'_>)> {
        let (list, member, _) = self.parts();
        let names = module.list(list).filter_map(move |entry| entry.get(member));
        names.filter_map(|name| Some((name.as_str()?, name)))
    }
}

/// A declaration: the position of its module, and its own among that module's.
#[derive(Debug, Clone, Copy)]
struct Declarer {
    module: usize,
    position: usize,
}

/// The modules that a host has loaded, in order, and the terms on which it loads more.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Registry {
    pub(super) policy: SignaturePolicy,
    keys: KeyStore,
    profiles: Vec<String>,
    pub(super) modules: Vec<Module>,
    /// Modules that are known only for the fallbacks of their classes.
    pub(super) known: Vec<Module>,
    /// For each module, the positions of those that it depends on, directly or not.
    ancestors: Vec<HashSet<usize>>,
    /// Each declaration of a name replaces the one before.
    declarers: HashMap<(Space, String), Vec<Declarer>>,
    notes: Vec<Finding>,
}

impl Registry {
    /// No modules, signatures ignored, and a Verifier host with the `module` profile alone.
    pub fn new() -> Self {
        Self::default()
    }

    /// Holds the modules that are loaded from now on to `policy`, trusting `keys`.
    pub fn signatures(self, policy: SignaturePolicy, keys: KeyStore) -> Self {
        Self { policy, keys, ..self }
    }

    /// Says that the host has this profile of Protocol II.3 too, which a module may require.
    pub fn profile(mut self, name: impl Into<String>) -> Self {
        self.profiles.push(name.into());
        self
    }

    /// Loads a module, after those that it depends on.
    ///
    /// # Errors
    /// A signature that the policy does not accept, a profile that the host lacks, a dependency
    /// that is not met, and any conflict with a loaded module. The registry is then unchanged.
    pub fn load(&mut self, module: Module) -> Result<(), Refusal> {
        self.authenticate(&module)?;
        let mut findings = self.lacking_profiles(&module);
        if let Some((_, twin)) = self.find(module.id()) {
            let finding = codes::LOADED_TWICE.finding(format!("`{}` is loaded already", twin.id()));
            findings.push(finding.at_member(module.manifest(), "id"));
        }
        let parents = self.parents(&module, &mut findings);
        Refusal::of(findings)?;

        let mut next = self.clone();
        let mut findings = next.declare_classes(&module);
        findings.extend(next.declare(&module, &parents));
        let inherited = parents.iter().flat_map(|&parent| &self.ancestors[parent]);
        next.ancestors.push(inherited.chain(&parents).copied().collect());
        next.modules.push(module);
        findings.extend(next.stranded_readers());
        Refusal::of(findings)?;
        *self = next;
        Ok(())
    }

    /// Holds a module's class declarations without loading it: a deal of such a class is read as
    /// degraded, through its fallback (Protocol X.2.2).
    ///
    /// # Errors
    /// A signature that the policy does not accept, and a class that is known with another fallback.
    pub fn know(&mut self, module: Module) -> Result<(), Refusal> {
        self.authenticate(&module)?;
        let conflict = |class: Value<'_>| {
            let id = text(class, "id");
            let mut earlier = self.known.iter().filter_map(|known| known.declaration(id));
            let other = earlier.find(|it| text(*it, "fallback") != text(class, "fallback"))?;
            let message = format!("another known module gives `{id}` another fallback");
            let finding = codes::CLASS_CONFLICT.finding(message).at_member(class, "id");
            Some(finding.with_related(other.location(), "its declaration"))
        };
        Refusal::of(module.list("declares_asset_classes").filter_map(conflict).collect())?;
        self.known.push(module);
        Ok(())
    }

    /// The loaded modules, in order.
    pub fn modules(&self) -> &[Module] {
        &self.modules
    }

    /// What is worth knowing about the set, such as two classes with one display name.
    pub fn notes(&self) -> &[Finding] {
        &self.notes
    }

    /// The view model that is in effect for a section (Protocol VII.3).
    pub fn view_model(&self, section: &str) -> Option<Value<'_>> {
        let Declarer { module, position } = self.owner(Space::View, section)?;
        self.modules.get(module)?.list("view_models").nth(position)
    }

    pub(super) fn find(&self, id: &str) -> Option<(usize, &Module)> {
        self.modules.iter().enumerate().find(|(_, module)| module.id() == id)
    }

    fn owner(&self, space: Space, name: &str) -> Option<Declarer> {
        self.declarers.get(&(space, name.to_owned()))?.last().copied()
    }

    /// The position of the module whose declaration of `name` is in effect.
    pub(super) fn owner_of(&self, space: Space, name: &str) -> Option<usize> {
        self.owner(space, name).map(|owner| owner.module)
    }

    fn authenticate(&self, module: &Module) -> Result<(), Refusal> {
        match (self.policy, module.key_id()) {
            (SignaturePolicy::Ignore, _) | (SignaturePolicy::VerifyIfPresent, None) => Ok(()),
            _ => module.verify_signature(&self.keys),
        }
    }

    /// Protocol VII.4. A Verifier is of the higher tier, so only profiles can be lacking.
    fn lacking_profiles(&self, module: &Module) -> Vec<Finding> {
        let has = |name: &str| name == "module" || self.profiles.iter().any(|held| held == name);
        let lacking = module.list("requires_profiles").filter(|it| !it.as_str().is_some_and(has));
        let refuse = |profile: Value<'_>| {
            codes::HOST.finding(format!("this host lacks the profile {profile}")).at(profile)
        };
        lacking.map(refuse).collect()
    }

    /// The positions of the modules that `module` names in `depends_on`.
    fn parents(&self, module: &Module, findings: &mut Vec<Finding>) -> Vec<usize> {
        let parent = |entry: Value<'_>| {
            let (id, wanted) = (text(entry, "id"), text(entry, "version"));
            let Some((position, parent)) = self.find(id) else {
                let message = format!("`{id}` is needed, but is not loaded before this module");
                findings.push(codes::DEPENDENCY_MISSING.finding(message).at_member(entry, "id"));
                return None;
            };
            if let Some(objection) = range::objection(wanted, "the loaded", &parent.0.version) {
                let message = format!("`{id}` is needed at `{wanted}`, {objection}");
                findings
                    .push(codes::DEPENDENCY_VERSION.finding(message).at_member(entry, "version"));
            }
            Some(position)
        };
        module.list("depends_on").filter_map(parent).collect()
    }

    /// Protocol X.2.3.
    fn declare_classes(&mut self, module: &Module) -> Vec<Finding> {
        const LIST: &str = "declares_asset_classes";
        let (mut ids, mut names, mut findings) = (HashMap::new(), HashMap::new(), Vec::new());
        let earlier =
            self.modules.iter().flat_map(|loaded| loaded.list(LIST)).map(|it| (it, false));
        for (class, is_new) in earlier.chain(module.list(LIST).map(|it| (it, true))) {
            let (id, name) = (text(class, "id"), text(class, "display_name"));
            match (ids.insert(id, class), names.insert(name, class)) {
                (Some(first), _) => {
                    let message = format!("another loaded module declares the class `{id}`");
                    let finding = codes::CLASS_CONFLICT.finding(message).at_member(class, "id");
                    findings.push(finding.with_related(first.location(), "its declaration"));
                }
                (None, Some(first)) if is_new => {
                    let message =
                        format!("`{id}` and `{}` are both called {name}", text(first, "id"));
                    let note = codes::NAME_CONFLICT.finding(message);
                    self.notes.push(note.at_member(class, "display_name").without_field());
                }
                _ => {}
            }
        }
        findings
    }

    /// Puts the declarations of `module`, which will be the next, in effect (Protocol VII.3).
    fn declare(&mut self, module: &Module, parents: &[usize]) -> Vec<Finding> {
        let (index, mut findings) = (self.modules.len(), Vec::new());
        for space in Space::ALL {
            for (position, (name, value)) in space.names(module).enumerate() {
                let owner = self.owner_of(space, name);
                if let Some((owner, other)) = owner.and_then(|at| Some((at, self.modules.get(at)?)))
                {
                    if !parents.contains(&owner) {
                        let message = format!(
                            "`{}` declares `{name}` too, and this module does not depend on it",
                            other.id()
                        );
                        findings.push(space.parts().2.finding(message).at(value));
                        continue;
                    }
                    findings.extend(narrowed(module, other, value));
                }
                let declarers = self.declarers.entry((space, name.to_owned())).or_default();
                declarers.push(Declarer { module: index, position });
            }
        }
        findings
    }

    /// The calculations that read a replaced one but might run before its replacement (Protocol
    /// VII.3, rule 1).
    fn stranded_readers(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (index, module) in self.modules.iter().enumerate() {
            for (position, (entry, calculation)) in module.calculations().enumerate() {
                let reader = Declarer { module: index, position };
                let stranded =
                    reads(calculation).find_map(|it| Some((it, self.strander(reader, it)?)));
                findings.extend(stranded.map(|(name, replacer)| {
                    let (id, replacer) = (text(entry, "id"), replacer.id());
                    let message = format!(
                        "`{id}` reads `{name}`, which `{replacer}` replaces, and may run before it"
                    );
                    codes::READER_STRANDED.finding(message).at_member(entry, "formula")
                }));
            }
        }
        findings
    }

    /// The module whose replacement of `name` is not sure to come before `reader`.
    fn strander(&self, reader: Declarer, name: &str) -> Option<&Module> {
        let declarers = self.declarers.get(&(Space::Calculation, name.to_owned()))?;
        let (first, replacements) = declarers.split_first()?;
        let never_had_it = reader.module == first.module && reader.position < first.position;
        let comes_first = |replacement: &&Declarer| {
            (reader.module == replacement.module && reader.position > replacement.position)
                || self.ancestors[reader.module].contains(&replacement.module)
        };
        let late = replacements.iter().find(|it| !never_had_it && !comes_first(it))?;
        self.modules.get(late.module)
    }
}

/// Protocol VII.3, rule 2.
fn narrowed(replacer: &Module, original: &Module, name: Value<'_>) -> Option<Finding> {
    let left_out = match original.classes().find(|class| !replacer.applies_to(Some(class))) {
        Some(class) => format!("`{class}`"),
        None if original.applies_to(None) && !replacer.applies_to(None) => "every class".to_owned(),
        None => return None,
    };
    let message = format!(
        "this replaces {name} of `{}`, which unlike it applies to {left_out}",
        original.id()
    );
    Some(codes::SCOPE_NARROWED.finding(message).at(name))
}

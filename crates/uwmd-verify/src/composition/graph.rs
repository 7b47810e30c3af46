//! The shape of a composite: order, depth and cycles, without recursion (Composition 4.1 to 4.3).

use std::collections::{HashMap, HashSet, VecDeque};

/// How large a composite may be (Composition 4.2).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[must_use]
pub struct Bounds {
    pub(super) depth: usize,
    pub(super) members: usize,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { depth: Self::DEFAULT_DEPTH, members: Self::DEFAULT_MEMBERS }
    }
}

impl Bounds {
    /// The standard's bound on levels. A record on its own is one level.
    #[doc(hidden)]
    pub const DEFAULT_DEPTH: usize = 8;
    /// The standard's bound on members.
    #[doc(hidden)]
    pub const DEFAULT_MEMBERS: usize = 4096;

    /// The standard's bounds: 8 levels, of which a record on its own is one, and 4,096 members.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the most levels.
    pub fn max_depth(self, depth: usize) -> Self {
        Self { depth, ..self }
    }

    /// Sets the most members.
    pub fn max_members(self, members: usize) -> Self {
        Self { members, ..self }
    }
}

/// Members by their index. An edge leads from a child to the parent that it contributes to.
#[derive(Debug)]
pub(super) struct Graph {
    parents: Vec<Vec<usize>>,
    children: Vec<Vec<usize>>,
}

impl Graph {
    pub(super) fn new(members: usize, edges: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut graph = Self { parents: vec![vec![]; members], children: vec![vec![]; members] };
        for (child, parent) in edges {
            graph.parents[child].push(parent);
            graph.children[parent].push(child);
        }
        graph
    }

    /// Each member after all its children, with the number of levels from it down. Otherwise a
    /// cycle, each member of which contributes to the next.
    pub(super) fn leaves_first(&self) -> Result<Vec<(usize, usize)>, Vec<usize>> {
        let mut waiting: Vec<_> = self.children.iter().map(Vec::len).collect();
        let mut ready: VecDeque<_> =
            (0..waiting.len()).filter(|&it| waiting[it] == 0).map(|leaf| (leaf, 1)).collect();
        let mut order = Vec::with_capacity(waiting.len());
        // The queue is in order of levels, so a parent's last child is its tallest.
        while let Some((member, levels)) = ready.pop_front() {
            order.push((member, levels));
            for &parent in &self.parents[member] {
                waiting[parent] -= 1;
                if waiting[parent] == 0 {
                    ready.push_back((parent, levels + 1));
                }
            }
        }
        // Whatever still waits is in or above a cycle, whether or not a root leads to it.
        let (mut path, mut places) = (Vec::new(), HashMap::new());
        let mut next = (0..waiting.len()).find(|&it| waiting[it] > 0);
        while let Some(member) = next {
            if let Some(start) = places.insert(member, path.len()) {
                return Err(path.drain(start..).rev().collect());
            }
            path.push(member);
            next = self.children[member].iter().copied().find(|&it| waiting[it] > 0);
        }
        Ok(order)
    }

    /// Each ancestor once, with its fewest hops from `member`, nearest first.
    pub(super) fn ancestors(&self, member: usize) -> Vec<(usize, usize)> {
        let (mut found, mut seen) = (vec![(member, 0)], HashSet::from([member]));
        let mut done = 0;
        while let Some(&(child, distance)) = found.get(done) {
            let parents = self.parents[child].iter().filter(|&&parent| seen.insert(parent));
            found.extend(parents.map(|&parent| (parent, distance + 1)));
            done += 1;
        }
        found.split_off(1)
    }
}

//! Finding a member of a very large object without reading all of its names each time.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use crate::Value;

/// The members that are looked through one by one. No object of a real deal has more.
pub(crate) const NARROW: usize = 128;

/// For each larger object that has been searched, its members in the order of their names.
#[derive(Default)]
pub(crate) struct Wide(Mutex<BTreeMap<u32, Box<[u32]>>>);

impl Wide {
    #[cold]
    pub(crate) fn get<'a>(&self, object: Value<'a>, name: &str) -> Option<Value<'a>> {
        let member = |index| Value { index, ..object };
        let key = |&index: &u32| member(index).key();
        let mut objects = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let sorted = objects.entry(object.index).or_insert_with(|| {
            let mut members: Box<[_]> = object.children().map(|it| it.index).collect();
            members.sort_by_key(key);
            members
        });
        let found = sorted.get(sorted.partition_point(|it| key(it) < Some(name)));
        found.filter(|it| key(it) == Some(name)).copied().map(member)
    }
}

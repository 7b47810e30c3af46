//! Work on all cores, with the results in order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;

/// How far each thread may run ahead of a slow item. It bounds the results that are held.
const LEAD: usize = 32;
const MOST_THREADS: usize = 256;
/// A main thread's, so that no file is too deep for one thread and fine for another.
const STACK: usize = 8 << 20;

struct Queue<R, F, E> {
    started: usize,
    taken: usize,
    waiting: BTreeMap<usize, R>,
    take: F,
    outcome: Result<(), E>,
}

/// Gives `take` the `work` of each item, in the items' order, and stops at its first error.
///
/// The calling thread is one of the `jobs`, so one item or one job starts no thread. Whichever
/// thread finishes the item that is due calls `take`, so none is woken just to write. `work` must
/// not panic.
pub(super) fn in_order<T: Sync, R: Send, E: Send>(
    items: &[T],
    jobs: Option<NonZeroUsize>,
    work: impl Fn(&T) -> R + Sync,
    take: impl FnMut(&T, R) -> Result<(), E> + Send,
) -> Result<(), E> {
    let jobs = jobs.or_else(|| thread::available_parallelism().ok().filter(|_| items.len() > 1));
    let jobs = jobs.map_or(1, NonZeroUsize::get).min(items.len()).min(MOST_THREADS);
    let queue = Queue { started: 0, taken: 0, waiting: BTreeMap::new(), take, outcome: Ok(()) };
    let (shared, moved) = (Mutex::new(queue), Condvar::new());
    let run = || {
        let mut guard = shared.lock().ok()?;
        while guard.outcome.is_ok() && guard.started < items.len() {
            if guard.started - guard.taken >= LEAD * jobs {
                guard = moved.wait(guard).ok()?;
                continue;
            }
            let at = guard.started;
            guard.started += 1;
            drop(guard);
            let result = work(&items[at]);
            guard = shared.lock().ok()?;
            let queue = &mut *guard;
            queue.waiting.insert(at, result);
            while queue.outcome.is_ok()
                && let Some(result) = queue.waiting.remove(&queue.taken)
            {
                queue.outcome = (queue.take)(&items[queue.taken], result);
                queue.taken += 1;
            }
            moved.notify_all();
        }
        Some(())
    };
    thread::scope(|scope| {
        for _ in 1..jobs {
            // Where the system has no more threads, fewer do the same work.
            let _ = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, run);
        }
        run();
    });
    shared.into_inner().unwrap_or_else(PoisonError::into_inner).outcome
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    #[test]
    fn a_slow_item_changes_no_order_and_holds_the_others_back() {
        let (items, done): (Vec<usize>, _) = ((0..1000).collect(), AtomicUsize::new(0));
        let work = |&item: &usize| {
            while item == 0 && done.load(SeqCst) < 4 * LEAD - 1 {
                thread::yield_now();
            }
            done.fetch_add(1, SeqCst);
            item
        };
        let mut seen = Vec::new();
        let outcome = in_order(&items, NonZeroUsize::new(4), work, |_, item| {
            seen.push(item);
            if done.load(SeqCst) > item + 4 * LEAD { Err(item) } else { Ok(()) }
        });
        assert_eq!((outcome, seen), (Ok(()), items));
    }

    #[test]
    fn no_more_threads_start_than_the_limit() {
        let (all_busy, mut seen) =
            (std::sync::Barrier::new(MOST_THREADS), std::collections::HashSet::new());
        let work = |&item: &usize| {
            if item < MOST_THREADS {
                all_busy.wait();
            }
            thread::current().id()
        };
        let items: Vec<_> = (0..4 * MOST_THREADS).collect();
        let outcome = in_order(&items, NonZeroUsize::new(MOST_THREADS + 1), work, |_, id| {
            seen.insert(id);
            Ok::<_, ()>(())
        });
        assert_eq!((outcome, seen.len()), (Ok(()), MOST_THREADS));
    }

    #[test]
    fn one_item_stays_on_the_calling_thread() {
        let (here, work) = (thread::current().id(), |_: &u8| thread::current().id());
        assert_eq!(in_order(&[0], NonZeroUsize::new(8), work, |_, id| Err(id)), Err(here));
    }

    #[test]
    fn an_error_ends_the_work() {
        let done = AtomicUsize::new(0);
        let work = |_: &u8| done.fetch_add(1, SeqCst);
        assert_eq!(in_order(&[0; 1000], NonZeroUsize::new(2), work, |_, _| Err(7)), Err(7));
        assert!(done.load(SeqCst) <= 2 * LEAD);
    }
}

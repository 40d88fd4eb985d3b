//! Sharing a list of jobs between threads.
//!
//! An operation is many short lists with stretches of one thread between them. Waking a thread takes as long as a whole small
//! boolean step, so a few of rayon's threads stay awake for about a millisecond after each list. Sharing then costs so little
//! that no caller has to guess whether its list is worth it.
//!
//! The caller starts on the items at once, and whoever is free joins in. Who does which item never shows in a result. A thread
//! that waits for the others takes on any job, so **nothing may be shared out while a lock or a `OnceLock` is held**: see [`once`].

use super::work;
use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, OnceLock};

/// A thread looks for work this many times before it sleeps, and lets other programs run between two looks.
const MOST_LOOKS: usize = 2000;
const MOST_AWAKE: usize = 3;
/// A long list is handed out in about this many runs for each thread.
const RUNS_EACH: usize = 16;

/// The threads that have been asked to stay awake, and those of them that have nothing to do.
static AWAKE: AtomicUsize = AtomicUsize::new(0);
static IDLE: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// Whether this thread has work of its own to go back to.
    static IS_BUSY: Cell<bool> = const { Cell::new(false) };
}

/// Marks this thread as busy, until it is dropped.
struct Busy {
    was_busy: bool,
}

impl Busy {
    fn start() -> Self {
        Self { was_busy: IS_BUSY.replace(true) }
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        IS_BUSY.set(self.was_busy);
    }
}

/// Takes on other threads' jobs until `is_done`, or until there have been none for a while.
fn help_until(is_done: impl Fn() -> bool) {
    let mut looks = 0;
    while looks < MOST_LOOKS && !is_done() {
        if rayon::yield_now() == Some(rayon::Yield::Executed) {
            looks = 0;
        } else {
            looks += 1;
            std::thread::yield_now();
        }
    }
}

fn keep_one_more_awake(threads: usize) {
    let most = MOST_AWAKE.min(threads - 1);
    if AWAKE.fetch_update(Relaxed, Relaxed, |awake| (awake < most).then_some(awake + 1)).is_ok() {
        rayon::spawn(|| {
            let busy = Busy::start();
            if !busy.was_busy {
                IDLE.fetch_add(1, Relaxed);
                help_until(|| false);
                IDLE.fetch_sub(1, Relaxed);
            }
            AWAKE.fetch_sub(1, Relaxed);
        });
    }
}

/// Numbered jobs that are being shared out.
struct List<'a> {
    job: &'a (dyn Fn(usize) + Sync),
    count: usize,
    run: usize,
    next: AtomicUsize,
    /// The helpers that have been called, and those of them that have not finished.
    called: AtomicUsize,
    pending: AtomicUsize,
    threads: usize,
    flag: Option<work::Cancel>,
    /// The helpers' work, which counts for the caller.
    work: AtomicU64,
}

impl List<'_> {
    fn take(&self) -> Option<std::ops::Range<usize>> {
        let first = self.next.fetch_add(self.run, Relaxed);
        (first < self.count).then(|| first..self.count.min(first + self.run))
    }

    /// Does jobs until none is left. First it calls for up to `helpers` more threads, if there is enough for them.
    fn drain<'s>(&'s self, scope: &rayon::Scope<'s>, helpers: usize) {
        let Some(first) = self.take() else { return };
        for _ in (0..helpers).filter(|_| first.end < self.count && self.called.fetch_add(1, Relaxed) + 1 < self.threads)
        {
            self.pending.fetch_add(1, Relaxed);
            scope.spawn(|scope| {
                let _busy = Busy::start();
                self.work.fetch_add(work::on_behalf(self.flag.as_ref(), || self.drain(scope, 2)).1, Relaxed);
                self.pending.fetch_sub(1, Relaxed);
            });
        }
        [first].into_iter().chain(std::iter::from_fn(|| self.take())).flatten().for_each(self.job);
    }
}

/// Not generic, so that rayon's machinery is compiled once.
fn share_out(count: usize, threads: usize, job: &(dyn Fn(usize) + Sync)) {
    let _busy = Busy::start();
    keep_one_more_awake(threads);
    // A thread that is not rayon's cannot take back its call for help, and would have to wait for an answer.
    let mut done = 0;
    while done < count && rayon::current_thread_index().is_none() && IDLE.load(Relaxed) == 0 {
        job(done);
        done += 1;
    }
    let (called, pending, work) = Default::default();
    let (run, next, flag) = (count.div_ceil(RUNS_EACH * threads), done.into(), work::watched());
    let list = List { job, count, run, next, called, pending, threads, flag, work };
    rayon::in_place_scope(|scope| {
        list.drain(scope, 1);
        help_until(|| list.pending.load(Relaxed) == 0);
    });
    work::spend(list.work.into_inner());
}

/// Maps `items` in order, on as many threads as are free.
pub fn map_all<'a, T: Sync, U: Send>(items: &'a [T], f: impl Fn(&'a T) -> U + Sync) -> Vec<U> {
    let (f, threads): (&(dyn Fn(&'a T) -> U + Sync), _) = (&f, rayon::current_num_threads());
    if items.len().min(threads) < 2 {
        return items.iter().map(f).collect();
    }
    let slots: Vec<Mutex<Option<U>>> = items.iter().map(|_| Mutex::new(None)).collect();
    share_out(items.len(), threads, &|i| {
        let made = f(&items[i]);
        _ = slots[i].lock().map(|mut slot| *slot = Some(made));
    });
    slots.into_iter().filter_map(|slot| slot.into_inner().ok()?).collect()
}

/// The same, for items that `f` takes over.
pub(crate) fn map_each<T: Send, U: Send>(items: impl IntoIterator<Item = T>, f: impl Fn(T) -> U + Sync) -> Vec<U> {
    let slots = Vec::from_iter(items.into_iter().map(|item| Mutex::new(Some(item))));
    let take = |slot: &Mutex<Option<T>>| slot.lock().ok()?.take();
    map_all(&slots, |slot| f(take(slot).expect("each job is done once")))
}

/// Does two jobs, side by side if a thread is free.
pub fn both<A: Send, B: Send>(first: impl Fn() -> A + Sync, second: impl Fn() -> B + Sync) -> (A, B) {
    let mut made = map_all(&[true, false], |&is_first| (is_first.then(&first), (!is_first).then(&second))).into_iter();
    made.next().and_then(|made| made.0).zip(made.next().and_then(|made| made.1)).expect("each job is done once")
}

/// The value of a cell whose finding may be shared out. It is found with the cell unlocked, since a thread that waits for others
/// may be given a job that asks for the same.
pub fn once<T>(cell: &OnceLock<T>, find: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = work::uncounted(find);
        cell.get_or_init(|| value)
    })
}

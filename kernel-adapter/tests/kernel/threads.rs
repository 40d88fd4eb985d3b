//! Lists that are shared out give what one thread would.

use kernel_adapter::numeric::{map_all, once};
use std::sync::OnceLock;

/// The sum of 0 to `count` less one, by lists within lists that all ask for one cell, which is itself worked out by a list.
fn nested_sum(count: u64) -> u64 {
    let (cell, all) = (OnceLock::new(), Vec::from_iter(0..count));
    let rows = Vec::from_iter(all.chunks(7));
    let one = || *once(&cell, || map_all(&all, |&each| u64::from(each == 0)).into_iter().sum::<u64>());
    map_all(&rows, |row| map_all(row, |&each| each * one()).into_iter().sum::<u64>()).into_iter().sum()
}

#[test]
fn every_job_is_done_once_and_in_its_place_on_any_threads() {
    let check = || {
        for count in (0..70).chain([1000, 5001]) {
            assert!(
                map_all(&Vec::from_iter(0..count), |&each| 2 * each).into_iter().eq((0..count).map(|each| 2 * each))
            );
            assert_eq!(nested_sum(count), count * count.saturating_sub(1) / 2);
        }
    };
    std::thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(check)));
    for threads in [1, 2, 9] {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(check);
    }
}

#[test]
fn a_panic_in_any_job_reaches_the_caller_and_spoils_no_later_list() {
    for doomed in [0, 50, 99] {
        let all = Vec::from_iter(0..100);
        let job = |&each: &usize| (each == doomed).then(|| std::panic::resume_unwind(Box::new(each))).is_some();
        assert_eq!(std::panic::catch_unwind(|| map_all(&all, job)).unwrap_err().downcast_ref(), Some(&doomed));
        assert_eq!(nested_sum(100), 4950);
    }
}

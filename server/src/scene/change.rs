//! Changes to the scene directory that are all or nothing, also if the process is killed or the power fails.
//!
//! A change first writes its files into `.occtmcp/pending`, and then a plan that lists them. From the moment the plan is
//! there the change has happened: the files are moved into place, the manifest last, and whoever next takes the lock
//! finishes the job if this process did not live to. With no plan, pending files are rubbish.
//!
//! The disk must have the files before it has the plan. Waiting for each would cost more than building a small part, so
//! the plan carries a copy of the small ones, and the caller waits for that alone. The files themselves are synced
//! afterwards. The plan stays until the next change, under another name, to mend any that a power cut tore.

use super::store::{Contents, MANIFEST, OWN_FOLDER, Pending, spliced, stays_inside};
use crate::disk;
use kernel_adapter::numeric::both;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// A larger file is synced by itself, and not copied into the plan.
const LARGEST_COPY: usize = 256 << 10;
/// A disk writes whole sectors of at least this many bytes.
const SECTOR: usize = 512;
const DRAFT: &str = "draft";
const PLAN: &str = "plan";
/// The plan that was carried out last.
const LAST: &str = "last";

/// On disk it is one line of JSON, and then the copies and the shared pieces, end to end.
#[derive(Default, Serialize, Deserialize)]
struct Plan {
    /// Where each pending file goes, by its number.
    moves: Vec<String>,
    deletions: Vec<String>,
    /// The number and the length of each file that is copied.
    #[serde(default)]
    copies: Vec<(usize, usize)>,
    /// The length of each piece that several files have, and that their copies leave out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    shared: Vec<usize>,
    /// By the number of a file: where in its copy such a piece goes, and which.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    splices: BTreeMap<usize, (usize, usize)>,
}

/// The copy of a pending file.
struct Copied<'a> {
    number: usize,
    own: &'a [u8],
    shared: Option<(usize, &'a [u8])>,
}

impl Copied<'_> {
    fn bytes(&self) -> Cow<'_, [u8]> {
        spliced(self.own, self.shared)
    }
}

impl Plan {
    /// Notes the files that are small enough to be copied. Gives their copies, and then the shared pieces.
    fn note_copies<'a>(&mut self, files: &[&'a Contents]) -> Vec<&'a [u8]> {
        let (mut copies, mut shared, mut known) = (Vec::new(), Vec::new(), BTreeMap::new());
        for (number, file) in files.iter().enumerate().filter(|(_, file)| file.len() <= LARGEST_COPY) {
            self.copies.push((number, file.own.len()));
            copies.push(&file.own[..]);
            if let Some((at, piece)) = &file.shared {
                let which = *known.entry(piece.as_ptr()).or_insert(shared.len());
                shared.extend((which == shared.len()).then_some(&piece[..]));
                self.splices.insert(number, (*at, which));
            }
        }
        self.shared = shared.iter().map(|piece| piece.len()).collect();
        [copies, shared].concat()
    }

    /// Nothing, if the plan is torn.
    fn parse(bytes: &[u8]) -> Option<(Self, Vec<Copied<'_>>)> {
        let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
        let plan: Self = serde_json::from_slice(parts.next()?).ok()?;
        let mut rest = parts.next().unwrap_or_default();
        let lengths = plan.copies.iter().map(|copy| copy.1).chain(plan.shared.iter().copied());
        let pieces: Vec<&[u8]> = lengths.map(|length| rest.split_off(..length)).collect::<Option<_>>()?;
        let copy = |(&(number, length), &own): (&(usize, usize), _)| {
            let shared = match plan.splices.get(&number) {
                Some(&(at, piece)) => Some((at, *pieces[plan.copies.len()..].get(piece).filter(|_| at <= length)?)),
                None => None,
            };
            (number < plan.moves.len()).then_some(Copied { number, own, shared })
        };
        let copies = plan.copies.iter().zip(&pieces).map(copy).collect::<Option<_>>()?;
        plan.moves.iter().chain(&plan.deletions).all(|name| stays_inside(name)).then_some((plan, copies))
    }
}

/// Whether `found` is what is left of `written` when some of its sectors never reached the disk.
fn is_torn(found: &[u8], written: &[u8]) -> bool {
    let is_cut_or_whole =
        found.len() == written.len() || (found.len() < written.len() && found.len().is_multiple_of(SECTOR));
    let is_kept_or_blank = |(found, written): (&[u8], &[u8])| found == written || found.iter().all(|&byte| byte == 0);
    found != written && is_cut_or_whole && found.chunks(SECTOR).zip(written.chunks(SECTOR)).all(is_kept_or_blank)
}

fn unless_missing(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// Makes the changes to one scene directory. Its caller holds the directory's lock.
pub struct Changes {
    folder: PathBuf,
    syncer: disk::Syncer,
    /// The file of the last plan that this process carried out, whose files the syncer was given.
    last: Option<disk::Entry>,
}

impl Changes {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), syncer: disk::Syncer::new(), last: None }
    }

    fn pending(&self, name: impl ToString) -> PathBuf {
        self.folder.join(OWN_FOLDER).join("pending").join(name.to_string())
    }

    /// Makes the folder for pending files, if it is missing. The disk takes the new folders while the change is worked out.
    pub fn prepare(&mut self) -> io::Result<()> {
        let pending = self.pending("");
        if !disk::is_folder(&pending) {
            disk::create_dir_all(&pending)?;
            self.syncer.start(pending.ancestors().take(3).map(Path::to_path_buf).collect());
        }
        Ok(())
    }

    /// Whether a process died in the middle of a change.
    pub fn is_unfinished(&self) -> bool {
        disk::exists(&self.pending(PLAN))
    }

    pub fn finish(&self) -> io::Result<()> {
        let finish = |bytes: Vec<u8>| {
            let Some((plan, copies)) = Plan::parse(&bytes) else { return disk::remove_dir_all(self.pending("")) };
            for copy in copies.into_iter().filter(|copy| disk::exists(&self.pending(copy.number))) {
                disk::write(self.pending(copy.number), copy.bytes())?;
            }
            self.carry_out(&plan)
        };
        unless_missing(disk::read(self.pending(PLAN)).and_then(finish))
    }

    /// Puts right the files of the last change that a power cut tore. One that was edited or removed is left alone.
    pub fn mend(&self) {
        let bytes = disk::read(self.pending(LAST)).unwrap_or_default();
        let Some((plan, copies)) = Plan::parse(&bytes) else { return };
        for copy in copies {
            let (path, copy) = (self.folder.join(&plan.moves[copy.number]), &copy.bytes());
            let is_short = disk::entry(&path).is_ok_and(|found| found.is_file && found.size <= copy.len() as u64);
            if is_short && disk::read(&path).is_ok_and(|found| is_torn(&found, copy)) {
                // If this fails, the file is reported as damaged by the tool that needs it.
                _ = disk::replace(&path, copy);
            }
        }
    }

    /// The folders that a plan moves files into.
    fn destinations(&self, plan: &Plan) -> BTreeSet<PathBuf> {
        plan.moves.iter().filter_map(|name| Some(self.folder.join(name).parent()?.to_path_buf())).collect()
    }

    /// Starts to sync what the disk may have only in the plan.
    fn sync(&mut self, plan: &Plan) {
        let files = plan.copies.iter().map(|copy| self.folder.join(&plan.moves[copy.0]));
        self.syncer.start(files.chain(self.destinations(plan)).collect());
    }

    /// Waits until the last plan is needed no more, whoever carried it out.
    fn retire_last(&mut self) {
        if self.last.take() != disk::entry(&self.pending(LAST)).ok() {
            let bytes = disk::read(self.pending(LAST)).unwrap_or_default();
            Plan::parse(&bytes).into_iter().for_each(|(plan, _)| self.sync(&plan));
        }
        self.syncer.wait();
    }

    fn carry_out(&self, plan: &Plan) -> io::Result<()> {
        for (number, name) in plan.moves.iter().enumerate() {
            unless_missing(disk::rename(self.pending(number), self.folder.join(name)))?;
        }
        // A file that will not go is only clutter: nothing lists it any more.
        plan.deletions.iter().for_each(|name| _ = disk::remove_file(self.folder.join(name)));
        disk::rename(self.pending(PLAN), self.pending(LAST))
    }

    /// Whatever would stop a move must show before the plan is there.
    fn check_destinations(&self, plan: &Plan) -> io::Result<()> {
        for folder in self.destinations(plan) {
            let unfit = |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", folder.display()));
            disk::create_dir_all(&folder).and_then(|()| disk::try_writing_in(&folder)).map_err(unfit)?;
        }
        match plan.moves.iter().find(|name| disk::is_folder(&self.folder.join(name))) {
            Some(name) => Err(io::Error::other(format!("{name} is a folder"))),
            None => Ok(()),
        }
    }

    fn write_pending(&self, plan: &Plan, files: &[&Contents]) -> io::Result<()> {
        self.check_destinations(plan)?;
        files.iter().enumerate().try_for_each(|(number, file)| match file.len() > LARGEST_COPY {
            true => disk::write_durably(&self.pending(number), &file.bytes()),
            false => disk::write(self.pending(number), file.bytes()),
        })
    }

    /// Writes the files and, while the disk takes that, a draft of the plan with their copies. Then it makes the draft the plan.
    fn stage(&self, plan: &mut Plan, files: &[&Contents]) -> io::Result<()> {
        let copies = plan.note_copies(files);
        let draft = [&[&serde_json::to_vec(plan)?[..], b"\n"], &copies[..]].concat().concat();
        let (drafted, written) =
            both(|| disk::write_durably(&self.pending(DRAFT), &draft), || self.write_pending(plan, files));
        written.and(drafted)?;
        disk::rename(self.pending(DRAFT), self.pending(PLAN))?;
        disk::sync(&self.pending(""));
        Ok(())
    }

    pub fn commit(&mut self, contents: &Pending) -> io::Result<()> {
        let mut written = Vec::from_iter(contents.iter().filter_map(|(name, new)| Some((name.clone(), new.as_ref()?))));
        written.sort_by_key(|file| file.0 == MANIFEST);
        let (moves, files): (Vec<String>, Vec<&Contents>) = written.into_iter().unzip();
        let deletions = contents.iter().filter(|file| file.1.is_none()).map(|file| file.0.clone()).collect();
        let mut plan = Plan { moves, deletions, ..Plan::default() };
        self.prepare()?;
        self.retire_last();
        self.stage(&mut plan, &files).inspect_err(|_| _ = disk::remove_dir_all(self.pending("")))?;
        let stuck =
            |error| io::Error::other(format!("{error}. The change is stored, and takes effect once that is mended"));
        self.carry_out(&plan).map_err(stuck)?;
        self.last = disk::entry(&self.pending(LAST)).ok();
        self.sync(&plan);
        Ok(())
    }
}

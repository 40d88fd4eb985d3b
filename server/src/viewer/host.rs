//! The files through which a live viewer and a server speak, and the viewer's side of them.

use super::{Choice, Model, Reader, Viewport};
use crate::failure::{Failure, Result, excerpt, fail};
use crate::fields::to_object;
use crate::naming::terms::entity_name;
use crate::scene::{ANNOTATIONS, MANIFEST, Scene, now, pretty};
use crate::selection::id::Selectable;
use crate::settings::Settings;
use crate::{disk, files};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const LOCK: &str = "host.lock";
pub(crate) const HOST: &str = "host.json";
pub(crate) const SELECTION: &str = "selection.json";
/// The same, of the viewer in a chat.
const CHAT: &str = ".occtmcp/chat-selection.json";
const REQUESTS: &str = "highlight_requests";
const ANSWERS: &str = "highlight_requests/handled";
/// How often each side looks at the other's files.
pub const GLANCE: Duration = Duration::from_millis(30);

/// The contents of `host.json`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct About {
    pid: u32,
    started_at: String,
    host_name: &'static str,
    host_version: &'static str,
    schema_version: u32,
}

/// A body or an entity that is selected in a viewer.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Chosen {
    pub body_id: String,
    pub kind: Selectable,
    pub index: usize,
    /// Of the body as it was shown, in a viewer that may lag behind the scene.
    pub digest: Option<String>,
}

/// The contents of `selection.json`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Published<T> {
    pub revision: u64,
    pub updated_at: String,
    pub selections: Vec<T>,
}

/// What became of a request.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Response {
    outcome: String,
    reason: Option<String>,
}

impl Response {
    pub fn new(outcome: &str, reason: Option<String>) -> Self {
        Self { outcome: outcome.into(), reason }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Scheme {
    Replace,
    Add,
    Remove,
    Xor,
}

/// What a server asks a viewer to select.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Highlight {
    body_id: String,
    kind: Selectable,
    index: usize,
    scheme: Scheme,
    /// Text for the viewer to show.
    #[serde(skip_serializing_if = "Option::is_none")]
    question: Option<String>,
}

/// Whether a viewer has the scene open.
pub(crate) fn is_live(scene: &Path) -> bool {
    File::open(scene.join(LOCK)).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    disk::replace(path, pretty(value).as_bytes()).map_err(|error| files::io_failure("write", path, error))
}

/// Keeps what a person has selected in a chat.
pub(crate) fn note_chat(scene: &Scene, selections: Vec<Chosen>) -> Result<()> {
    let revision = scene.read_json::<Published<Value>>(CHAT).ok().flatten().map_or(0, |last| last.revision + 1);
    write_json(&scene.settings.scene.join(CHAT), &Published { revision, updated_at: now(), selections })
}

/// That, less what is on bodies that have changed since, if anything is left.
pub(crate) fn chosen_in_chat(scene: &mut Scene) -> Option<Published<serde_json::Map<String, Value>>> {
    let Published { revision, updated_at, mut selections } = scene.read_json::<Published<Chosen>>(CHAT).ok()??;
    selections.retain(|chosen| scene.body(&chosen.body_id).and_then(|body| scene.digest(&body)).ok() == chosen.digest);
    (!selections.is_empty()).then(|| Published {
        revision,
        updated_at,
        selections: selections.iter().map(to_object).collect(),
    })
}

/// The server's side: leaves a request, and waits for the viewer's response. Gives the request's id too.
pub(crate) fn ask(scene: &Scene, wanted: &Highlight, seconds: f64) -> Result<(String, Response)> {
    let (id, start) = (uuid::Uuid::new_v4().to_string(), Instant::now());
    let [request, answer] = [REQUESTS, ANSWERS].map(|folder| format!("{folder}/{id}.json"));
    let mut fields = to_object(wanted);
    fields.insert("id".into(), id.clone().into());
    write_json(&scene.settings.scene.join(&request), &fields)?;
    let no_outcome = |_| Response::new("error", Some("The viewer's answer has no outcome.".into()));
    let response = loop {
        match scene.read_json::<Value>(&answer) {
            Ok(Some(found)) => break Response::deserialize(found).unwrap_or_else(no_outcome),
            Err(failure) => break Response::new("error", Some(failure.message)),
            Ok(None) if start.elapsed().as_secs_f64() >= seconds => break Response::new("timeout", None),
            Ok(None) => std::thread::sleep(GLANCE),
        }
    };
    [request, answer].iter().for_each(|name| _ = disk::remove_file(scene.settings.scene.join(name)));
    Ok((id, response))
}

/// A request, under the name of its file.
pub struct Request(String, Result<Highlight>);

/// What has happened in the scene directory.
pub enum News {
    /// The scene has changed.
    Model(Model),
    /// A server waits for an answer.
    Request(Request),
}

/// Looks at the scene directory for a viewer. It may wait for a server or mesh for long, so it needs a thread of its own.
pub struct Watcher {
    reader: Reader,
    model: Model,
    seen: Option<[Option<disk::Entry>; 2]>,
}

impl Watcher {
    /// Its first news is the scene as it is.
    pub fn new(settings: Settings) -> Self {
        Self { reader: Reader::new(settings), model: Model::default(), seen: None }
    }

    /// What is new since the last look, in the order to act on it.
    pub fn look(&mut self) -> Vec<News> {
        let Settings { scene, limits, .. } = self.reader.settings.clone();
        // Requests are listed first, so that the model is no older than the one that they are about.
        let mut names = disk::names(&scene.join(REQUESTS));
        names.retain(|name| name.ends_with(".json") && !name.starts_with('.'));
        names.sort_by_cached_key(|name| {
            scene.join(REQUESTS).join(name).metadata().and_then(|file| file.modified()).ok()
        });
        let now = Some([MANIFEST, ANNOTATIONS].map(|name| disk::entry(&scene.join(name)).ok()));
        let changed = std::mem::replace(&mut self.seen, now) != now;
        if changed {
            self.model = self.reader.model(&self.model);
        }
        let take = |name: String| {
            let path = scene.join(REQUESTS).join(&name);
            let parse = |bytes: Vec<u8>| {
                files::json(&bytes).map_err(|error| Failure::new(format!("The request cannot be parsed: {error}.")))
            };
            let wanted = files::read(&path, limits.file_bytes).and_then(parse);
            // If it has gone, its server has stopped waiting.
            disk::remove_file(&path).ok().map(|()| News::Request(Request(name, wanted)))
        };
        changed.then(|| News::Model(self.model.clone())).into_iter().chain(names.into_iter().filter_map(take)).collect()
    }
}

/// The one live viewer of a scene. Servers know of it for as long as it lives.
pub struct Host {
    scene: PathBuf,
    _lock: File,
    /// The selection that was last written, and its number.
    published: Option<(Vec<Choice>, u64)>,
    question: Option<String>,
    /// What the person sees.
    pub viewport: Viewport,
}

impl Host {
    /// Fails if the scene has a viewer already.
    pub fn claim(scene: &Path) -> Result<Self> {
        let open = disk::create_dir_all(scene)
            .and_then(|()| File::options().read(true).append(true).create(true).open(scene.join(LOCK)));
        let lock = open.map_err(|error| files::io_failure("write in", scene, error))?;
        // A server holds the lock for a moment when it asks whether there is a viewer.
        if !(0..10).any(|_| lock.try_lock().inspect_err(|_| std::thread::sleep(GLANCE)).is_ok()) {
            fail!("Another viewer has {} open.", scene.display());
        }
        _ = disk::remove_dir_all(scene.join(REQUESTS));
        let about = About {
            pid: std::process::id(),
            started_at: now(),
            host_name: "occtmcp view",
            host_version: env!("CARGO_PKG_VERSION"),
            schema_version: 1,
        };
        write_json(&scene.join(HOST), &about)?;
        let mut host =
            Self { scene: scene.into(), _lock: lock, published: None, question: None, viewport: Viewport::default() };
        host.publish().map(|()| host)
    }

    /// Tells servers and the person what is selected, if that has changed.
    pub fn publish(&mut self) -> Result<()> {
        let chosen = &self.viewport.chosen;
        if self.published.as_ref().is_some_and(|last| last.0 == *chosen) {
            return Ok(());
        }
        let entry = |Choice { body, place }: &Choice| Chosen {
            body_id: body.clone(),
            kind: Selectable::of(*place),
            index: place.map_or(0, |place| place.1),
            digest: None,
        };
        let (revision, selections) =
            (self.published.as_ref().map_or(0, |last| last.1 + 1), Vec::from_iter(chosen.iter().map(entry)));
        self.published = Some((chosen.clone(), revision));
        // A question stands until the selection that it is about changes.
        super::caption(&mut self.viewport, self.question.take().as_deref());
        write_json(&self.scene.join(SELECTION), &Published { revision, updated_at: now(), selections })
    }

    fn highlight(&mut self, Highlight { body_id, kind, index, scheme, question }: Highlight) -> Result<()> {
        let (viewport, place) = (&mut self.viewport, kind.place(index));
        let Some(shape) = viewport.shape(&body_id) else { fail!("There is no body \"{}\".", excerpt(&body_id)) };
        if let Some((entity, _)) = place.filter(|&(entity, index)| index >= shape.count(entity)) {
            fail!("There is no {} {index}: the body has {}.", entity_name(entity), shape.count(entity));
        } else if viewport.hides(&body_id) {
            fail!("The body is hidden.");
        }
        let choice = Choice { body: body_id, place };
        let wanted = scheme != Scheme::Remove && (scheme != Scheme::Xor || !viewport.chosen.contains(&choice));
        viewport.chosen.retain(|old| scheme != Scheme::Replace && *old != choice);
        viewport.chosen.extend(wanted.then_some(choice));
        super::caption(viewport, question.as_deref());
        self.question = question.filter(|_| self.published.as_ref().is_none_or(|last| last.0 != viewport.chosen));
        self.publish()
    }

    /// Acts on news. The viewport must then be painted again.
    pub fn hear(&mut self, news: News) -> Result<()> {
        match news {
            News::Model(model) => {
                self.viewport.set_model(model);
                super::caption(&mut self.viewport, None);
                self.publish()
            }
            News::Request(Request(name, wanted)) => {
                let answer = match wanted.and_then(|wanted| self.highlight(wanted)) {
                    Ok(()) => Response::new("applied", None),
                    Err(failure) => Response::new("rejected", Some(failure.message)),
                };
                write_json(&self.scene.join(ANSWERS).join(name), &answer)
            }
        }
    }
}

//! Adds to the recipe as the scene changes.

use crate::failure::Result;
use crate::scene::{Deed, Scene};
use serde_json::Value;

/// After this many edits a recipe is dropped, so that the state stays small.
pub const MOST_DEEDS: usize = 2000;

/// Notes what has happened to the bodies that no deed accounts for: imports, removals and other programs' work.
pub fn catch_up(scene: &mut Scene) -> Result<()> {
    if scene.state()?.recipe.is_some() {
        let now = scene.listing()?;
        let Some(recipe) = &mut scene.state()?.recipe else { return Ok(()) };
        recipe
            .deeds
            .extend(recipe.outcome.keys().filter(|id| !now.contains_key(*id)).map(|id| Deed::Drop { id: id.clone() }));
        let new = now.iter().filter(|(id, version)| recipe.outcome.get(*id) != Some(&version.digest));
        recipe.deeds.extend(new.map(|(_, version)| Deed::Put(version.clone().into())));
    }
    Ok(())
}

/// Whether a deed only posed joints that the next poses again. So an animation does not fill the recipe.
fn is_outdone(deed: &Deed, next: &Deed) -> bool {
    let posed = |deed: &Deed| match deed {
        Deed::Tool { name, arguments, .. } if name == "set_joints" => {
            Some(crate::fields::unquoted(arguments["values"].clone()).as_object().cloned().unwrap_or_default())
        }
        _ => None,
    };
    posed(deed).zip(posed(next)).is_some_and(|(old, new)| old.keys().all(|key| new.contains_key(key)))
}

/// Adds a deed that has just been done to the recipe, if there is one.
pub fn note(scene: &mut Scene, deed: Deed) -> Result<()> {
    if let Some(mut recipe) = scene.state()?.recipe.take().filter(|recipe| recipe.deeds.len() < MOST_DEEDS) {
        recipe.outcome = scene.listing()?.into_iter().map(|(id, version)| (id, version.digest)).collect();
        recipe.deeds.pop_if(|last| is_outdone(last, &deed));
        recipe.deeds.push(deed);
        scene.state()?.recipe = Some(recipe);
    }
    Ok(())
}

/// Does a job, and adds it to the recipe.
pub fn recorded<T>(
    scene: &mut Scene,
    name: &str,
    arguments: Value,
    job: impl FnOnce(&mut Scene) -> Result<T>,
) -> Result<T> {
    catch_up(scene)?;
    let (reply, chosen, seat) = (job(scene)?, scene.chosen.take(), scene.seat.take().map(Box::new));
    note(scene, Deed::Tool { name: name.into(), arguments, chosen, seat }).map(|()| reply)
}

//! What an imported body was made up of: its parts' names, colours and places in an assembly, kept for export.

use super::store::OWN_FOLDER;
use super::{Body, Scene};
use crate::failure::Result;
use brep_io::{About, Component};
use kernel_adapter::Shape;
use serde::{Deserialize, Serialize};

/// The key of a body's entry in the manifest that holds the number of its file.
pub const KEY: &str = "makeup";

#[derive(Serialize, Deserialize)]
struct Makeup {
    /// Of the body's file as it was imported.
    digest: String,
    /// In order, each with how many parts of the shape it has.
    components: Vec<(usize, About)>,
}

impl Body {
    pub(super) fn makeup_file(&self) -> Option<String> {
        Some(format!("{OWN_FOLDER}/makeup/{}.json", self.other.get(KEY)?.as_u64()?))
    }
}

impl Scene<'_> {
    /// Notes the components of a body that was just added. `import` tells its file's assembly from others.
    pub fn keep_makeup(&mut self, mut body: Body, components: Vec<Component>, import: u64) -> Result<()> {
        if components.iter().all(|component| component.about == About::default()) {
            return Ok(());
        }
        let own = |Component { shape, mut about, .. }: Component| {
            let keys = about.original.iter_mut().chain(about.path.first_mut().map(|root| &mut root.key));
            keys.for_each(|key| *key = format!("{import}/{key}"));
            (shape.parts().len(), about)
        };
        let makeup = Makeup { digest: self.digest(&body)?, components: components.into_iter().map(own).collect() };
        body.other.insert(KEY.into(), self.state()?.new_number().into());
        body.makeup_file().into_iter().for_each(|file| self.write(&file, serde_json::to_vec(&makeup).ok()));
        self.edit()?.bodies.last_mut().into_iter().for_each(|last| last.other.clone_from(&body.other));
        Ok(())
    }

    /// Bodies as files hold them. One that has been edited keeps its place in its assembly if it is a single part.
    pub fn components(&mut self, bodies: &[Body]) -> Result<Vec<Component>> {
        let mut all = Vec::new();
        for body in bodies {
            let (shape, makeup) =
                (self.load(body)?.shape, body.makeup_file().map(|file| self.read_json::<Makeup>(&file)));
            let (mut own, mut parts) =
                (vec![Component::new(shape.clone(), &body.key())], shape.parts().iter().cloned());
            match makeup.transpose()?.flatten() {
                Some(Makeup { digest, components }) if digest == self.digest(body)? => {
                    let component = |(count, about): (usize, About)| {
                        let mut component =
                            Component::new(Shape::from_parts(parts.by_ref().take(count).collect()), &body.key());
                        let unnamed = about.name.is_empty().then(|| body.key());
                        component.about = about;
                        unnamed.into_iter().for_each(|name| component.about.name = name);
                        component
                    };
                    own = components.into_iter().map(component).collect();
                }
                Some(Makeup { mut components, .. }) if components.len() == 1 => {
                    let about = &mut components[0].1;
                    (about.original, about.face_colors) = (None, Vec::new());
                    about.name = Some(about.name.clone()).filter(|name| !name.is_empty()).unwrap_or(body.key());
                    own[0].about = about.clone();
                }
                _ => {}
            }
            let alone = own.len() == 1;
            for about in own.iter_mut().map(|component| &mut component.about) {
                about.color = body.rgba().or(about.color);
                body.name.iter().filter(|_| alone).for_each(|name| about.name.clone_from(name));
            }
            all.extend(own);
        }
        Ok(all)
    }
}

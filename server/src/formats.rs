//! Which reader a file goes to.

use crate::failure::{Failure, Result, fail};
use crate::settings::Settings;
use brep_io::{Contents, ReadError};
use schemars::JsonSchema;
use serde::Deserialize;
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum InputFormat {
    Auto,
    Step,
    Iges,
    Obj,
    Brep,
    Stl,
    Ply,
    #[serde(rename = "3mf")]
    ThreeMf,
    #[serde(alias = "glb")]
    Gltf,
}

/// In small letters.
pub fn extension(path: &str) -> String {
    Path::new(path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn unreadable(name: &str) -> impl Fn(ReadError) -> Failure {
    move |error| {
        let failure = Failure::new(format!("Cannot read {name}: {error}."));
        if error.line > 0 { failure.with("line", error.line) } else { failure }
    }
}

/// A file's contents less the parts that nothing can be made of, which the warnings then name. If that is all of them,
/// the fault of the first.
pub fn without_invalid_parts(
    mut contents: Contents,
) -> std::result::Result<Contents, (Box<kernel_adapter::Error>, Vec<String>)> {
    let Err(fault) = contents.shape.require_workable() else { return Ok(contents) };
    let mut notes = Vec::new();
    contents.components.retain(|part| {
        let Err(fault) = part.shape.require_workable() else { return true };
        notes.push(format!(
            "Skipped \"{}\", which is invalid: {fault}. import_file loads it with allowInvalid.",
            part.about.name
        ));
        false
    });
    match brep_io::Component::compound(&contents.components) {
        Ok(shape) => contents.shape = shape,
        Err(_) => return Err((fault.into(), contents.warnings)),
    }
    notes.dedup();
    contents.warnings.extend(notes);
    Ok(contents)
}

impl InputFormat {
    /// This format, or else that of a path's extension.
    pub fn of(self, path: &str) -> Result<Self> {
        Ok(match extension(path).as_str() {
            _ if self != Self::Auto => self,
            "step" | "stp" | "p21" | "stpz" => Self::Step,
            "iges" | "igs" => Self::Iges,
            "brep" | "brp" => Self::Brep,
            "obj" => Self::Obj,
            "stl" => Self::Stl,
            "ply" => Self::Ply,
            "3mf" => Self::ThreeMf,
            "gltf" | "glb" => Self::Gltf,
            "xbf" => fail!("{path} is in OpenCASCADE's binary .xbf format, which is not read. Save it as STEP."),
            other => fail!(
                "{path} has the unknown extension \".{other}\". The known ones are .step, .stp, .stpZ, .iges, .igs, .brep, .brp, .stl, .obj, .ply, .3mf, .gltf and .glb."
            ),
        })
    }
}

impl Settings {
    /// The bytes of a file that a caller names.
    pub(crate) fn bytes(&self, path: &str) -> Result<Vec<u8>> {
        crate::files::read(&self.permit(path)?, self.limits.file_bytes)
    }

    /// The bytes of the file with a name, in any letter case, in the folder of another. A link is not followed out of it.
    fn beside(&self, path: &str, name: &str) -> Option<Vec<u8>> {
        let folder = self.permit(path).ok()?.parent()?.to_path_buf();
        let names = crate::disk::names(&folder);
        let found = names
            .iter()
            .find(|own| *own == name)
            .or(names.iter().find(|own| own.to_lowercase() == name.to_lowercase()))?;
        let real = self.permit(folder.join(found).to_str()?).ok().filter(|real| real.parent() == Some(&folder))?;
        crate::files::read(&real, self.limits.file_bytes).ok()
    }

    /// The outlines in a drawing that a caller names.
    pub(crate) fn outline(&self, path: &str, layer: Option<&str>) -> Result<brep_io::Outline> {
        let read = match extension(path).as_str() {
            "dxf" => brep_io::read_dxf,
            "svg" | "svgz" => brep_io::read_svg,
            other => fail!("{path} has the extension \".{other}\". Outlines are read from .dxf and .svg files."),
        };
        read(&self.bytes(path)?, layer).map_err(unreadable(path))
    }

    /// The contents of a file that a caller names.
    pub(crate) fn read(&self, path: &str, format: InputFormat) -> Result<Contents> {
        let (format, bytes, beside) = (format.of(path)?, self.bytes(path)?, |name: &str| self.beside(path, name));
        let contents = match format {
            InputFormat::Step => brep_io::read_step_beside(&bytes, &beside),
            InputFormat::Iges => brep_io::read_iges(&bytes),
            InputFormat::Obj => brep_io::read_obj(&bytes),
            InputFormat::Ply => brep_io::read_ply(&bytes),
            InputFormat::Stl => brep_io::read_stl(&bytes),
            InputFormat::ThreeMf => brep_io::read_3mf(&bytes),
            InputFormat::Gltf => brep_io::read_gltf(&bytes, &beside),
            InputFormat::Brep | InputFormat::Auto => brep_io::read_brep(&bytes),
        };
        let contents = contents.map_err(unreadable(path))?;
        let (triangles, most) = (contents.shape.triangle_count(), self.limits.triangles);
        if triangles > most {
            fail!("{path} has {triangles} triangles; the limit is {most} (--max-triangles).");
        }
        self.limits.allow_solids(contents.shape.solid_count()).map(|()| contents)
    }
}

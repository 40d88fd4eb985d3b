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

impl InputFormat {
    /// This format, or else that of a path's extension.
    pub fn of(self, path: &str) -> Result<Self> {
        Ok(match extension(path).as_str() {
            _ if self != Self::Auto => self,
            "step" | "stp" | "p21" => Self::Step,
            "iges" | "igs" => Self::Iges,
            "brep" | "brp" => Self::Brep,
            "obj" => Self::Obj,
            "stl" => Self::Stl,
            "xbf" => fail!("{path} is in OpenCASCADE's binary .xbf format, which is not read. Save it as STEP."),
            other => fail!(
                "{path} has the unknown extension \".{other}\". The known ones are .step, .stp, .iges, .igs, .brep, .brp, .stl and .obj."
            ),
        })
    }
}

impl Settings {
    /// The bytes of a file that a caller names.
    pub(crate) fn bytes(&self, path: &str) -> Result<Vec<u8>> {
        crate::files::read(&self.permit(path)?, self.limits.file_bytes)
    }

    /// The contents of a file that a caller names.
    pub(crate) fn read(&self, path: &str, format: InputFormat) -> Result<Contents> {
        let reader = match format.of(path)? {
            InputFormat::Step => brep_io::read_step,
            InputFormat::Iges => brep_io::read_iges,
            InputFormat::Obj => brep_io::read_obj,
            InputFormat::Stl => brep_io::read_stl,
            InputFormat::Brep | InputFormat::Auto => brep_io::read_brep,
        };
        let contents = reader(&self.bytes(path)?).map_err(unreadable(path))?;
        let (triangles, most) = (contents.shape.triangle_count(), self.limits.triangles);
        if triangles > most {
            fail!("{path} has {triangles} triangles; the limit is {most} (--max-triangles).");
        }
        self.limits.allow_solids(contents.shape.solid_count()).map(|()| contents)
    }
}

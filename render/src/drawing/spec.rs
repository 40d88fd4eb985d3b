//! What a drawing is to show. Points are in a view's own millimetres, before it is scaled.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub type Point = [f64; 2];

macro_rules! choices {
    ($($name:ident { $($choice:ident),* })*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
        #[serde(rename_all = "camelCase")]
        pub enum $name { $($choice),* }
    )*};
}

choices! {
    Size { A0, A1, A2, A3, A4 }
    Orientation { Landscape, Portrait }
    Angle { First, Third }
    Switch { Auto, None, Off }
    Tangents { All, Visible, None }
    Measure { Linear, Radial, Diameter, Angular }
    Direction { Aligned, Horizontal, Vertical }
    Machining { MachiningRequired, MachiningProhibited, Any }
    Tolerance {
        Straightness, Flatness, Circularity, Cylindricity, ProfileOfLine, ProfileOfSurface, Perpendicularity, Parallelism,
        Angularity, Position, Concentricity, Symmetry, Coaxiality, CircularRunout, TotalRunout
    }
}

/// Values that may be written in several ways.
macro_rules! alternatives {
    ($($name:ident $expecting:literal { $($way:ident($kind:ty)),* })*) => {$(
        #[derive(Clone, Debug, Deserialize)]
        #[serde(untagged, expecting = $expecting)]
        pub enum $name { $($way($kind)),* }

        impl JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({})
            }
        }
    )*};
}

alternatives! {
    Anchor "a dimension's from and to must each be a name, a selection id or a point [x, y]" { Name(String), At(Point) }
    Limits "a dimension's tolerance must be a number, [upper, lower] or a text" { Even(f64), Uneven([f64; 2]), Words(String) }
}

macro_rules! records {
    ($($name:ident { $($fields:tt)* })*) => {$(
        #[derive(Clone, Debug, Deserialize, JsonSchema)]
        #[serde(rename_all = "camelCase")]
        pub struct $name { $($fields)* }
    )*};
}

records! {
    Spec {
        pub sheet: Option<Paper>,
        /// Default: those that the part needs.
        #[schemars(length(max = 24))]
        pub views: Option<Vec<ViewSpec>>,
        pub title: Option<Title>,
        #[schemars(length(max = 24))]
        pub sections: Option<Vec<Section>>,
        #[schemars(length(max = 200))]
        pub dimensions: Option<Vec<Dimension>>,
        /// Adds the dimensions that define the part. Default: true if no views are given.
        pub auto_dimensions: Option<bool>,
        pub centerlines: Option<Switch>,
        /// Or a list of them.
        pub centermarks: Option<Switch>,
        #[schemars(skip)]
        #[serde(skip)]
        pub placed_centermarks: Vec<CenterMark>,
        #[schemars(length(max = 24))]
        pub detail_views: Option<Vec<Detail>>,
        pub cosmetic_threads: Option<Vec<Thread>>,
        #[schemars(length(max = 200))]
        pub surface_finish: Option<Vec<Finish>>,
        #[schemars(length(max = 200))]
        pub gdt: Option<Vec<Control>>,
        #[schemars(length(max = 26))]
        pub datums: Option<Vec<Datum>>,
        /// They are numbered, above the title block.
        #[schemars(length(max = 20))]
        pub notes: Option<Vec<String>>,
        /// Such as "ISO 2768-m".
        pub general_tolerance: Option<String>,
        /// Which smooth edges are drawn. Default: all, or the visible ones if no views are given.
        pub tangent_edges: Option<Tangents>,
        /// Pulls the parts apart in the isometric view, or else the first: 1 is just clear. With no views, as far as shows them all.
        pub explode: Option<f64>,
        /// The most that a curve which is no line or arc is off, in mm. Default 0.1.
        #[schemars(range(min = 1e-4))]
        pub deflection: Option<f64>,
    }
    Paper {
        /// Default a3, or larger if a fixed scale needs it.
        pub size: Option<Size>,
        pub orientation: Option<Orientation>,
        /// Default third.
        pub projection: Option<Angle>,
        /// auto, or such as "1:2". Default: 1:1 in DXF, else auto.
        pub scale: Option<String>,
        pub border: Option<bool>,
        pub projection_symbol: Option<bool>,
    }
    ViewSpec {
        /// front, back, top, bottom, left, right, isometric, or flat for a sheet's pattern; or any name, with a direction.
        pub name: String,
        /// From the model to the viewer.
        pub direction: Option<[f64; 3]>,
    }
    Title {
        pub title: Option<String>,
        pub drawing_number: Option<String>,
        pub owner: Option<String>,
        pub creator: Option<String>,
        pub approver: Option<String>,
        pub document_type: Option<String>,
        pub date_of_issue: Option<String>,
        pub revision: Option<String>,
        pub sheet_number: Option<String>,
        pub language: Option<String>,
        pub material: Option<String>,
        pub weight: Option<String>,
    }
    Plane {
        pub origin: [f64; 3],
        pub normal: [f64; 3],
    }
    Section {
        pub name: String,
        /// The side that its normal points to is cut away.
        pub plane: Plane,
        pub label_on_view: Option<String>,
        /// The way that the viewer looks. Default: against the normal.
        pub view_direction: Option<[f64; 3]>,
        /// Radians. Default π/4.
        pub hatch_angle: Option<f64>,
        /// On the sheet. Default 3.
        #[schemars(range(min = 0.2, max = 100))]
        pub hatch_spacing: Option<f64>,
    }
    Dimension {
        /// Default: one that shows it. Points need one.
        pub view: Option<String>,
        /// By names, linear and angular have from and to, and radial and diameter have of. By points, linear: from, to, offset. radial and diameter: centre, radius, leaderAngle. angular: vertex, ray1, ray2, arcRadius.
        #[serde(rename = "type")]
        pub kind: Measure,
        /// In place of the number.
        pub label: Option<String>,
        /// The name or the selection id of round faces or edges; or for linear, of a straight edge.
        pub of: Option<String>,
        /// A name, a selection id or a point. What is round stands for its centre.
        pub from: Option<Anchor>,
        pub to: Option<Anchor>,
        /// Of a linear one. Default aligned.
        pub orientation: Option<Direction>,
        /// 0.1 for ±0.1, or [upper, lower].
        pub tolerance: Option<Limits>,
        /// A class of ISO 286, such as H7 or g6.
        pub fit: Option<String>,
        /// On the sheet, to the left of the way from "from" to "to". Default 10.
        pub offset: Option<f64>,
        pub centre: Option<Point>,
        pub radius: Option<f64>,
        /// Radians. Default π/4.
        pub leader_angle: Option<f64>,
        pub vertex: Option<Point>,
        pub ray1: Option<Point>,
        pub ray2: Option<Point>,
        /// On the sheet. Default 20.
        pub arc_radius: Option<f64>,
    }
    CenterMark {
        pub view: String,
        pub x: f64,
        pub y: f64,
        pub extent: Option<f64>,
    }
    Detail {
        pub name: String,
        pub from_view: String,
        pub centre: Point,
        pub radius: f64,
        /// Millimetres on the sheet to one of the model.
        pub scale: f64,
        /// Where its middle is on the sheet. Default: beside the views.
        pub placement: Option<Point>,
    }
    Thread {
        pub view: String,
        pub axis_start: Point,
        pub axis_end: Point,
        pub major_diameter: f64,
        pub pitch: f64,
        pub callout: Option<String>,
    }
    Datum {
        /// Its letter.
        pub label: String,
        /// A name or a selection id.
        pub of: String,
        pub view: Option<String>,
    }
    Finish {
        /// A name or a selection id. With neither this nor a position, it is for all other faces.
        pub of: Option<String>,
        pub view: Option<String>,
        pub position: Option<Point>,
        pub leader_to: Option<Point>,
        pub ra: f64,
        pub method: Option<String>,
        pub symbol: Option<Machining>,
    }
    Control {
        /// A name or a selection id, in place of a view and a position.
        pub of: Option<String>,
        pub view: Option<String>,
        pub position: Option<Point>,
        pub symbol: Tolerance,
        pub tolerance: String,
        #[schemars(length(max = 3))]
        pub datums: Option<Vec<String>>,
        pub leader_to: Option<Point>,
    }
}

impl Dimension {
    /// Whether it is given by names, and not by points.
    pub fn is_named(&self) -> bool {
        self.of.is_some() || [&self.from, &self.to].iter().any(|end| matches!(end, Some(Anchor::Name(_))))
    }
}

impl Spec {
    /// The views that its entries ask to be drawn in.
    pub fn named_views(&self) -> impl Iterator<Item = &str> {
        let dimensions = self.dimensions.iter().flatten().map(|each| &each.view);
        let finishes = self.surface_finish.iter().flatten().map(|each| &each.view);
        let controls = self.gdt.iter().flatten().map(|each| &each.view);
        let datums = self.datums.iter().flatten().map(|each| &each.view);
        let sections = self.sections.iter().flatten().map(|each| &each.label_on_view);
        let optional = dimensions.chain(finishes).chain(controls).chain(datums).chain(sections).flatten();
        let details = self.detail_views.iter().flatten().map(|each| &each.from_view);
        let threads = self.cosmetic_threads.iter().flatten().map(|each| &each.view);
        optional
            .chain(details)
            .chain(threads)
            .chain(self.placed_centermarks.iter().map(|each| &each.view))
            .map(String::as_str)
    }

    /// Whether it counts on the views being those of the model's own axes.
    pub fn has_axes(&self) -> bool {
        self.views.is_some() || self.sections.iter().flatten().count() > 0 || self.named_views().count() > 0
    }
}

//! Writes small STEP files without the product's writer, in the forms that other programs use.

pub const MILLIMETRE: &str = "(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.))";

#[derive(Default)]
pub struct StepText(Vec<String>);

impl StepText {
    /// Adds an entity, and gives the reference to it.
    pub fn add(&mut self, entity: impl Into<String>) -> String {
        self.0.push(entity.into());
        format!("#{}", self.0.len())
    }

    fn point(&mut self, [x, y, z]: [f64; 3]) -> String {
        self.add(format!("CARTESIAN_POINT('',({x:?},{y:?},{z:?}))"))
    }

    fn direction(&mut self, [x, y, z]: [f64; 3]) -> String {
        self.add(format!("DIRECTION('',({x:?},{y:?},{z:?}))"))
    }

    pub fn vertex(&mut self, at: [f64; 3]) -> String {
        let point = self.point(at);
        self.add(format!("VERTEX_POINT('',{point})"))
    }

    pub fn axes(&mut self, origin: [f64; 3], z: [f64; 3], x: [f64; 3]) -> String {
        let (origin, z, x) = (self.point(origin), self.direction(z), self.direction(x));
        self.add(format!("AXIS2_PLACEMENT_3D('',{origin},{z},{x})"))
    }

    pub fn upright(&mut self, height: f64) -> String {
        self.axes([0.0, 0.0, height], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0])
    }

    pub fn circle(&mut self, [from, to]: [&str; 2], axes: &str, radius: f64) -> String {
        let circle = self.add(format!("CIRCLE('',{axes},{radius:?})"));
        self.add(format!("EDGE_CURVE('',{from},{to},{circle},.T.)"))
    }

    pub fn edge_loop(&mut self, edges: &[(&str, bool)]) -> String {
        let flag = |forward: bool| if forward { ".T." } else { ".F." };
        let used =
            edges.iter().map(|(edge, forward)| self.add(format!("ORIENTED_EDGE('',*,*,{edge},{})", flag(*forward))));
        let used = used.collect::<Vec<_>>().join(",");
        self.add(format!("EDGE_LOOP('',({used}))"))
    }

    pub fn face(&mut self, surface: &str, loops: &[String]) -> String {
        let bounds: Vec<String> = loops.iter().map(|each| self.add(format!("FACE_BOUND('',{each},.T.)"))).collect();
        self.add(format!("ADVANCED_FACE('',({}),{surface},.T.)", bounds.join(",")))
    }

    /// The faces of a box with a corner at the origin.
    pub fn block(&mut self, size: [f64; 3]) -> Vec<String> {
        let corner = |bits: usize| [0, 1, 2].map(|axis| size[axis] * (bits >> axis & 1) as f64);
        let along = |axis: usize, sense: f64| [0, 1, 2].map(|each| sense * f64::from(each == axis % 3));
        let vertices: Vec<String> = (0..8).map(|bits| self.vertex(corner(bits))).collect();
        let mut edges = std::collections::HashMap::new();
        for (from, axis) in (0..24).map(|i| (i / 3, i % 3)).filter(|(from, axis)| from >> axis & 1 == 0) {
            let (to, point, direction) = (from | 1 << axis, self.point(corner(from)), self.direction(along(axis, 1.0)));
            let vector = self.add(format!("VECTOR('',{direction},1.)"));
            let line = self.add(format!("LINE('',{point},{vector})"));
            edges
                .insert([from, to], self.add(format!("EDGE_CURVE('',{},{},{line},.T.)", vertices[from], vertices[to])));
        }
        let face = |(axis, high): (usize, usize)| {
            let [u, v] = [2 - high, 1 + high].map(|step| 1 << ((axis + step) % 3));
            let ring = [0, u, u | v, v, 0].map(|bits| bits | high << axis);
            let sides: Vec<_> = ring
                .windows(2)
                .map(|two| (edges[&[two[0].min(two[1]), two[0].max(two[1])]].as_str(), two[0] < two[1]))
                .collect();
            let axes = self.axes(corner(ring[0]), along(axis, 2.0 * high as f64 - 1.0), along(axis + 1, 1.0));
            let (plane, border) = (self.add(format!("PLANE('',{axes})")), self.edge_loop(&sides));
            self.face(&plane, &[border])
        };
        (0..6).map(|i| (i / 2, i % 2)).map(face).collect()
    }

    /// A file of one solid, with no product records.
    pub fn finish(mut self, faces: &[String], representation: &str, unit: &str) -> String {
        let shell = self.add(format!("CLOSED_SHELL('',({}))", faces.join(",")));
        let (solid, length) = (self.add(format!("MANIFOLD_SOLID_BREP('',{shell})")), self.add(unit));
        let angle = self.add("(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))");
        let context = self.add(format!(
            "(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT(({length},{angle}))REPRESENTATION_CONTEXT('',''))"
        ));
        self.add(format!("{representation}('',({solid}),{context})"));
        let data: Vec<String> = (1..).zip(self.0).map(|(id, entity)| format!("#{id}={entity};")).collect();
        let header = "ISO-10303-21;\nHEADER;\nFILE_SCHEMA(('AUTOMOTIVE_DESIGN'));\nENDSEC;\nDATA;";
        format!("{header}\n{}\nENDSEC;\nEND-ISO-10303-21;\n", data.join("\n"))
    }

    pub fn in_millimetres(self, faces: &[String]) -> String {
        self.finish(faces, "ADVANCED_BREP_SHAPE_REPRESENTATION", MILLIMETRE)
    }
}

//! Writes STEP (ISO 10303-21, AP214), one product for each shape, in millimetres.

mod entities;
mod geometry;
mod topology;

use entities::{Entities, list, real, text};
use kernel_adapter::Shape;
use kernel_adapter::math::{Frame, Vec3, Zero};

/// A shape as another program should list it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Product<'a> {
    /// Its geometry.
    pub shape: &'a Shape,
    /// Any text.
    pub name: &'a str,
    /// Red, green and blue, from 0 to 1.
    pub color: Option<[f64; 3]>,
}

impl<'a> Product<'a> {
    /// A product with no colour.
    pub fn new(shape: &'a Shape, name: &'a str) -> Self {
        Self { shape, name, color: None }
    }
}

impl Entities {
    fn style(&mut self, color: [f64; 3]) -> usize {
        let [red, green, blue] = color.map(real);
        let mut id = self.add(format!("COLOUR_RGB('',{red},{green},{blue})"));
        for (open, close) in [
            ("FILL_AREA_STYLE_COLOUR('',", ")"),
            ("FILL_AREA_STYLE('',(", "))"),
            ("SURFACE_STYLE_FILL_AREA(", ")"),
            ("SURFACE_SIDE_STYLE('',(", "))"),
            ("SURFACE_STYLE_USAGE(.BOTH.,", ")"),
            ("PRESENTATION_STYLE_ASSIGNMENT((", "))"),
        ] {
            id = self.add(format!("{open}#{id}{close}"));
        }
        id
    }

    /// The units, and the median tolerance of a shape's vertices.
    fn context(&mut self, shape: &Shape) -> usize {
        let length = self.add("(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.))");
        let angle = self.add("(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))");
        let solid_angle = self.add("(NAMED_UNIT(*)SI_UNIT($,.STERADIAN.)SOLID_ANGLE_UNIT())");
        let mut tolerances: Vec<f64> = shape.vertices().iter().map(|vertex| vertex.tolerance()).collect();
        tolerances.sort_by(f64::total_cmp);
        let usual = real(tolerances.get(tolerances.len() / 2).copied().unwrap_or(kernel_adapter::tolerance::LINEAR));
        let accuracy = self.add(format!(
            "UNCERTAINTY_MEASURE_WITH_UNIT(LENGTH_MEASURE({usual}),#{length},'distance_accuracy_value','')"
        ));
        self.add(format!(
            "(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNCERTAINTY_ASSIGNED_CONTEXT((#{accuracy}))\
             GLOBAL_UNIT_ASSIGNED_CONTEXT((#{length},#{angle},#{solid_angle}))REPRESENTATION_CONTEXT('',''))"
        ))
    }

    fn product(&mut self, product: &Product, application: usize) {
        let (name, context) = (text(product.name), self.context(product.shape));
        let origin = self.placement(&Frame::new(Vec3::zero(), Vec3::unit_z()));
        let groups = self.items(product.shape);
        let mut representations = groups
            .iter()
            .map(|(kind, items)| {
                self.add(format!("{kind}({name},{},#{context})", list([origin].iter().chain(items).copied())))
            })
            .collect::<Vec<usize>>();
        if representations.len() > 1 {
            let whole = self.add(format!("SHAPE_REPRESENTATION({name},(#{origin}),#{context})"));
            for part in std::mem::replace(&mut representations, vec![whole]) {
                self.add(format!("SHAPE_REPRESENTATION_RELATIONSHIP('','',#{whole},#{part})"));
            }
        }
        let discipline = self.add(format!("PRODUCT_CONTEXT('',#{application},'mechanical')"));
        let id = self.add(format!("PRODUCT({name},{name},'',(#{discipline}))"));
        self.add(format!("PRODUCT_RELATED_PRODUCT_CATEGORY('part',$,(#{id}))"));
        let formation = self.add(format!("PRODUCT_DEFINITION_FORMATION('','',#{id})"));
        let stage = self.add(format!("PRODUCT_DEFINITION_CONTEXT('part definition',#{application},'design')"));
        let definition = self.add(format!("PRODUCT_DEFINITION('design','',#{formation},#{stage})"));
        let shape = self.add(format!("PRODUCT_DEFINITION_SHAPE('','',#{definition})"));
        for representation in representations {
            self.add(format!("SHAPE_DEFINITION_REPRESENTATION(#{shape},#{representation})"));
        }
        if let Some(style) = product.color.map(|color| self.style(color)) {
            let items = groups.iter().flat_map(|group| &group.1);
            let styled = list(items.map(|item| self.add(format!("STYLED_ITEM('color',(#{style}),#{item})"))));
            self.add(format!("MECHANICAL_DESIGN_GEOMETRIC_PRESENTATION_REPRESENTATION('',{styled},#{context})"));
        }
    }
}

/// A STEP file of the products, with exact surfaces. It has no time stamp, so equal shapes give equal bytes.
pub fn write_step(products: &[Product]) -> Vec<u8> {
    let mut entities = Entities::default();
    let application = entities.add("APPLICATION_CONTEXT('core data for automotive mechanical design processes')");
    entities.add(format!(
        "APPLICATION_PROTOCOL_DEFINITION('international standard','automotive_design',2000,#{application})"
    ));
    products.iter().for_each(|product| entities.product(product, application));
    let name = text(products.first().map_or("", |product| product.name));
    format!(
        "ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION((''),'2;1');\nFILE_NAME({name},'',(''),(''),'occtmcp','occtmcp','');\n\
         FILE_SCHEMA(('AUTOMOTIVE_DESIGN {{ 1 0 10303 214 1 1 1 1 }}'));\nENDSEC;\nDATA;\n{}ENDSEC;\nEND-ISO-10303-21;\n",
        entities.lines
    )
    .into_bytes()
}

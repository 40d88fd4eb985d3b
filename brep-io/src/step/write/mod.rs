//! Writes STEP AP214, in millimetres.

mod entities;
mod geometry;
mod topology;

pub use entities::{Entities, real, text};

use crate::{About, Color, Component, Level, Properties, WriteError};
use entities::list;
use kernel_adapter::numeric::{Frame, Vec3, Zero};
use kernel_adapter::{Shape, Transform};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

impl Entities {
    fn style(&mut self, [red, green, blue, opacity]: Color) -> usize {
        let color = self.add(format!("COLOUR_RGB('',{},{},{})", real(red), real(green), real(blue)));
        let wrap = |entities: &mut Self, id: usize, layers: [(&str, &str); 3]| {
            layers.into_iter().fold(id, |id, (open, close)| entities.add(format!("{open}#{id}{close}")))
        };
        let fill = wrap(
            self,
            color,
            [("FILL_AREA_STYLE_COLOUR('',", ")"), ("FILL_AREA_STYLE('',(", "))"), ("SURFACE_STYLE_FILL_AREA(", ")")],
        );
        let clear = (opacity < 1.0).then(|| {
            let share = self.add(format!("SURFACE_STYLE_TRANSPARENT({})", real(1.0 - opacity)));
            format!(
                ",#{}))",
                self.add(format!("SURFACE_STYLE_RENDERING_WITH_PROPERTIES(.NORMAL_SHADING.,#{color},(#{share}))"))
            )
        });
        let side = ("SURFACE_SIDE_STYLE('',(", clear.as_deref().unwrap_or("))"));
        wrap(self, fill, [side, ("SURFACE_STYLE_USAGE(.BOTH.,", ")"), ("PRESENTATION_STYLE_ASSIGNMENT((", "))")])
    }

    /// The units, and the median tolerance of the vertices.
    fn context(&mut self, mut tolerances: Vec<f64>) -> usize {
        let length = self.add("(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.))");
        let angle = self.add("(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))");
        let solid_angle = self.add("(NAMED_UNIT(*)SI_UNIT($,.STERADIAN.)SOLID_ANGLE_UNIT())");
        tolerances.sort_by(f64::total_cmp);
        let usual =
            real(tolerances.get(tolerances.len() / 2).copied().unwrap_or(kernel_adapter::numeric::tolerance::LINEAR));
        let accuracy = self.add(format!(
            "UNCERTAINTY_MEASURE_WITH_UNIT(LENGTH_MEASURE({usual}),#{length},'distance_accuracy_value','')"
        ));
        self.add(format!(
            "(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNCERTAINTY_ASSIGNED_CONTEXT((#{accuracy}))\
             GLOBAL_UNIT_ASSIGNED_CONTEXT((#{length},#{angle},#{solid_angle}))REPRESENTATION_CONTEXT('',''))"
        ))
    }

    /// Named values of a product definition or a usage, as user defined attributes.
    pub fn properties(&mut self, subject: usize, values: &Properties) {
        for (name, value) in values.iter().map(|(name, value)| (text(name), text(value))) {
            let property = self.add(format!("PROPERTY_DEFINITION({name},'user defined attribute',#{subject})"));
            let general = self.add(format!("GENERAL_PROPERTY('',{name},$)"));
            self.add(format!("GENERAL_PROPERTY_ASSOCIATION('',$,#{general},#{property})"));
            let (item, context) = (
                self.add(format!("DESCRIPTIVE_REPRESENTATION_ITEM({name},{value})")),
                self.add("REPRESENTATION_CONTEXT('','')"),
            );
            let representation = self.add(format!("REPRESENTATION('',(#{item}),#{context})"));
            self.add(format!("PROPERTY_DEFINITION_REPRESENTATION(#{property},#{representation})"));
        }
    }
}

/// The entities by which a product is used: its definition, its representation and the origin of that.
type Written = [usize; 3];

struct Writer {
    entities: Entities,
    application: usize,
    /// By everything that tells one from another.
    products: FxHashMap<String, Written>,
    styles: FxHashMap<[u64; 4], usize>,
}

/// The components of each instance at one depth of their paths, in the order of their first mention.
fn instances<'a>(components: &[&'a Component], depth: usize) -> Vec<(&'a Level, Vec<&'a Component>)> {
    let (mut groups, mut positions) = (Vec::new(), FxHashMap::default());
    for (level, component) in
        components.iter().filter_map(|component| Some((component.about.path.get(depth)?, *component)))
    {
        let at = *positions.entry(&level.key).or_insert(groups.len());
        groups.extend((at == groups.len()).then(|| (level, Vec::new())));
        groups[at].1.push(component);
    }
    groups
}

impl Writer {
    fn paint(&mut self, item: usize, color: Color) -> usize {
        let style = *self.styles.entry(color.map(f64::to_bits)).or_insert_with(|| self.entities.style(color));
        self.entities.add(format!("STYLED_ITEM('color',(#{style}),#{item})"))
    }

    /// The representation of a product's own shapes, with the placements of what is in it.
    fn representation(&mut self, name: &str, shapes: &[(Shape, &About)], placements: &[usize]) -> usize {
        let context = self
            .entities
            .context(shapes.iter().flat_map(|own| own.0.vertices()).map(|vertex| vertex.tolerance()).collect());
        let (mut groups, mut styled) = (BTreeMap::<&str, Vec<usize>>::new(), Vec::new());
        for (shape, about) in shapes {
            let (items, faces) = self.entities.items(shape, &text(&about.name));
            for (kind, item) in items {
                groups.entry(kind).or_insert_with(|| vec![placements[0]]).push(item);
                styled.extend(about.color.map(|color| self.paint(item, color)));
            }
            let face = |number: usize| faces.get(&shape.faces().get(number)?.id()).copied();
            styled
                .extend(about.face_colors.iter().filter_map(|&(number, color)| Some(self.paint(face(number)?, color))));
        }
        let entities = &mut self.entities;
        if !styled.is_empty() {
            entities.add(format!(
                "MECHANICAL_DESIGN_GEOMETRIC_PRESENTATION_REPRESENTATION('',{},#{context})",
                list(styled)
            ));
        }
        let parts: Vec<usize> = groups
            .into_iter()
            .map(|(kind, items)| entities.add(format!("{kind}({name},{},#{context})", list(items))))
            .collect();
        if let ([only], [_]) = (&parts[..], placements) {
            return *only;
        }
        let whole =
            entities.add(format!("SHAPE_REPRESENTATION({name},{},#{context})", list(placements.iter().copied())));
        parts
            .into_iter()
            .for_each(|part| _ = entities.add(format!("SHAPE_REPRESENTATION_RELATIONSHIP('','',#{whole},#{part})")));
        whole
    }

    fn usage(
        &mut self,
        level: &Level,
        placement: usize,
        [definition, representation, origin]: Written,
        parent: Written,
    ) {
        let entities = &mut self.entities;
        let usage = entities.add(format!(
            "NEXT_ASSEMBLY_USAGE_OCCURRENCE('{placement}',{},'',#{},#{definition},$)",
            text(&level.instance),
            parent[0]
        ));
        let shape = entities.add(format!("PRODUCT_DEFINITION_SHAPE('','',#{usage})"));
        let how = entities.add(format!("ITEM_DEFINED_TRANSFORMATION('','',#{origin},#{placement})"));
        let relationship = entities.add(format!(
            "(REPRESENTATION_RELATIONSHIP('','',#{representation},#{})REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION(#{how})\
             SHAPE_REPRESENTATION_RELATIONSHIP())",
            parent[1]
        ));
        entities.add(format!("CONTEXT_DEPENDENT_SHAPE_REPRESENTATION(#{relationship},#{shape})"));
        entities.properties(usage, &level.properties[1]);
    }

    /// Writes the product that holds some components at one depth of their paths, unless an equal one is there.
    fn product(
        &mut self,
        level: &Level,
        components: &[&Component],
        depth: usize,
        outer: Transform,
    ) -> Result<Written, WriteError> {
        let (mut inner, mut own) = (Vec::new(), components.to_vec());
        own.retain(|component| component.about.path.len() <= depth + 1);
        for (level, group) in instances(components, depth + 1) {
            // A placement can neither scale nor mirror: such an instance is written as it lies.
            let placement = Some(level.transform()).filter(Transform::is_rigid);
            let written = self.product(level, &group, depth + 1, placement.map_or(outer, |by| by.then(&outer)))?;
            inner.push((level, placement.unwrap_or(Transform::identity()), written));
        }
        let name = text(if let ([only], []) = (&own[..], &inner[..]) { &only.about.name } else { &level.product });
        let shared = |about: &About| {
            Some((
                about.original.clone().filter(|_| about.placement() == outer)?,
                about.name.clone(),
                about.color,
                about.face_colors.clone(),
            ))
        };
        let key = own
            .iter()
            .map(|component| shared(&component.about))
            .collect::<Option<Vec<_>>>()
            .filter(|_| depth > 0)
            .map(|own| {
                let inner: Vec<_> = inner
                    .iter()
                    .map(|(level, by, written)| (&level.instance, &level.properties[1], by, written))
                    .collect();
                format!("{name} {own:?} {inner:?} {:?}", (&level.part_number, &level.description, &level.properties[0]))
            });
        if let Some(known) = key.as_ref().and_then(|key| self.products.get(key)) {
            return Ok(*known);
        }
        let shapes = own
            .iter()
            .map(|component| Ok((component.within(&outer)?, &component.about)))
            .collect::<Result<Vec<_>, WriteError>>()?;
        let frame =
            |by: &Transform| Frame::new(Vec3::zero(), Vec3::unit_z()).mapped(|p| by.point(p), |d| by.direction(d));
        let motions = [Transform::identity()].into_iter().chain(inner.iter().map(|used| used.1));
        let placements: Vec<usize> = motions.map(|by| self.entities.placement(&frame(&by))).collect();
        let (representation, application) = (self.representation(&name, &shapes, &placements), self.application);
        let entities = &mut self.entities;
        let discipline = entities.add(format!("PRODUCT_CONTEXT('',#{application},'mechanical')"));
        let number = if level.part_number.is_empty() { name.clone() } else { text(&level.part_number) };
        let id = entities.add(format!("PRODUCT({number},{name},{},(#{discipline}))", text(&level.description)));
        entities.add(format!("PRODUCT_RELATED_PRODUCT_CATEGORY('part',$,(#{id}))"));
        let formation = entities.add(format!("PRODUCT_DEFINITION_FORMATION('','',#{id})"));
        let stage = entities.add(format!("PRODUCT_DEFINITION_CONTEXT('part definition',#{application},'design')"));
        let definition = entities.add(format!("PRODUCT_DEFINITION('design','',#{formation},#{stage})"));
        let shape = entities.add(format!("PRODUCT_DEFINITION_SHAPE('','',#{definition})"));
        entities.add(format!("SHAPE_DEFINITION_REPRESENTATION(#{shape},#{representation})"));
        entities.properties(definition, &level.properties[0]);
        let written = [definition, representation, placements[0]];
        inner
            .into_iter()
            .zip(&placements[1..])
            .for_each(|((level, _, child), &placement)| self.usage(level, placement, child, written));
        self.products.extend(key.map(|key| (key, written)));
        Ok(written)
    }
}

/// A STEP file with exact surfaces. Components that have paths are put together again as they came, each shape written
/// once; any other is a product of its own. The file has no time stamp, so equal shapes give equal bytes.
pub fn write_step(components: &[Component]) -> Result<Vec<u8>, WriteError> {
    WriteError::unless_exact(components)?;
    let mut entities = Entities::after(0);
    let application = entities.add("APPLICATION_CONTEXT('core data for automotive mechanical design processes')");
    entities.add(format!(
        "APPLICATION_PROTOCOL_DEFINITION('international standard','automotive_design',2000,#{application})"
    ));
    let mut writer = Writer { entities, application, products: FxHashMap::default(), styles: FxHashMap::default() };
    let mut roots: FxHashMap<&String, _> =
        instances(&components.iter().collect::<Vec<_>>(), 0).into_iter().map(|root| (&root.0.key, root)).collect();
    for component in components {
        let alone = (&Level::default(), vec![component]);
        if let Some((level, group)) = component.about.path.first().map_or(Some(alone), |root| roots.remove(&root.key)) {
            writer.product(level, &group, 0, Transform::identity())?;
        }
    }
    let name = text(
        components.first().map_or("", |first| first.about.path.first().map_or(&first.about.name, |root| &root.product)),
    );
    let file = format!(
        "ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION((''),'2;1');\nFILE_NAME({name},'',(''),(''),'occtmcp','occtmcp','');\n\
         FILE_SCHEMA(('AUTOMOTIVE_DESIGN {{ 1 0 10303 214 1 1 1 1 }}'));\nENDSEC;\nDATA;\n{}ENDSEC;\nEND-ISO-10303-21;\n",
        writer.entities.lines
    );
    Ok(file.into_bytes())
}

//! `occtmcp.pyi`, which tells editors and type checkers what scripts have. It is made from the table of calls.

use super::call::{self, Call};
use super::thing::CLASSES;
use super::{context, properties};

const HEAD: &str = "\
\"\"\"What occtmcp's scripts have. Generated: get_api_reference gives it, with the category \"stubs\".\"\"\"

import math as math
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, NoReturn, Self, overload

type Point = Sequence[float] | Plane
type Area = Wire | Profile | Face

class Refusal(ValueError, RuntimeError):
    cause: str | None
    largest: float | None
    place: Vec | None
    edges: list[int]
";

const SEQUENCE: &str = "    @overload
    def __getitem__(self, index: int) -> float: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[float, ...]: ...
    def __len__(self) -> int: ...
    def __neg__(self) -> Vec: ...
";

/// Operators: their owners, their names, the other operand and the result.
const OPERATORS: [(&str, &str, &str, &str); 5] = [
    ("shape", "add or sub and", "Shape | Iterable[Shape]", "Shape"),
    ("shape", "radd", "int", "Shape"),
    ("wire profile", "add or sub and", "Area | Iterable[Area]", "Profile"),
    ("point", "add radd sub rsub", "Sequence[float]", "Vec"),
    ("point", "mul rmul truediv", "float", "Vec"),
];

/// Each type, with the parameters that have it in every call. Any other may be of several kinds.
const TYPES: [(&str, &str); 7] = [
    (
        "float",
        "width height depth length angle thickness distance distance2 diameter spacing taper twist pitch turns tolerance \
        bottom_radius top_radius major_radius minor_radius point_angle dx dy u v t z min max roughness metallic \
        density module pressure_angle backlash ratio lead bend_radius k_factor relief",
    ),
    ("int", "count sides nx ny teeth"),
    (
        "bool",
        "closed ruled taut both frenet outward parting skip_failed clockwise export_step replace sqlite cut_thread keyway",
    ),
    (
        "str",
        "name id spec text font layer join message description source_body_id standard kind fit follows part_number material parent",
    ),
    (
        "Point",
        "origin center normal midpoint through point tangent x_direction neutral_point plane_origin axis_point axis_origin \
        axis_direction start_direction end_direction twist_center",
    ),
    ("Plane | Face", "plane"),
    ("Iterable[Point | Face]", "places"),
];

fn has(words: &str, word: &str) -> bool {
    words.split(' ').any(|own| own == word)
}

fn parameter(written: &str) -> String {
    let (name, default) = written.split_once('=').map_or((written, None), |(name, default)| (name, Some(default)));
    let kind = TYPES.iter().find(|kind| has(kind.1, name)).map_or("Any", |kind| kind.0);
    let optional = if default == Some("None") && kind != "Any" { " | None" } else { "" };
    format!(
        "{name}: {kind}{optional}{}",
        default.map(|default| format!(" = {}", default.replace(',', ", "))).unwrap_or_default()
    )
}

fn function(call: &Call, (name, result): (&str, &str), this: Option<&str>, indent: &str) -> String {
    let parameters =
        Vec::from_iter(this.map(String::from).into_iter().chain(call.parameters().map(parameter))).join(", ");
    let body = if call.about.is_empty() { " ...".into() } else { format!("\n{indent}    \"\"\"{}\"\"\"", call.about) };
    format!("{indent}def {name}({parameters}) -> {result}:{body}\n")
}

fn class(&(name, owner): &(&str, &str)) -> String {
    let method = |call: &Call, this: Option<&str>| function(call, (call.name(), call.result()), this, "    ");
    let (base, mut lines) = match owner {
        "point" => ("(Sequence[float])", SEQUENCE.into()),
        "axis" => ("(Vec)", String::new()),
        "ctx" => (
            "",
            format!(
                "    class Colors:\n{}",
                context::COLORS.map(|color| format!("        {}: ClassVar[tuple[float, ...]]\n", color.0)).concat()
            ),
        ),
        _ => ("", String::new()),
    };
    lines.extend(properties::of(name).map(|property| format!("    {}: ClassVar[{}]\n", property.name, property.kind)));
    lines.extend(properties::of(owner).map(|property| format!("    {}: {}\n", property.name, property.kind)));
    lines.extend(call::find("", name).map(|call| function(call, ("__init__", "None"), Some("self"), "    ")));
    lines.extend(call::of(name).map(|call| format!("    @staticmethod\n{}", method(call, None))));
    lines.extend(call::of(owner).map(|call| method(call, Some("self"))));
    for (_, names, other, result) in OPERATORS.iter().filter(|operator| has(operator.0, owner)) {
        lines.extend(
            names.split(' ').map(|name| format!("    def __{name}__(self, other: {other}) -> {result}: ...\n")),
        );
    }
    format!("\nclass {name}{base}:\n{lines}")
}

/// The whole file.
pub fn stubs() -> String {
    let functions = call::of("").filter(|call| CLASSES.iter().all(|class| class.0 != call.name()));
    let functions = functions.map(|call| format!("\n{}", function(call, (call.name(), call.result()), None, "")));
    [HEAD.into()].into_iter().chain(CLASSES.iter().map(class)).chain(functions).collect()
}

//! The programs under `programs` print what CPython does: `record.py` has written that down. And the limits hold.

use python::{Host, Limits, Report};
use std::cell::RefCell;

#[derive(Default)]
struct Console(RefCell<String>);

impl Host for Console {
    fn print(&self, text: &str) {
        self.0.borrow_mut().push_str(text);
    }
}

fn run(program: &str) -> (String, Option<Box<Report>>) {
    let console = Console::default();
    let report = python::run(&console, Limits { steps: 2_000_000 }, |vm| vm.execute(program)).err();
    (console.0.take(), report)
}

#[test]
fn programs_print_what_cpython_does() {
    let (mut count, mut faults) = (0, Vec::new());
    for name in ["numbers", "text", "containers", "control", "classes", "library"] {
        let read = |kind: &str| {
            std::fs::read_to_string(format!("{}/tests/programs/{name}.{kind}", env!("CARGO_MANIFEST_DIR"))).unwrap()
        };
        let (programs, wanted) = (read("txt"), serde_json::from_str::<Vec<String>>(&read("json")).unwrap());
        assert_eq!(programs.trim().split("\n\n").count(), wanted.len());
        for (program, wanted) in programs.trim().split("\n\n").zip(wanted) {
            let (mut output, report) = run(program);
            output.extend(
                report.as_ref().map(|report| format!("raises {}\n", report.class.as_deref().unwrap_or("a limit"))),
            );
            faults.extend((output != wanted).then(|| {
                format!("{program}\n-- gave\n{output}-- and not\n{wanted}{:?}", report.map(|report| report.message))
            }));
            count += 1;
        }
    }
    assert!(faults.is_empty() && count > 250, "{} of {count}:\n\n{}", faults.len(), faults.join("\n\n"));
}

#[test]
fn no_handler_catches_a_limit() {
    for (program, words) in [
        ("while True: pass", "steps"),
        ("import itertools\nsum(itertools.count())", "steps"),
        ("max(range(10**18))", "steps"),
        ("a = b = ()\nfor _ in range(60): a, b = (a, a), (b, b, )[:]\nhash(a)", "steps"),
        ("[0] * 10**12", "items"),
        ("'ab' * 2**62", "items"),
        ("9 ** 9 ** 9", "bits"),
        ("1 << 10**10", "bits"),
        ("f'{1:9999999999}'", "width"),
    ] {
        let (output, report) =
            run(&format!("try:\n    {}\nexcept: print(1)\nfinally: print(2)", program.replace('\n', "\n    ")));
        let report = report.unwrap();
        assert!(output.is_empty() && report.class.is_none() && report.message.contains(words), "{program}: {report:?}");
    }
}

#[test]
fn deep_text_is_refused_and_overflows_no_stack() {
    let forms = [
        ("(", "1", ")"),
        ("[", "1", "]"),
        ("-", "1", ""),
        ("not ", "1", ""),
        ("1**", "1", ""),
        ("1+", "1", ""),
        ("", "int", "().__class__"),
        ("lambda a, b: ", "1", ""),
        ("1 if 0 else ", "1", ""),
        ("f'{", "1", "}'"),
        ("[1 for _ in ", "[1]", "]"),
        ("-(", "1", ")"),
        ("abs(", "1", ")"),
    ];
    for (before, middle, after) in forms {
        for depth in [20, 90, 180, 390, 990, 1900, 100_000] {
            let report = run(&format!("x = {}{middle}{}", before.repeat(depth), after.repeat(depth))).1;
            assert!(
                report.as_ref().map_or(depth < 2000, |report| depth > 20 && report.message.contains("nests")),
                "{before} {depth} {report:?}"
            );
        }
    }
    let blocks = |depth: usize| {
        String::from_iter((0..depth).map(|at| format!("{}with a, a, a, a, a, a, a, a:\n", " ".repeat(at))))
            + &" ".repeat(depth)
            + "pass"
    };
    assert_eq!([190, 2000].map(|depth| run(&blocks(depth)).1.unwrap().class.unwrap()), ["NameError", "SyntaxError"]);
}

#[test]
fn deep_values_and_calls_overflow_no_stack() {
    for (program, class) in [
        ("def f(): return f()\nf()", Some("RecursionError")),
        ("def f(): yield from f()\nlist(f())", Some("RecursionError")),
        ("class A:\n def __init__(self): A()\nA()", Some("RecursionError")),
        ("class A:\n def __getattr__(self, name): return self.x\nA().x", Some("RecursionError")),
        ("class A: pass\nA.__call__ = A()\nA()()", Some("RecursionError")),
        ("def f(x): return sorted([1], key=f)\nf(1)", Some("RecursionError")),
        ("a = []\nfor _ in range(100000): a = [a]\nprint(a)", Some("RecursionError")),
        ("a = [1]\nfor _ in range(100000): a = map(abs, a)\nlist(a)", Some("RecursionError")),
        ("a = []\na.append(a)\nb = []\nb.append(b)\na == b", Some("RecursionError")),
        ("a = None\nfor _ in range(100000): a = {1: (lambda a=a: a,)}\na = None", None),
        ("def f(n): return n and 1 + f(n - 1)\nassert f(900) == 900", None),
    ] {
        assert_eq!(run(program).1.and_then(|report| report.class).as_deref(), class, "{program}");
    }
}

#[test]
fn what_a_ring_of_containers_holds_is_freed() {
    struct Token;
    impl python::Object for Token {
        fn kind(&self) -> &'static str {
            "token"
        }
    }
    struct Lender(std::rc::Rc<Token>);
    impl Host for Lender {
        fn print(&self, _: &str) {}
        fn global(&self, _: &mut python::Vm, name: &str) -> python::Result<Option<python::Value>> {
            Ok((name == "token").then(|| python::Value::Object(self.0.clone())))
        }
    }
    let lender = Lender(std::rc::Rc::new(Token));
    let program = "def f(t):\n def g(): return t, g\n a = [t]\n a.append(a)\nf(token)\nclass A:\n t = token\n def f(self): super()\na = A()\na.a = a";
    python::run(&lender, Limits { steps: 1000 }, |vm| vm.execute(program)).unwrap();
    assert_eq!(std::rc::Rc::strong_count(&lender.0), 1);
}

#[test]
fn an_error_points_to_the_script_and_to_its_callers() {
    let program = "import functools\ndef f(a, b):\n    return a / b\nfunctools.reduce(f, [1, 0])";
    let spans = run(program).1.unwrap().spans;
    assert_eq!(
        Vec::from_iter(spans.iter().map(|span| &program[span.start..span.end])),
        ["a / b", "functools.reduce(f, [1, 0])"]
    );
}

#[test]
fn nothing_outside_can_be_reached() {
    for program in
        ["import os", "import sys", "from . import x", "open('a')", "eval('1')", "__import__('os')", "input()"]
    {
        assert!(
            matches!(run(program).1.unwrap().class.as_deref(), Some("ModuleNotFoundError" | "NameError")),
            "{program}"
        );
    }
    let program = "class A: pass\nprint(A(), id(A()), hash(A()), {A(), 'b', 1.5}, lambda: 0)";
    assert_eq!(run(program).0, run(program).0);
}

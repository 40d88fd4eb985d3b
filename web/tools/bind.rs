//! Writes the JavaScript that loads a module, with the release of wasm-bindgen that the lock file names.
//!
//! Usage: bind MODULE FOLDER

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &Vec::from_iter(std::env::args_os())[..] else {
        return Err("usage: bind MODULE FOLDER".into());
    };
    let mut binder = wasm_bindgen_cli_support::Bindgen::new();
    binder.input_path(module).out_name("occtmcp").web(true)?.typescript(true).omit_default_module_path(false);
    Ok(binder.generate(folder)?)
}

//! `mpcbed-engine circuit`: inspects, evaluates and exports circuits, with no network.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use mpcbed_circuit::format::{self, Format};
use mpcbed_circuit::{BitOrder, hex};
use mpcbed_workload::CircuitTask;
use serde_json::{Map, Value, json};

use crate::printing::{print, write_facts};

/// What to do with a circuit.
#[derive(Debug, clap::Subcommand)]
pub enum CircuitCommand {
    /// Print a circuit file's format, gate counts, AND depth, and input and output widths
    Info {
        /// A file in Bristol Format, Bristol Fashion or libscapi's format
        file: PathBuf,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Evaluate a circuit file in the clear, and print each output value in hex
    Eval {
        /// A file in Bristol Format, Bristol Fashion or libscapi's format
        file: PathBuf,
        /// The input values in hex, in the file's order
        #[arg(value_name = "HEX")]
        inputs: Vec<String>,
        /// Each value's first wire carries its top bit, and not bit 0
        #[arg(long)]
        msb_first: bool,
    },
    /// Write a workload's circuit as a file
    Export {
        /// A circuit workload, such as aes128
        workload: String,
        /// bristol, bristol-fashion or libscapi
        #[arg(long)]
        format: Format,
        /// A parameter of the workload, such as bits=32; may be repeated
        #[arg(long = "set", value_name = "NAME=VALUE")]
        settings: Vec<String>,
        /// Write to this file in place of standard output
        #[arg(long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
}

/// Carries out the command.
pub fn run(command: CircuitCommand) -> Result<()> {
    print(|out| run_into(command, out))
}

fn run_into(command: CircuitCommand, out: &mut impl Write) -> Result<()> {
    match command {
        CircuitCommand::Info { file, json } => info(&file, json, out),
        CircuitCommand::Eval {
            file,
            inputs,
            msb_first,
        } => eval(&file, &inputs, BitOrder::from_msb_first(msb_first), out),
        CircuitCommand::Export {
            workload,
            format,
            settings,
            output,
        } => export(&workload, format, &settings, output.as_deref(), out),
    }
}

fn info(file: &Path, as_json: bool, out: &mut impl Write) -> Result<()> {
    let (circuit, format) = format::read(file)?;
    let counts = circuit.counts();
    let facts = [
        ("format", "Format", json!(format.name())),
        ("and_gates", "AND gates", json!(counts.and)),
        ("xor_gates", "XOR gates", json!(counts.xor)),
        ("not_gates", "NOT gates", json!(counts.not)),
        ("and_depth", "AND depth", json!(circuit.and_depth())),
        ("input_bits", "Input bits", json!(circuit.input_widths())),
        ("output_bits", "Output bits", json!(circuit.output_widths())),
    ];
    write_facts(&facts, as_json, out)
}

fn eval(file: &Path, inputs: &[String], order: BitOrder, out: &mut impl Write) -> Result<()> {
    let (circuit, _) = format::read(file)?;
    let inputs = hex::decode(inputs, circuit.input_widths(), order)
        .map_err(|error| anyhow!("{}: inputs{error}", file.display()))?;
    let outputs = hex::encode(&circuit.evaluate(&inputs), &circuit.output_widths(), order);
    Ok(writeln!(out, "{}", outputs.join("\n"))?)
}

fn export(
    name: &str,
    format: Format,
    settings: &[String],
    output: Option<&Path>,
    out: &mut impl Write,
) -> Result<()> {
    let entry = mpcbed_workload::find(name)?;
    let workload = entry.build(&parameters(settings, &entry.schema())?, 2)?;
    let task = workload.downcast_ref::<CircuitTask>();
    let circuit = task
        .with_context(|| format!("{name} is not a circuit"))?
        .circuit();
    match output {
        None => Ok(format::write(circuit, format, out)?),
        // A dry run first, so that a circuit that the format cannot hold costs no existing file.
        Some(path) => format::write(circuit, format, io::sink())
            .and_then(|()| format::write(circuit, format, File::create(path)?))
            .map_err(|error| anyhow!("{}: {error}", path.display())),
    }
}

/// Values are JSON, except where the schema asks for text: a file may be named `64`.
fn parameters(settings: &[String], schema: &Value) -> Result<Value> {
    let mut parameters = Map::new();
    for setting in settings {
        let (name, text) = setting
            .split_once('=')
            .with_context(|| format!("--set takes NAME=VALUE, not {setting:?}"))?;
        let types = &schema["properties"][name]["type"];
        let value = match serde_json::from_str(text) {
            Ok(value) if types != "string" && types[0] != "string" => value,
            _ => Value::from(text),
        };
        ensure!(
            parameters.insert(name.into(), value).is_none(),
            "--set gives {name} twice"
        );
    }
    Ok(parameters.into())
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Arguments {
        #[command(subcommand)]
        command: CircuitCommand,
    }

    /// Runs a command line, in which FILE stands for `file`.
    fn command(line: &str, file: &Path) -> Result<String> {
        let words = line.split(' ').map(|word| {
            if word == "FILE" {
                file
            } else {
                Path::new(word)
            }
        });
        let arguments = Arguments::try_parse_from([Path::new("circuit")].into_iter().chain(words))?;
        let mut out = Vec::new();
        run_into(arguments.command, &mut out)?;
        Ok(String::from_utf8(out)?)
    }

    fn scratch_file(name: &str) -> PathBuf {
        std::env::temp_dir().join(format!("mpcbed-{}-{name}.txt", std::process::id()))
    }

    #[test]
    fn an_exported_circuit_can_be_inspected_and_evaluated() {
        let file = scratch_file("exported");
        let run = |line: &str| command(line, &file).unwrap();
        for format in Format::ALL {
            let export = format!("export add --format {format} --set bits=8");
            assert_eq!(run(&format!("{export} --output FILE")), "");
            assert_eq!(run(&export), std::fs::read_to_string(&file).unwrap());
            assert_eq!(
                serde_json::from_str::<Value>(&run("info FILE --json")).unwrap(),
                json!({"format": format.name(), "and_gates": 7, "xor_gates": 27, "not_gates": 0,
                       "and_depth": 7, "input_bits": [8, 8], "output_bits": [8]})
            );
            assert!(run("info FILE").contains("Input bits   8, 8\n"));
            assert_eq!(run("eval FILE 0xF0 1a"), "0a\n");
            assert_eq!(run("eval FILE 80 80 --msb-first"), "40\n");
        }
        std::fs::remove_file(file).unwrap();
    }

    #[test]
    fn an_error_names_its_place_and_cause() {
        let file = scratch_file("bad");
        std::fs::write(&file, "1 3\n1 1 1\n\n2 1 0 1 2 NAND\n").unwrap();
        let error = |line| format!("{:#}", command(line, &file).unwrap_err());
        let place = format!("{}: line 4: unknown gate \"NAND\"", file.display());
        assert!(error("info FILE").starts_with(&place));
        assert_eq!(
            error("export transfer --format bristol"),
            "transfer is not a circuit"
        );
        assert!(error("export add --format bristol --set bits").contains("NAME=VALUE"));
        assert!(
            error("export add --format bristol --set bits=0 --output FILE").contains("at least 1")
        );
        assert!(
            error("eval FILE 0 0").starts_with(&place),
            "a refused export overwrote the file"
        );
        std::fs::remove_file(file).unwrap();
    }
}

//! mpcbed's own engine. docs/engine-contract.md describes its verbs.

mod aes_ceiling;
mod bench_command;
mod circuit_command;
mod printing;
mod registry;
mod zone_command;

use std::process::ExitCode;

use clap::Parser;
use mpcbed_engine::{ContractVerb, Engine, exit_code, plan, probe, verify};

static ENGINE: Engine = Engine {
    name: "mpcbed",
    protocols: registry::PROTOCOLS,
};

/// Plays one party of an MPC protocol, and plans and judges workloads.
// Users reach `circuit`, `zone` and `bench` through the `mpcbed` command, so usage lines bear its name.
#[derive(Parser)]
#[command(name = "mpcbed-engine", bin_name = "mpcbed", version)]
enum Verb {
    #[command(flatten)]
    Contract(ContractVerb),
    /// Make the parties' inputs for each line of input.
    Plan,
    /// Judge the parties' outputs for each line of input.
    Verify,
    /// Measure the paths to the other hosts, as told on standard input.
    Probe,
    /// Inspect, evaluate and export circuits.
    #[command(subcommand)]
    Circuit(circuit_command::CircuitCommand),
    /// Inspect zone files.
    #[command(subcommand)]
    Zone(zone_command::ZoneCommand),
    Bench(bench_command::BenchCommand),
}

fn main() -> ExitCode {
    exit_code(match Verb::parse() {
        Verb::Contract(verb) => ENGINE.obey(verb),
        Verb::Plan => plan(),
        Verb::Verify => verify(),
        Verb::Probe => probe(),
        Verb::Circuit(command) => circuit_command::run(command),
        Verb::Zone(command) => zone_command::run(command),
        Verb::Bench(command) => bench_command::run(command),
    })
}

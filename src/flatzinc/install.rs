//! `csp minizinc install`: writes the solver configuration and the embedded library of globals.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

/// Pairs each named file of `library/` with its text.
macro_rules! embed {
    ($($name:literal,)*) => { &[$(($name, include_str!(concat!("library/", $name))),)*] };
}

const LIBRARY: &[(&str, &str)] = embed![
    "csp_branch.mzn",
    "csp_natives.mzn",
    "csp_reified.mzn",
    "csp_set_order.mzn",
    "fzn_all_different_int.mzn",
    "fzn_alldifferent_except.mzn",
    "fzn_alldifferent_except_reif.mzn",
    "fzn_alternative.mzn",
    "fzn_alternative_reif.mzn",
    "fzn_bin_packing.mzn",
    "fzn_bin_packing_capa.mzn",
    "fzn_bin_packing_load.mzn",
    "fzn_circuit.mzn",
    "fzn_circuit_reif.mzn",
    "fzn_count_eq.mzn",
    "fzn_count_geq.mzn",
    "fzn_count_gt.mzn",
    "fzn_count_leq.mzn",
    "fzn_count_lt.mzn",
    "fzn_cumulative.mzn",
    "fzn_cumulative_opt.mzn",
    "fzn_cumulative_reif.mzn",
    "fzn_diffn.mzn",
    "fzn_diffn_nonstrict.mzn",
    "fzn_disjunctive.mzn",
    "fzn_disjunctive_opt.mzn",
    "fzn_disjunctive_strict.mzn",
    "fzn_disjunctive_strict_opt.mzn",
    "fzn_global_cardinality.mzn",
    "fzn_global_cardinality_low_up.mzn",
    "fzn_if_then_else_float.mzn",
    "fzn_if_then_else_var_float.mzn",
    "fzn_inverse.mzn",
    "fzn_lex_less_bool.mzn",
    "fzn_lex_less_int.mzn",
    "fzn_lex_lesseq_bool.mzn",
    "fzn_lex_lesseq_int.mzn",
    "fzn_nvalue.mzn",
    "fzn_regular.mzn",
    "fzn_regular_reif.mzn",
    "fzn_regular_set.mzn",
    "fzn_regular_set_reif.mzn",
    "fzn_seq_precede_chain_int.mzn",
    "fzn_seq_precede_chain_int_reif.mzn",
    "fzn_subcircuit.mzn",
    "fzn_subcircuit_reif.mzn",
    "fzn_table_bool.mzn",
    "fzn_table_bool_reif.mzn",
    "fzn_table_int.mzn",
    "fzn_table_int_reif.mzn",
    "fzn_value_precede_chain_int.mzn",
    "fzn_value_precede_chain_int_reif.mzn",
    "fzn_value_precede_int.mzn",
    "fzn_value_precede_int_reif.mzn",
    "redefinitions-2.0.mzn",
    "redefinitions-2.2.1.mzn",
    "redefinitions.mzn",
];

/// Not plain `csp`, which may be the program itself when it is installed beside its configuration.
const LIBRARY_FOLDER: &str = "csp-library";

/// Use csp as a MiniZinc solver
#[derive(Debug, clap::Args)]
pub struct MinizincArgs {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Write csp.msc and its library, so that `minizinc --solver csp` works
    Install {
        /// Where to write them [default: MiniZinc's solver folder for this user]
        dir: Option<PathBuf>,
    },
}

impl MinizincArgs {
    /// Carries out the command, reporting any failure on standard error.
    pub fn run(self) -> ExitCode {
        let Command::Install { dir } = self.command;
        match dir.map_or_else(user_solver_folder, Ok).and_then(|folder| install(&folder)) {
            Ok(configuration) => {
                eprintln!("Wrote {}", configuration.display());
                ExitCode::SUCCESS
            }
            Err(error) => {
                eprintln!("error: {error}");
                ExitCode::FAILURE
            }
        }
    }
}

fn user_solver_folder() -> io::Result<PathBuf> {
    let (variable, folder) =
        if cfg!(windows) { ("APPDATA", "MiniZinc") } else { ("HOME", ".minizinc") };
    match env::var_os(variable).filter(|home| !home.is_empty()) {
        Some(home) => Ok(Path::new(&home).join(folder).join("solvers")),
        None => Err(io::Error::other(format!("{variable} is not set; name a folder to write to"))),
    }
}

/// Returns the configuration's path. It is written last, so that it never names half a library.
fn install(folder: &Path) -> io::Result<PathBuf> {
    let library = folder.join(LIBRARY_FOLDER);
    fs::create_dir_all(&library).map_err(cannot_write(&library))?;
    for (name, text) in LIBRARY {
        let file = library.join(name);
        fs::write(&file, text).map_err(cannot_write(&file))?;
    }
    let file = folder.join("csp.msc");
    fs::write(&file, configuration()?).map_err(cannot_write(&file))?;
    Ok(file)
}

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::other(format!("cannot write {}: {error}", path.display()))
}

fn configuration() -> io::Result<String> {
    let program = env::current_exe()?;
    let program = program.to_str().ok_or_else(|| {
        io::Error::other(format!("MiniZinc cannot name {}: it is not UTF-8", program.display()))
    })?;
    let configuration = serde_json::json!({
        "id": "csp-engine.csp",
        "name": "csp",
        "description": env!("CARGO_PKG_DESCRIPTION"),
        "version": env!("CARGO_PKG_VERSION"),
        "executable": program,
        "mznlib": LIBRARY_FOLDER,
        "tags": ["cp", "lcg", "int", "restart"],
        "stdFlags": ["-a", "-f", "-i", "-n", "-p", "-r", "-s", "-t", "-v"],
        "extraFlags": [
            ["--count", "Print only the number of solutions", "bool", "false"],
            ["--all-optimal", "Print every optimal solution", "bool", "false"],
            ["--gap", "Stop when the best solution is proved to be this close: 1%, 0.01", "string", "0"],
            ["--no-learning", "Do not learn clauses from conflicts", "bool", "false"],
        ],
        "supportsFzn": true,
        "needsSolns2Out": true,
    });
    Ok(format!("{configuration:#}\n"))
}

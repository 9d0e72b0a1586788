//! `csp minizinc install`: writes the solver configuration and the embedded library of globals.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

use crate::files::{Kind, Output, OutputError};

/// Pairs each named file of `library/` with its text.
macro_rules! embed {
    ($($name:literal,)*) => { &[$(($name, include_str!(concat!("library/", $name))),)*] };
}

const LIBRARY: &[(&str, &str)] = embed![
    "csp_branch.mzn",
    "csp_graphs.mzn",
    "csp_natives.mzn",
    "csp_reified.mzn",
    "csp_set_order.mzn",
    "fzn_all_different_int.mzn",
    "fzn_all_different_int_reif.mzn",
    "fzn_alldifferent_except.mzn",
    "fzn_alldifferent_except_reif.mzn",
    "fzn_alternative.mzn",
    "fzn_alternative_reif.mzn",
    "fzn_bin_packing.mzn",
    "fzn_bin_packing_capa.mzn",
    "fzn_bin_packing_capa_reif.mzn",
    "fzn_bin_packing_load.mzn",
    "fzn_bin_packing_load_reif.mzn",
    "fzn_bin_packing_reif.mzn",
    "fzn_circuit.mzn",
    "fzn_circuit_reif.mzn",
    "fzn_connected.mzn",
    "fzn_connected_reif.mzn",
    "fzn_count_eq.mzn",
    "fzn_count_geq.mzn",
    "fzn_count_gt.mzn",
    "fzn_count_leq.mzn",
    "fzn_count_lt.mzn",
    "fzn_cumulative.mzn",
    "fzn_cumulative_opt.mzn",
    "fzn_cumulative_opt_reif.mzn",
    "fzn_cumulative_reif.mzn",
    "fzn_dconnected.mzn",
    "fzn_dconnected_reif.mzn",
    "fzn_diffn.mzn",
    "fzn_diffn_nonstrict.mzn",
    "fzn_diffn_nonstrict_reif.mzn",
    "fzn_diffn_reif.mzn",
    "fzn_disjunctive.mzn",
    "fzn_disjunctive_opt.mzn",
    "fzn_disjunctive_opt_reif.mzn",
    "fzn_disjunctive_reif.mzn",
    "fzn_disjunctive_strict.mzn",
    "fzn_disjunctive_strict_opt.mzn",
    "fzn_disjunctive_strict_opt_reif.mzn",
    "fzn_disjunctive_strict_reif.mzn",
    "fzn_dpath_enum.mzn",
    "fzn_dpath_enum_reif.mzn",
    "fzn_dpath_int.mzn",
    "fzn_dpath_int_reif.mzn",
    "fzn_dreachable_enum.mzn",
    "fzn_dreachable_enum_reif.mzn",
    "fzn_dreachable_int.mzn",
    "fzn_dreachable_int_reif.mzn",
    "fzn_dsteiner.mzn",
    "fzn_dsteiner_reif.mzn",
    "fzn_dtree_enum.mzn",
    "fzn_dtree_enum_reif.mzn",
    "fzn_dtree_int.mzn",
    "fzn_dtree_int_reif.mzn",
    "fzn_dwst.mzn",
    "fzn_dwst_reif.mzn",
    "fzn_global_cardinality.mzn",
    "fzn_global_cardinality_low_up.mzn",
    "fzn_if_then_else_float.mzn",
    "fzn_if_then_else_var_float.mzn",
    "fzn_inverse.mzn",
    "fzn_inverse_reif.mzn",
    "fzn_lex_less_bool.mzn",
    "fzn_lex_less_int.mzn",
    "fzn_lex_lesseq_bool.mzn",
    "fzn_lex_lesseq_int.mzn",
    "fzn_nvalue.mzn",
    "fzn_nvalue_reif.mzn",
    "fzn_path_enum.mzn",
    "fzn_path_enum_reif.mzn",
    "fzn_path_int.mzn",
    "fzn_path_int_reif.mzn",
    "fzn_reachable_enum.mzn",
    "fzn_reachable_enum_reif.mzn",
    "fzn_reachable_int.mzn",
    "fzn_reachable_int_reif.mzn",
    "fzn_regular.mzn",
    "fzn_regular_reif.mzn",
    "fzn_regular_set.mzn",
    "fzn_regular_set_reif.mzn",
    "fzn_seq_precede_chain_int.mzn",
    "fzn_seq_precede_chain_int_reif.mzn",
    "fzn_steiner.mzn",
    "fzn_steiner_reif.mzn",
    "fzn_subcircuit.mzn",
    "fzn_subcircuit_reif.mzn",
    "fzn_table_bool.mzn",
    "fzn_table_bool_reif.mzn",
    "fzn_table_int.mzn",
    "fzn_table_int_reif.mzn",
    "fzn_tree_enum.mzn",
    "fzn_tree_enum_reif.mzn",
    "fzn_tree_int.mzn",
    "fzn_tree_int_reif.mzn",
    "fzn_value_precede_chain_int.mzn",
    "fzn_value_precede_chain_int_reif.mzn",
    "fzn_value_precede_int.mzn",
    "fzn_value_precede_int_reif.mzn",
    "fzn_wst.mzn",
    "fzn_wst_reif.mzn",
    "redefinitions-2.0.mzn",
    "redefinitions-2.2.1.mzn",
    "redefinitions.mzn",
];

/// Not plain `csp`, which may be the program itself when it is installed beside its configuration.
const LIBRARY_FOLDER: &str = "csp-library";

const SOLVER_ID: &str = "csp-engine.csp";

const CONFIGURATION: Kind =
    Kind { name: "a configuration that csp has written", begins: |text| text.contains(SOLVER_ID) };
/// A file of the library beside csp's own configuration, which an earlier version may have written.
const INSTALLED: Kind = Kind {
    name: "a file of csp's library",
    begins: |text| ["predicate ", "function ", "include "].iter().any(|word| text.contains(word)),
};
/// Without that configuration, the folder may be anyone's.
const HALF_INSTALLED: Kind =
    Kind { begins: |text| LIBRARY.iter().any(|&(_, own)| own == text), ..INSTALLED };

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
                ExitCode::from(if error.kind() == io::ErrorKind::AlreadyExists { 2 } else { 1 })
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
    let (library, path) = (folder.join(LIBRARY_FOLDER), folder.join("csp.msc"));
    let kind = if fs::metadata(&path).is_ok_and(|file| file.len() > 0) {
        INSTALLED
    } else {
        HALF_INSTALLED
    };
    create_folder(folder)?;
    let configuration = configuration()?;
    let last = (Output::new(&path, CONFIGURATION)?, &*configuration);
    create_folder(&library)?;
    let tried = |&(name, text)| Ok((Output::new(&library.join::<&str>(name), kind)?, text));
    let files: Vec<_> = LIBRARY.iter().map(tried).collect::<Result<_, OutputError>>()?;
    files.iter().chain([&last]).try_for_each(|(file, text)| file.write(text))?;
    Ok(path)
}

fn create_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
        .map_err(|error| io::Error::other(format!("cannot write {}: {error}", path.display())))
}

impl From<OutputError> for io::Error {
    fn from(error: OutputError) -> Self {
        let kind =
            if error.is_refusal { io::ErrorKind::AlreadyExists } else { io::ErrorKind::Other };
        Self::new(kind, error.to_string())
    }
}

fn configuration() -> io::Result<String> {
    let program = env::current_exe()?;
    let program = program.to_str().ok_or_else(|| {
        io::Error::other(format!("MiniZinc cannot name {}: it is not UTF-8", program.display()))
    })?;
    let configuration = serde_json::json!({
        "id": SOLVER_ID,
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
            ["--explain", "If there is no solution, name constraints that clash", "bool", "false"],
            ["--up-to-symmetry", "With --count, count classes of symmetric solutions", "bool", "false"],
            ["--no-cache", "Count without the cache", "bool", "false"],
            ["--no-symmetry", "Count without using symmetries", "bool", "false"],
            ["--no-learning", "Do not learn clauses from conflicts", "bool", "false"],
        ],
        "supportsFzn": true,
        "needsSolns2Out": true,
    });
    Ok(format!("{configuration:#}\n"))
}

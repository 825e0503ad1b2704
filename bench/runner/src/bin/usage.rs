//! Runs a command, then prints its CPU time and peak memory as a last line of JSON.
//!
//! A child's peak includes its parent's before `exec`, so the parent has to be as small as this.

use std::process::Command;

fn main() -> driver::Result {
    driver::main(|program, args| {
        let status = Command::new(program).args(args).status()?;
        if !status.success() {
            return Err(format!("{program}: {status}").into());
        }
        let (seconds, bytes) = driver::meter::children_usage();
        println!(r#"{{"time":{seconds},"memory":{bytes}}}"#);
        Ok(())
    })
}

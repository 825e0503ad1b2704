use std::path::{Path, PathBuf};

use chinwag_formats::Input;
use chinwag_formats::strife::model::Layout;
use chinwag_formats::strife::{self, Slot, Written};
use chinwag_project::files::{Kind, Target, Turn, decode, identity};
use chinwag_project::read_input;
use chinwag_syntax::Diagnostic;

use crate::report::{self, Failure, ReportArgs, counted, gather};

const LUMP: Kind = Kind {
    noun: "a binary Strife script",
    extension: "lmp",
    recognises: |bytes| {
        let lump = Input { path: "SCRIPT00".into(), bytes: bytes.into() };
        !is_text(bytes) && strife::decompile(&lump).0.is_some()
    },
};
const TEXT: Kind = Kind { noun: "text", extension: "usdf", recognises: is_text };
/// Packing reads the old file, and says what is wrong with one that is no WAD.
const WAD: Kind = Kind { noun: "a WAD", extension: "wad", recognises: |_| true };

fn is_text(bytes: &[u8]) -> bool {
    !bytes.contains(&0) || decode(Path::new(""), bytes).is_ok_and(|file| !file.text.contains('\0'))
}

/// Compile, decompile and pack Strife's own formats
#[derive(clap::Args)]
#[command(after_help = "\
To play, check or import these files, use `play`, `check` and `import`.

Examples:
  chinwag strife compile shop.usdf -o SCRIPT02.lmp
  chinwag strife decompile strife1.wad --lump SCRIPT02 -o town.usdf
  chinwag strife pack SCRIPT02.usdf DIALOG03.txt -o mod.wad")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Compile(Compile),
    Decompile(Decompile),
    Pack(Pack),
}

/// Turn USDF text into a binary SCRIPTxy lump
#[derive(clap::Args)]
struct Compile {
    /// A script in the Strife namespace
    file: PathBuf,

    /// The lump to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    #[command(flatten)]
    layout: LayoutArg,

    #[command(flatten)]
    report: ReportArgs,
}

/// Turn a binary lump into USDF text
#[derive(clap::Args)]
struct Decompile {
    /// A binary lump, or a WAD or PK3 that holds one
    file: PathBuf,

    /// Which script of a WAD or PK3, such as SCRIPT02
    #[arg(long, value_name = "NAME")]
    lump: Option<String>,

    /// The text file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Overwrite a text file that is already there
    #[arg(long, requires = "output")]
    force: bool,
}

/// Put scripts into a WAD, keeping all else that it holds
#[derive(clap::Args)]
struct Pack {
    /// Scripts, each named as its lump. Text for a SCRIPTxy lump is compiled
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// The WAD to make or to change
    #[arg(short, long, value_name = "WAD")]
    output: PathBuf,

    /// The lump's name, if it is not the file's
    #[arg(long, value_name = "NAME")]
    lump: Option<String>,

    /// Make the script the DIALOGUE of this UDMF map
    #[arg(long, value_name = "NAME", conflicts_with = "lump")]
    map: Option<String>,

    #[command(flatten)]
    layout: LayoutArg,

    #[command(flatten)]
    report: ReportArgs,
}

#[derive(clap::Args)]
struct LayoutArg {
    /// Compile to the teaser's layout, not the retail game's
    #[arg(long)]
    teaser: bool,
}

impl LayoutArg {
    fn get(&self) -> Layout {
        if self.teaser { Layout::Teaser } else { Layout::Retail }
    }
}

pub fn run(args: Args) -> Result<(), Failure> {
    match args.command {
        Command::Compile(args) => compile(args),
        Command::Decompile(args) => decompile(args),
        Command::Pack(args) => pack(args),
    }
}

fn compile(args: Compile) -> Result<(), Failure> {
    args.report.run(|report| {
        spare(&args.file, &args.output)?;
        let compiled = strife::compile(&read_input(&args.file)?, args.layout.get());
        let bytes = made(compiled, &mut report.diagnostics)?;
        if read_input(&args.output).is_ok_and(|old| strife::is_archive(&old.path, &old.bytes))
            || strife::is_archive(&args.output.to_string_lossy(), &[])
        {
            let failure = Failure::about(&args.output, "`compile` writes one lump, not an archive");
            return Err(failure.with_help("`chinwag strife pack` puts a script into a WAD"));
        }
        Target::of_kind(&args.output, &LUMP)?.write(bytes)?;
        report.files.push(args.output.clone());
        Ok(format!("Wrote {}.", args.output.display()))
    })
}

fn decompile(args: Decompile) -> Result<(), Failure> {
    let (mut input, mut warnings) = (read_input(&args.file)?, Vec::new());
    if args.lump.is_some() || strife::is_archive(&input.path, &input.bytes) {
        input = made(strife::unpack(&input, args.lump.as_deref()), &mut warnings)?;
    }
    let text = made(strife::decompile(&input), &mut warnings)?;
    report::show(&warnings);
    let Some(output) = &args.output else { return report::print(text) };
    spare(&args.file, output)?;
    // It may be the source that the lump was made from, with its comments.
    if !args.force {
        let help = "give `-o` another file, or add `--force` to overwrite it";
        Target::vacant(output).map_err(|failure| failure.with_help(help))?;
    }
    Target::of_kind(output, &TEXT)?.write(text)
}

fn pack(args: Pack) -> Result<(), Failure> {
    args.report.run(|report| {
        let slot = args.map.clone().map(Slot::Map).or(args.lump.clone().map(Slot::Lump));
        let scripts = gather(args.files.iter().map(|path| {
            let input = read_input(path)?;
            Ok((slot.clone().unwrap_or_else(|| Slot::of_file(&input.path)), input))
        }))?;
        let extension = args.output.extension().unwrap_or_default().to_ascii_lowercase();
        if ["pk3", "ipk3", "pk7", "zip"].iter().any(|zip| extension == *zip) {
            let help = "end the name in `.wad`, or add the script to the archive with a zip tool";
            return Err(Failure::about(&args.output, "`pack` writes only WADs").with_help(help));
        }
        let _turn = Turn::take(&args.output)?;
        let mut target = Target::of_kind(&args.output, &WAD)?;
        let old = args.output.exists().then(|| read_input(&args.output)).transpose()?;
        let packed = strife::pack(old.as_ref(), &scripts, args.layout.get());
        target.write(made(packed, &mut report.diagnostics)?)?;
        report.files.push(args.output.clone());
        Ok(format!("Packed {} into {}.", counted(scripts.len(), "lump"), args.output.display()))
    })
}

fn made<T>((made, told): Written<T>, warnings: &mut Vec<Diagnostic>) -> Result<T, Failure> {
    let Some(made) = made else { return Err(Failure(told)) };
    warnings.extend(told);
    Ok(made)
}

fn spare(input: &Path, output: &Path) -> Result<(), Failure> {
    if identity(input) == identity(output) {
        let failure = Failure::about(output, "this would overwrite the file that is read");
        return Err(failure.with_help("give `-o` another name"));
    }
    Ok(())
}

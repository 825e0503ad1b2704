use chinwag_compiler::suggest_place;
use chinwag_project::{Loader, Member};
use chinwag_syntax::Diagnostic;
use serde::Serialize;

use super::{ModArgs, PathArg};
use crate::listing::{Listing, listings};
use crate::report::{Failure, piped, print, printable, show};

/// List sections and statements as they play, with the name that an override gives each
#[derive(clap::Args)]
#[command(after_help = "\
No source is needed.

Examples:
  chinwag ids game.wagc
  chinwag ids game.wagc orloth --json")]
pub struct Args {
    #[command(flatten)]
    path: PathArg,

    /// A module (orloth), or one of its uses (orloth.gossip) [default: all in PATH]
    module: Option<String>,

    #[command(flatten)]
    mods: ModArgs,

    /// List them as JSON, on standard output
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Everything<'s> {
    listings: Vec<Listing<'s>>,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let module = args.module.or_else(|| Some(Member::of(&args.path.path)?.module));
    let (story, warnings) = Loader::new(args.path.path, args.mods.mods).story()?;
    show(&warnings);
    let linked = story.linked();
    let roots = match &module {
        // A module's shared instance has the module's own number.
        None => Vec::from_iter(0..linked.module_count()),
        Some(name) => vec![linked.find_instance(name).ok_or_else(|| {
            let error = Diagnostic::error(None, format!("the story has no module or use `{name}`"));
            let help = suggest_place(&story, name);
            error.with_help(help.unwrap_or("leave the name out to list them all".into()))
        })?],
    };
    let listings =
        Vec::from_iter(roots.into_iter().flat_map(|root| listings(linked.instance(root))));
    if args.json {
        let out = &mut std::io::stdout().lock();
        return piped(crate::json::write_line(out, &Everything { listings }));
    }
    let pages = listings.iter().filter(|listing| !listing.rows.is_empty()).map(page);
    print(Vec::from_iter(pages).join("\n"))
}

fn page(Listing { name, module, rows }: &Listing) -> String {
    let own_patch = rows[0].patch;
    let usage = if name == module { String::new() } else { format!("    // {name} is {module}") };
    let mut page = format!("{}\n", printable(&format!("patch {own_patch}{usage}")));
    for row in rows {
        let mut words = "    ".repeat(row.depth) + &row.at.to_string();
        if let Some(target) = &row.target {
            words += &format!("  [{target}]");
            if row.patch != own_patch {
                words += &format!(" (added by {})", row.patch);
            }
        }
        page.extend([&*printable(&words), "\n"]);
    }
    page
}

//! `play --json`: another program is the game, over standard input and output.

mod host;
mod reply;
mod request;

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

use chinwag_project::Loader;

use crate::json::write_line;
use crate::options::PlayOptions;
use crate::report::{self, Failure};
use host::Host;
use reply::Reply;
use request::Request;

const LONGEST_REQUEST: usize = 256 << 20;
const BUFFER: usize = 64 << 10;

pub fn run(mut loader: Loader, options: PlayOptions) -> Result<(), Failure> {
    let (story, warnings) = loader.story()?;
    let languages = loader.language_source();
    drop(loader);
    report::show(&warnings);
    let world = options.world(&story)?;
    let input = BufReader::with_capacity(BUFFER, io::stdin().lock());
    let output = BufWriter::with_capacity(BUFFER, io::stdout().lock());
    report::piped(serve(Host::new(world, options, languages), input, output))
}

fn serve(
    mut host: Host,
    mut input: BufReader<impl Read>,
    mut output: impl Write,
) -> io::Result<()> {
    let mut line = Vec::new();
    loop {
        // Replies to requests that came together leave together, and always before any wait.
        if !input.buffer().contains(&b'\n') {
            output.flush()?;
        }
        line.clear();
        if input.by_ref().take(LONGEST_REQUEST as u64).read_until(b'\n', &mut line)? == 0 {
            return output.flush();
        }
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        let request = if line.len() == LONGEST_REQUEST && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            Err(refusal(format!("a request may be {} MB at most", LONGEST_REQUEST >> 20)))
        } else if text.is_empty() {
            continue;
        } else {
            Request::parse(text)
        };
        let reply = request.and_then(|request| host.handle(request));
        write_line(&mut output, &reply.unwrap_or_else(Reply::Error))?;
    }
}

fn refusal(message: impl Into<String>) -> chinwag::Error {
    chinwag::Error::Refused(message.into())
}

//! Takes the comments out of a script. ink does so before it parses, even within strings.

use crate::scan::leading;

/// One line of a comment.
pub struct Comment {
    pub line: u32,
    pub text: String,
}

/// The code, in which each line keeps its number, and the comments.
pub fn separate(mut rest: &str) -> (String, Vec<Comment>) {
    let (mut code, mut comments, mut line) = (String::new(), Vec::new(), 1);
    while let Some(next) = rest.chars().next() {
        if let Some(after) = rest.strip_prefix("//") {
            let text = leading(after, |c| c != '\n');
            comments.push(Comment { line, text: text.trim_start_matches('/').trim().to_owned() });
            rest = &after[text.len()..];
        } else if let Some(after) = rest.strip_prefix("/*").filter(|it| opens_comment(it)) {
            let inside;
            (inside, rest) = after.split_once("*/").unwrap_or((after, ""));
            for (index, text) in inside.split('\n').enumerate() {
                if index > 0 {
                    code.push('\n');
                    line += 1;
                }
                comments.push(Comment { line, text: text.trim().trim_matches('*').trim().into() });
            }
        } else {
            code.push(next);
            line += u32::from(next == '\n');
            rest = &rest[next.len_utf8()..];
        }
    }
    (code, comments)
}

/// To ink, a `/*` with nothing in it is text.
fn opens_comment(after: &str) -> bool {
    !after.is_empty() && !after.starts_with("*/")
}

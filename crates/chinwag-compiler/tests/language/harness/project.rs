//! The scripts of a game and its mods.

use chinwag::Story;
use chinwag_compiler::{Build, Compiler, Input, Settings, Source};

#[derive(Clone, Debug, Default)]
pub struct Project {
    /// Each module's name and text. Mods load in the order in which they first appear.
    files: Vec<(String, String)>,
    settings: Settings,
}

impl Project {
    /// The project that a case without transcripts describes.
    pub fn of(case: &str) -> Self {
        let mut project = Self::default();
        super::parts(case).into_iter().for_each(|(heading, body)| project.change(&heading, body));
        project
    }

    pub fn change(&mut self, heading: &str, body: String) {
        match heading.split_once(' ') {
            Some(("file", name)) => match self.files.iter_mut().find(|file| file.0 == name) {
                Some(file) => file.1 = body,
                None => self.files.push((name.to_owned(), body)),
            },
            Some(("delete", name)) => self.files.retain(|file| file.0 != name),
            Some(("language", tag)) => self.settings.language = tag.to_owned(),
            _ => panic!("unknown heading `{heading}`"),
        }
    }

    /// Replaces text that stands once in the project.
    pub fn edit(&mut self, old: &str, new: &str) {
        let count: usize = self.files.iter().map(|file| file.1.matches(old).count()).sum();
        assert_eq!(count, 1, "the edit must match once: {old:?}");
        self.files.iter_mut().for_each(|file| file.1 = file.1.replace(old, new));
    }

    pub fn sources(&self) -> impl Iterator<Item = Source> {
        self.origins().into_iter().flat_map(|origin| self.sources_of(origin))
    }

    pub fn build(&self) -> Build {
        self.build_with(&mut Compiler::default())
    }

    pub fn story(&self) -> Story {
        let build = self.build();
        build.story.unwrap_or_else(|| {
            let messages: Vec<_> = build.diagnostics.iter().map(|it| it.to_string()).collect();
            let texts: Vec<_> = self.files.iter().map(|file| file.1.as_str()).collect();
            panic!("it does not compile:\n{}\n\n{}", messages.join("\n"), texts.join("---\n"))
        })
    }

    /// The project after `chinwag fmt`.
    pub fn formatted(&self) -> Self {
        let (mut compiler, mut formatted) = (Compiler::default(), self.clone());
        self.build_with(&mut compiler);
        for origin in self.origins() {
            for (source, text) in compiler.format(origin) {
                let prefix = origin.map(|name| format!("{name}:")).unwrap_or_default();
                let heading = format!("file {prefix}{}", source.module);
                formatted.change(&heading, text.expect("it has no syntax errors"));
            }
        }
        formatted
    }

    pub fn text(&self, module: &str) -> &str {
        &self.files.iter().find(|file| file.0 == module).expect("there is such a module").1
    }

    pub fn build_with(&self, compiler: &mut Compiler) -> Build {
        let input = |origin| Input::Sources(self.sources_of(origin), self.settings.clone());
        let mods = self.origins().into_iter().flatten();
        compiler.build(input(None), mods.map(|name| (name.into(), input(Some(name)))).collect())
    }

    /// `None` for the game, then each mod's name.
    fn origins(&self) -> Vec<Option<&str>> {
        let mut origins = vec![None];
        for (name, _) in &self.files {
            let origin = split(name).0;
            if !origins.contains(&origin) {
                origins.push(origin);
            }
        }
        origins
    }

    fn sources_of(&self, origin: Option<&str>) -> Vec<Source> {
        let own = self.files.iter().filter(|file| split(&file.0).0 == origin);
        own.map(|(name, text)| Source::new(split(name).1, text.as_str())).collect()
    }
}

fn split(name: &str) -> (Option<&str>, &str) {
    name.split_once(':').map_or((None, name), |(origin, module)| (Some(origin), module))
}

//! The scenes of each kind of video, and their words when no model writes them. A scene with no facts is left out.

use std::path::PathBuf;

use hangar_api::descriptions::WritingLanguage;
use hangar_api::videos::VideoGoal;

use crate::FPS;
use crate::subject::{Figure, Subject};
use crate::tour::Page;

const MOST_SPOKEN: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scene {
    Title,
    /// By its place in the tour.
    Page(usize),
    Features,
    Code,
    Commands,
    Figures,
    Stack,
    Closing,
}

#[derive(Debug, Clone)]
pub struct Beat {
    pub scene: Scene,
    pub heading: String,
    pub caption: String,
    /// What its card shows below its words.
    pub listed: Vec<String>,
    pub seconds: f64,
    pub voice: Option<PathBuf>,
}

pub struct Story {
    pub goal: VideoGoal,
    pub language: WritingLanguage,
    pub model: Option<String>,
    pub beats: Vec<Beat>,
}

impl Beat {
    pub fn frames(&self) -> u32 {
        (self.seconds * f64::from(FPS)).round() as u32
    }

    /// All that it claims, for the owner to read before posting it.
    pub fn contents(&self) -> String {
        let words = Self { scene: Scene::Title, ..self.clone() }.line();
        if self.listed.is_empty() { words } else { format!("{words}: {}", self.listed.join(", ")) }
    }

    /// As it is read aloud, and as the captions have it.
    pub fn line(&self) -> String {
        match (&*self.heading, self.caption.replace(" · ", ", ")) {
            (heading, caption)
                if caption.is_empty()
                    && matches!(self.scene, Scene::Features | Scene::Figures | Scene::Stack) =>
            {
                format!(
                    "{heading}: {}",
                    self.listed[..self.listed.len().min(MOST_SPOKEN)].join(", ")
                )
            }
            (heading, caption) if heading.is_empty() || caption.is_empty() => {
                heading.to_owned() + &caption
            }
            (heading, caption) => format!("{}. {caption}", heading.trim_end_matches('.')),
        }
    }
}

pub fn say(language: WritingLanguage, english: &str, spanish: &str) -> String {
    if language == WritingLanguage::Es { spanish } else { english }.to_owned()
}

pub fn figure_name(figure: Figure, language: WritingLanguage) -> String {
    match figure {
        Figure::Commits => say(language, "commits", "commits"),
        Figure::Authors => say(language, "contributors", "colaboradores"),
        Figure::Files => say(language, "files", "archivos"),
    }
}

/// How many pages it shows at most.
pub fn pages_of(goal: VideoGoal) -> usize {
    match goal {
        VideoGoal::Facts => 0,
        VideoGoal::Spotlight | VideoGoal::Tutorial => 1,
        VideoGoal::Promo | VideoGoal::Trailer => 3,
        VideoGoal::Sitetour | VideoGoal::All => 6,
    }
}

impl Story {
    /// Or why the project cannot have it.
    pub fn plan(
        goal: VideoGoal,
        language: WritingLanguage,
        subject: &Subject,
        pages: &[Page],
    ) -> Result<Self, &'static str> {
        let shown = pages.len().min(pages_of(goal));
        let filmed = |each: f64| (0..shown).map(move |at| (Scene::Page(at), each));
        let middle: Vec<(Scene, f64)> = match goal {
            VideoGoal::Facts => vec![
                (Scene::Features, 4.2),
                (Scene::Code, 4.8),
                (Scene::Figures, 3.2),
                (Scene::Stack, 3.0),
            ],
            _ if shown == 0 => return Err("it has no web page"),
            VideoGoal::Promo if shown == 1 => {
                filmed(7.5).chain([(Scene::Features, 4.0), (Scene::Stack, 2.8)]).collect()
            }
            VideoGoal::Promo | VideoGoal::All => {
                filmed(11.7 / shown as f64).chain([(Scene::Stack, 2.8)]).collect()
            }
            VideoGoal::Trailer => filmed(7.2 / shown as f64).collect(),
            VideoGoal::Spotlight => filmed(10.0).collect(),
            VideoGoal::Tutorial if subject.commands().is_empty() => {
                return Err("its files name no command that starts it");
            }
            VideoGoal::Tutorial => {
                [(Scene::Commands, 4.5)].into_iter().chain(filmed(6.0)).collect()
            }
            VideoGoal::Sitetour if shown == 1 => return Err("it has only one page"),
            VideoGoal::Sitetour => filmed(4.2).collect(),
        };
        let scenes = [(Scene::Title, 2.8)].into_iter().chain(middle).chain([(Scene::Closing, 2.7)]);
        let beat = |(scene, seconds)| {
            let (heading, caption) = words(scene, language, subject, pages)?;
            Some(Beat {
                scene,
                heading,
                caption,
                listed: listed(scene, language, subject),
                seconds,
                voice: None,
            })
        };
        Ok(Self { goal, language, model: None, beats: scenes.filter_map(beat).collect() })
    }

    pub fn frames(&self) -> u32 {
        self.beats.iter().map(Beat::frames).sum()
    }

    /// Each beat, with the second at which it starts.
    pub fn timed(&self) -> impl Iterator<Item = (f64, &Beat)> {
        self.beats.iter().scan(0_u32, |frames, beat| {
            let start = crate::seconds(*frames);
            *frames += beat.frames();
            Some((start, beat))
        })
    }

    pub fn captions(&self) -> String {
        let clock =
            |seconds: f64| format!("{:02}:{:06.3}", (seconds / 60.0) as u32, seconds % 60.0);
        let cue = |(start, beat): (f64, &Beat)| {
            format!(
                "\n{} --> {}\n{}\n",
                clock(start),
                clock(start + beat.seconds),
                crate::cards::escaped(&beat.line())
            )
        };
        format!("WEBVTT\n{}", String::from_iter(self.timed().map(cue)))
    }
}

fn listed(scene: Scene, language: WritingLanguage, subject: &Subject) -> Vec<String> {
    match scene {
        Scene::Features => subject.readme.features.clone(),
        Scene::Figures => subject
            .figures()
            .into_iter()
            .map(|(it, count)| format!("{count} {}", figure_name(it, language)))
            .collect(),
        Scene::Stack => subject
            .facts
            .languages
            .iter()
            .take(1)
            .map(|it| &*it.name)
            .chain(subject.technologies())
            .map(str::to_owned)
            .collect(),
        Scene::Commands => subject.commands().iter().map(|it| it.command.clone()).collect(),
        Scene::Closing => subject.install().cloned().into_iter().chain(subject.address()).collect(),
        Scene::Title | Scene::Page(_) | Scene::Code => Vec::new(),
    }
}

fn words(
    scene: Scene,
    language: WritingLanguage,
    subject: &Subject,
    pages: &[Page],
) -> Option<(String, String)> {
    let titled = |has_facts: bool, english, spanish| {
        has_facts.then(|| (say(language, english, spanish), String::new()))
    };
    match scene {
        Scene::Title => Some((subject.name.clone(), subject.tagline())),
        Scene::Page(at) => pages.get(at).map(|page| (page.heading.clone(), page.about.clone())),
        Scene::Features => {
            titled(!subject.readme.features.is_empty(), "What you get", "Lo que ofrece")
        }
        Scene::Code => {
            titled(!subject.readme.code.is_empty(), "How it looks in code", "Así se usa")
        }
        Scene::Commands => titled(true, "Run it yourself", "Ponlo en marcha"),
        Scene::Figures => titled(subject.figures().len() >= 2, "In numbers", "En cifras"),
        Scene::Stack => titled(!subject.facts.languages.is_empty(), "Built with", "Hecho con"),
        Scene::Closing => Some((subject.name.clone(), String::new())),
    }
}

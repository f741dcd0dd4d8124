//! A production's stages, in order.

use std::collections::HashMap;
use std::fs::File;
use std::io::BufWriter;
use std::rc::Rc;

use hangar_api::descriptions::WritingLanguage;
use hangar_api::videos::{
    Cut, ProducedFile, Production, Script, VideoFormat, VideoGoal, VideoOrder, VideoStage,
    VideoUntil,
};
use hangar_apps::protocol::{Commission, Help, Step};
use hangar_catalog::loopback;
use image::codecs::jpeg::JpegEncoder;

use crate::brand::{self, Brand};
use crate::browser::Browser;
use crate::cards::{self, Cards};
use crate::encode::{self, Encoder, VOICE_DELAY_SECONDS};
use crate::fault::{Fault, Outcome};
use crate::footage::{self, Frame};
use crate::frames::{Reel, Take};
use crate::layout::Layout;
use crate::page::Unfit;
use crate::serve::Host;
use crate::site::Site;
use crate::stage::Stage;
use crate::story::{self, Beat, Scene, Story};
use crate::subject::Subject;
use crate::tour::{self, Page, Tour};
use crate::{FPS, copy, page, writer};

const PREVIEW_SCALE: f64 = 2.0 / 3.0;
const BREATH_SECONDS: f64 = 0.5;
const LONGEST_LINE_SECONDS: f64 = 20.0;
/// Its words have entered by then, and the page has not begun to scroll.
const POSTER_FRAME: u32 = FPS * 9 / 10 + 2;

/// A page, whether another follows it, and its length in frames.
type Clip = (usize, bool, u32);

struct Studio<'a> {
    commission: &'a Commission,
    host: &'a Host,
    subject: Subject,
    browser: Browser,
    tour: Option<Tour>,
    notes: Vec<String>,
}

pub fn run(commission: &Commission, host: &Host) -> Outcome<Production> {
    host.tell(VideoStage::Scout, 0, 0);
    let (subject, order) = (Subject::read(&commission.project)?, &commission.order);
    let mut studio = Studio {
        commission,
        host,
        subject,
        browser: Browser::start(&commission.scratch)?,
        tour: None,
        notes: Vec::new(),
    };
    studio.visit()?;
    let (mut stories, mut cuts) = (studio.plan()?, Vec::new());
    if order.until != VideoUntil::Plan {
        stories.iter_mut().for_each(|story| studio.narrate(story));
        let brand = studio.brand()?;
        for format in formats(order) {
            let mut clips = HashMap::new();
            for story in &stories {
                let reel = studio.record(story, &brand, studio.layout(format), &mut clips)?;
                cuts.push(studio.render(story, &reel)?);
            }
        }
    }
    let script = |Story { goal, language, model, beats }| Script {
        goal,
        language,
        model,
        lines: beats.iter().map(Beat::contents).collect(),
    };
    studio.notes.dedup();
    Ok(Production {
        scripts: stories.into_iter().map(script).collect(),
        cuts,
        notes: studio.notes,
        ..Production::default()
    })
}

fn formats(order: &VideoOrder) -> Vec<VideoFormat> {
    match (order.format, order.until) {
        (None, VideoUntil::Final) => vec![VideoFormat::V, VideoFormat::H, VideoFormat::S],
        (format, _) => vec![format.unwrap_or_default()],
    }
}

fn pages(tour: &Option<Tour>) -> &[Page] {
    tour.as_ref().map_or(&[], |it| &it.pages)
}

impl Studio<'_> {
    fn visit(&mut self) -> Outcome<()> {
        let Commission { order, project, scratch, .. } = self.commission;
        let files = copy::files(project);
        let (wanted, site) = (story::pages_of(order.goal), Site::of(&self.subject, &files));
        let start = match (&order.url, &site) {
            _ if wanted == 0 => return Ok(()),
            (Some(typed), _) => loopback::page(typed).ok_or_else(|| {
                Fault::new(
                    "The address is not on this machine",
                    "Name one like http://localhost:3000",
                )
            })?,
            (None, Site::None) => return Ok(()),
            (None, site) => site.start(&self.subject, project, &files, scratch, self.host)?,
        };
        self.browser.contrast_with(order.theme)?;
        let is_only_an_api = order.url.is_none() && !self.subject.has_pages();
        match tour::tour(&mut self.browser, &start, wanted, self.host)? {
            Ok(tour) => self.tour = Some(tour),
            Err(Unfit { cause, is_broken: false }) if is_only_an_api => {
                self.notes.push(format!("It started, but {cause}."))
            }
            Err(Unfit { cause, .. }) => {
                return Err(Fault::new(
                    cause,
                    "Name the address of a page that works with --url, or use --goal facts",
                ));
            }
        }
        Ok(())
    }

    fn plan(&mut self) -> Outcome<Vec<Story>> {
        use VideoGoal::{All, Facts, Promo, Sitetour, Spotlight, Trailer, Tutorial};
        self.host.tell(VideoStage::Plan, 0, 0);
        let (order, mut stories) = (&self.commission.order, Vec::new());
        let goals = match order.goal {
            All => vec![Promo, Trailer, Spotlight, Tutorial, Sitetour, Facts],
            Promo if self.tour.is_none() => {
                self.notes.push("No web page was found, so this is a video of its facts. If it has one, start it and give its address.".to_owned());
                vec![Facts]
            }
            one => vec![one],
        };
        let languages =
            if order.langs.is_empty() { &[WritingLanguage::En] } else { &order.langs[..] };
        for (goal, language) in
            goals.into_iter().flat_map(|goal| languages.iter().map(move |it| (goal, *it)))
        {
            match Story::plan(goal, language, &self.subject, pages(&self.tour)) {
                Ok(story) => stories.push(self.write(story)),
                Err(why) => self.notes.push(format!("There is no {goal}: {why}.")),
            }
        }
        match self.notes.last().filter(|_| stories.is_empty()) {
            Some(why) => Err(Fault::new(
                why.trim_end_matches('.'),
                "Choose another goal. `promo` suits any project",
            )),
            None => Ok(stories),
        }
    }

    fn write(&mut self, mut story: Story) -> Story {
        let brief = self.commission.order.creative_brief.as_deref();
        if !self.commission.may_write {
            self.notes.extend(
                brief.map(|_| {
                    "The brief was not used, since no model writes the script.".to_owned()
                }),
            );
            return story;
        }
        let facts = writer::facts(&story, &self.subject, pages(&self.tour));
        match self.host.ask(writer::request(&story, &facts, brief)) {
            Help::Written { model, answer } => {
                let (plain, all) = (writer::apply(&mut story, &facts, &answer), story.beats.len());
                self.notes.extend((plain > 0).then(|| format!("The model's words for {plain} of {all} scenes were missing, too long or beyond the facts, and were not used.")));
                story.model = (plain < all).then_some(model);
            }
            Help::Refused { cause } => {
                self.notes.push(format!("No model wrote the script. {cause}."))
            }
            Help::Spoken { .. } => {}
        }
        story
    }

    fn narrate(&mut self, story: &mut Story) {
        if !self.commission.may_speak {
            return;
        }
        self.host.tell(VideoStage::Narrate, 0, 0);
        let mut beats = Vec::from_iter(story.beats.iter_mut().filter(|it| !it.line().is_empty()));
        match self.host.ask(Step::Speak {
            language: story.language,
            lines: beats.iter().map(|it| it.line()).collect(),
        }) {
            Help::Spoken { files } => {
                for (beat, file) in beats.iter_mut().zip(files) {
                    match encode::seconds_of(&file).filter(|it| *it <= LONGEST_LINE_SECONDS) {
                        Some(seconds) => {
                            let spoken = VOICE_DELAY_SECONDS + seconds + BREATH_SECONDS;
                            beat.seconds = beat.seconds.max(spoken);
                            beat.voice = Some(file);
                        }
                        None => self.notes.push(
                            "A line of the voice could not be played, and was left out.".to_owned(),
                        ),
                    }
                }
            }
            Help::Refused { cause } => self.notes.push(format!("It has no narration. {cause}.")),
            Help::Written { .. } => {}
        }
    }

    fn layout(&self, format: VideoFormat) -> Layout {
        let scale =
            if self.commission.order.until == VideoUntil::Final { 1.0 } else { PREVIEW_SCALE };
        Layout {
            format,
            scale,
            is_phone: format == VideoFormat::V
                && self.tour.as_ref().is_some_and(|it| it.is_responsive),
        }
    }

    fn brand(&mut self) -> Outcome<Brand> {
        let (icon, layout) =
            (brand::icon(&self.subject, &self.commission.project), self.layout(VideoFormat::S));
        let mut stage = Stage {
            browser: &mut self.browser,
            layout,
            theme: self.commission.order.theme,
            colour: "gray",
        };
        let drawn = icon.as_ref().map(|it| stage.icon(it)).transpose()?;
        let colour = self.tour.iter().map(|it| &it.look).chain(&drawn).find_map(brand::colour_of);
        let icon = icon.filter(|_| drawn.is_some_and(|it| !page::is_blank(&it)));
        Ok(Brand { icon, colour: colour.unwrap_or_else(|| brand::SLATE.to_owned()) })
    }

    fn record(
        &mut self,
        story: &Story,
        brand: &Brand,
        layout: Layout,
        clips: &mut HashMap<Clip, Rc<[Frame]>>,
    ) -> Outcome<Reel> {
        let pages = pages(&self.tour);
        let filmed = story.beats.iter().filter(|it| matches!(it.scene, Scene::Page(_)));
        let total: usize = filmed.map(|it| it.frames() as usize).sum();
        let (mut done, mut takes) = (0, Vec::new());
        let mut tick = || {
            done += 1;
            self.host.tell(VideoStage::Record, done, total);
        };
        for beat in &story.beats {
            let mut footage = Rc::default();
            if let Scene::Page(at) = beat.scene {
                let next = pages
                    .get(at + 1)
                    .filter(|_| story.beats.iter().any(|it| it.scene == Scene::Page(at + 1)));
                let clip = (at, next.is_some(), beat.frames());
                footage = match clips.get(&clip) {
                    Some(recorded) => recorded.clone(),
                    None => footage::record(
                        &mut self.browser,
                        &pages[at],
                        next,
                        layout.viewport(),
                        beat.frames(),
                        &mut tick,
                    )?
                    .into(),
                };
                clips.insert(clip, footage.clone());
            }
            takes.push(Take { frames: beat.frames(), sprites: Vec::new(), footage });
        }
        self.host.tell(VideoStage::Render, 0, 0);
        let cards = Cards { subject: &self.subject, brand, language: story.language, layout };
        let mut stage = Stage {
            browser: &mut self.browser,
            layout,
            theme: self.commission.order.theme,
            colour: &brand.colour,
        };
        for (take, beat) in takes.iter_mut().zip(&story.beats) {
            take.sprites = stage.sprites(&cards.scene(beat))?;
        }
        Ok(Reel {
            layout,
            ground: stage.ground()?,
            device: stage.sprites(&cards::device(layout))?,
            takes,
        })
    }

    fn render(&self, story: &Story, reel: &Reel) -> Outcome<Cut> {
        let Story { goal, language, .. } = story;
        let format = reel.layout.format;
        let (width, height) = reel.layout.size();
        let named = |ending| ProducedFile {
            name: format!("{goal}-{}-{language}.{ending}", format.ratio().replace(':', "x")),
            bytes: 0,
        };
        let [video, poster, captions] = ["mp4", "jpg", "vtt"].map(named);
        let path = |file: &ProducedFile| self.commission.scratch.join(&file.name);
        let first_page = reel.takes.iter().position(|it| !it.footage.is_empty());
        let posing = first_page.map_or((0, 2 * FPS), |at| (at, POSTER_FRAME));
        let (mut encoder, mut done) = (Encoder::start(&path(&video), (width, height), story)?, 0);
        reel.play(|frame, take, number| {
            if (take, number) == posing {
                let file = BufWriter::new(File::create(path(&poster))?);
                JpegEncoder::new_with_quality(file, 90).encode_image(frame)?;
            }
            done += 1;
            self.host.tell(VideoStage::Render, done, story.frames() as usize);
            encoder.add(frame)
        })?;
        encoder.finish()?;
        self.host.tell(VideoStage::Review, 0, 0);
        encode::review(&path(&video), (width, height), story.frames())?;
        for sample in reel.takes.iter().filter_map(|it| it.footage.get(it.footage.len() / 4)) {
            if page::is_blank(&page::decode(&sample.jpeg)?) {
                return Err(Fault::new(
                    "The recording is blank",
                    "Open the project in a browser, and see whether its pages stay up",
                ));
            }
        }
        fs_err::write(path(&captions), story.captions())?;
        Ok(Cut {
            goal: *goal,
            format,
            language: *language,
            width,
            height,
            seconds: crate::seconds(story.frames()),
            narrated: story.beats.iter().any(|it| it.voice.is_some()),
            video,
            poster,
            captions,
        })
    }
}

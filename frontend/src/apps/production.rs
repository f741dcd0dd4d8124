//! One video: its stages while it is made, and then its player and downloads.

use hangar_api::jobs::{Job, JobProgress, JobResult, JobState, Task};
use hangar_api::videos::{Cut, ProducedFile, Production, VideoStage};
use strum::VariantArray;
use yew::prelude::*;

use super::order::{goal_name, language_name, until_name};
use crate::api::apps::file_address;
use crate::i18n::{format, t};
use crate::ui::{self, ActionButton, Confirm, DialogButton, Icon};
use crate::{api, jobs};

fn stage_name(stage: VideoStage) -> String {
    match stage {
        VideoStage::Scout => t!("stage-scout"),
        VideoStage::Serve => t!("stage-serve"),
        VideoStage::Tour => t!("stage-tour"),
        VideoStage::Plan => t!("stage-plan"),
        VideoStage::Narrate => t!("stage-narrate"),
        VideoStage::Record => t!("stage-record"),
        VideoStage::Render => t!("stage-render"),
        VideoStage::Review => t!("stage-review"),
    }
}

pub fn card(job: &Job) -> Html {
    let Task::Video { order } = &job.task else { return Html::default() };
    let id = job.id;
    let dialog = move |onclose| {
        html! {
            <Confirm question={t!("video-delete-question")} verb={t!("video-delete")} is_grave=true change={ui::change(id, api::apps::delete_video)} {onclose}>
                <p>{t!("video-delete-effect")}</p>
            </Confirm>
        }
    };
    let body = match (&job.result, job.progress) {
        (Some(JobResult::Video { production }), _) => made(job, production),
        (_, Some(progress)) if job.state == JobState::Running && !job.cancelling => {
            stages(progress)
        }
        _ => jobs::state(job, true),
    };
    html! {
        <article key={id} class="card production" data-state={job.state.to_string()}>
            <header class="named">
                <strong>{goal_name(order.goal)}</strong>
                <p class="facts note grow"><span>{until_name(order.until)}</span><span>{&job.machine}</span><span>{ui::time(job.created_at)}</span></p>
                if job.state.is_finished() {
                    <DialogButton class="button small delete" label={t!("video-delete")} {dialog}>{Icon::Bin.view()}</DialogButton>
                } else {
                    <ActionButton class="button small cancel" change={ui::change(id, api::cancel_job)}>{t!("cancel")}</ActionButton>
                }
            </header>
            {body}
        </article>
    }
}

fn stages(JobProgress { stage: now, done, total }: JobProgress) -> Html {
    // A stage that this video has no need of is simply passed.
    let shown = VideoStage::VARIANTS
        .iter()
        .copied()
        .filter(|it| *it != VideoStage::Narrate || now == Some(*it));
    html! {
        <>
            <ol class="stages">
                for stage in shown {
                    <li class={classes!((Some(stage) < now).then_some("passed"))} aria-current={(Some(stage) == now).then_some("step")}>{stage_name(stage)}</li>
                }
            </ol>
            <progress max={total.unwrap_or(1).to_string()} value={total.map(|_| done.to_string())} aria-label={now.map_or_else(|| t!("job-running"), stage_name)} />
        </>
    }
}

fn made(job: &Job, Production { scripts, cuts, notes, calls, .. }: &Production) -> Html {
    html! {
        <>
            if !cuts.is_empty() && !job.machine_online {
                {ui::callout(Some("warn"), Icon::Unplugged, t!("video-offline", machine = &job.machine))}
            } else if !cuts.is_empty() {
                <div class="cuts">{for cuts.iter().map(|it| cut(job, it))}</div>
            }
            for note in notes {
                <p class="note" lang="en">{note}</p>
            }
            <details class="fold" open={cuts.is_empty()}>
                <summary>{t!("video-script")}</summary>
                for script in scripts {
                    <p class="facts note">
                        <span>{goal_name(script.goal)}</span>
                        <span>{language_name(script.language)}</span>
                        {script.model.as_ref().map(|model| html! { <span>{t!("review-by", model = model)}</span> })}
                    </p>
                    <ol class="script">{for script.lines.iter().map(|line| html! { <li dir="auto">{line}</li> })}</ol>
                }
                {ui::note(t!("video-calls", count = *calls))}
            </details>
        </>
    }
}

fn cut(job: &Job, it: &Cut) -> Html {
    let (address, slug) = (
        |file: &ProducedFile| file_address(job.id, &file.name),
        job.checkout.as_ref().map_or("video", |it| &it.slug),
    );
    let link = |file: &ProducedFile, name: String| {
        html! { <a class="button small" href={address(file)} download={format!("{slug}-{}", file.name)}>{Icon::Download.view()}{name}</a> }
    };
    html! {
        <figure key={it.video.name.as_str()} class={format!("cut format-{}", it.format)}>
            <video controls=true playsinline=true preload="none" poster={address(&it.poster)} src={address(&it.video)}>
                <track kind="captions" srclang={it.language.to_string()} label={language_name(it.language)} src={address(&it.captions)} />
            </video>
            <figcaption>
                <p class="facts note">
                    <span>{goal_name(it.goal)}</span>
                    <span>{format!("{}×{}", it.width, it.height)}</span>
                    <span>{format!("{:.0} s", it.seconds)}</span>
                    <span>{format::bytes(it.video.bytes)}</span>
                </p>
                <div class="priced">{link(&it.video, "MP4".to_owned())}{link(&it.poster, t!("video-poster"))}{link(&it.captions, t!("video-captions"))}</div>
            </figcaption>
        </figure>
    }
}

//! Charts of a score from 0 to 100.

use yew::prelude::*;

use super::charts::percent;
use crate::i18n::format;

/// Without a score, the ring is left blank.
pub fn ring(score: Option<u8>, tone: Option<&'static str>, description: String) -> Html {
    html! {
        <svg class={classes!("ring", tone)} viewBox="0 0 40 40" role="img">
            <title>{description}</title>
            <circle class="track" cx="20" cy="20" r="18" />
            if let Some(score) = score {
                <circle
                    class="arc"
                    cx="20"
                    cy="20"
                    r="18"
                    pathLength="100"
                    stroke-dasharray={format!("{score} 100")}
                    transform="rotate(-90 20 20)"
                />
                <text x="20" y="20" dy="0.35em">{format::number(score)}</text>
            }
        </svg>
    }
}

pub struct Point {
    /// An unknown score is a gap in the line.
    pub score: Option<u8>,
    /// When it was taken.
    pub label: String,
}

/// Scores in order, evenly spaced. The first and the last are written out.
pub fn trend(points: &[Point], description: String) -> Html {
    let last = points.len().saturating_sub(1);
    let x = |index: usize| percent(if last == 0 { 0.5 } else { index as f64 / last as f64 });
    let y = |score: u8| (68 - u32::from(score.min(100)) / 2).to_string();
    let anchor = |index: usize| match index {
        _ if last == 0 => "middle",
        0 => "start",
        _ => "end",
    };
    let lines = points.windows(2).enumerate().filter_map(|(index, pair)| {
        let (from, to) = (pair[0].score?, pair[1].score?);
        Some(html! { <line x1={x(index)} y1={y(from)} x2={x(index + 1)} y2={y(to)} /> })
    });
    let marks = points.iter().enumerate().filter_map(|(index, point)| {
        let score = point.score?;
        Some(html! {
            <g>
                <title>{format!("{} · {}", point.label, format::number(score))}</title>
                if last == 0 {
                    <line class="guide" x1="0" y1={y(score)} x2="100%" y2={y(score)} />
                }
                <circle cx={x(index)} cy={y(score)} r="3" />
                if index == 0 || index == last {
                    <text class="score" x={x(index)} y={y(score)} dy="-8" text-anchor={anchor(index)}>
                        {format::number(score)}
                    </text>
                    <text x={x(index)} y="84" text-anchor={anchor(index)}>{&point.label}</text>
                }
            </g>
        })
    });
    html! {
        <svg class="trend" height="88" role="img" aria-label={description}>
            <line class="axis" x1="0" y1="68.5" x2="100%" y2="68.5" />
            {for lines}{for marks}
        </svg>
    }
}

//! Charts in SVG. Sizes and colours are attributes, since the page's policy forbids inline styles.

use yew::prelude::*;

/// A part of a whole.
pub struct Slice {
    pub name: String,
    pub amount: f64,
    /// The amount as the reader should see it.
    pub figure: String,
    pub color: AttrValue,
    pub link: Option<String>,
}

pub fn dot(color: AttrValue) -> Html {
    html! {
        <svg class="dot" viewBox="0 0 8 8" aria-hidden="true">
            <circle cx="4" cy="4" r="4" fill={color} />
        </svg>
    }
}

pub(super) fn percent(share: f64) -> String {
    format!("{}%", (share * 10_000.0).round() / 100.0)
}

/// One bar split among the slices, and its legend.
pub fn breakdown(slices: &[Slice]) -> Html {
    let total = slices.iter().map(|slice| slice.amount).sum();
    html! { <>{stacked(slices, total)}{legend(slices)}</> }
}

/// The slices end to end, in a bar that `whole` would fill.
pub fn stacked(slices: &[Slice], whole: f64) -> Html {
    let total = whole.max(f64::EPSILON);
    let parts = slices.iter().scan(0.0, |start, slice| {
        let (x, share) = (*start, slice.amount / total);
        *start += share;
        let fill = slice.color.clone();
        Some(html! { <rect x={percent(x)} y="-2" width={percent(share)} height="12" {fill} /> })
    });
    html! { <svg class="bar" aria-hidden="true">{for parts}</svg> }
}

pub fn legend(slices: &[Slice]) -> Html {
    html! {
        <ul class="legend">
            for slice in slices {
                <li>{label(slice)}</li>
            }
        </ul>
    }
}

/// A bar for each slice, as long as its part of `whole`.
pub fn ranking(slices: &[Slice], whole: f64) -> Html {
    html! {
        <ul class="ranking">
            for slice in slices {
                <li>
                    {label(slice)}
                    <svg class="meter" aria-hidden="true">
                        <rect
                            width={percent((slice.amount / whole.max(1.0)).clamp(0.01, 1.0))}
                            height="100%"
                            rx="2"
                            fill={slice.color.clone()}
                        />
                    </svg>
                </li>
            }
        </ul>
    }
}

/// How much of some room is taken. It changes colour when little is left.
pub fn gauge(used: u32, most: u32) -> Html {
    const NEARLY_FULL: f64 = 0.9;
    let share = (f64::from(used) / f64::from(most.max(1))).min(1.0);
    let fill = if share >= NEARLY_FULL { "var(--bad)" } else { "var(--chart)" };
    html! {
        <svg class="meter" aria-hidden="true"><rect width={percent(share)} height="100%" rx="2" {fill} /></svg>
    }
}

fn label(slice: &Slice) -> Html {
    html! {
        <@{if slice.link.is_some() { "a" } else { "span" }} class="key" href={slice.link.clone()}>
            {dot(slice.color.clone())}
            <bdi>{&slice.name}</bdi>
            <span class="figure">{&slice.figure}</span>
        </@>
    }
}

/// Counts over time, the height of a line of text.
pub fn sparkline(counts: &[u32], description: String) -> Html {
    const HEIGHT: u32 = 20;
    // Against a floor, so that one lone commit does not look like a busy week.
    let most = counts.iter().copied().max().unwrap_or(0).max(4);
    let bars = counts.iter().enumerate().map(|(index, &count)| {
        let height = bar_height(count, most, HEIGHT);
        html! {
            <rect
                class={(count == 0).then_some("quiet")}
                x={(index * 6).to_string()}
                y={(HEIGHT - height).to_string()}
                width="4"
                height={height.to_string()}
                rx="1"
            />
        }
    });
    html! {
        <svg class="sparkline" width={(counts.len() * 6).to_string()} height="20" role="img">
            <title>{description}</title>
            {for bars}
        </svg>
    }
}

pub struct Column {
    pub count: u32,
    /// Shown on hover.
    pub description: String,
    /// Written under the axis.
    pub tick: Option<String>,
}

/// Counts over time, as wide as their container.
pub fn columns(columns: &[Column], description: String) -> Html {
    const HEIGHT: u32 = 84;
    let most = columns.iter().map(|column| column.count).max().unwrap_or(0).max(4);
    let step = 1.0 / columns.len().max(1) as f64;
    let x = |index: usize| percent(index as f64 * step);
    let bars = columns.iter().enumerate().map(|(index, column)| {
        let height = bar_height(column.count, most, HEIGHT);
        html! {
            <g>
                <title>{&column.description}</title>
                <rect
                    class="reach"
                    x={x(index)}
                    width={percent(step)}
                    height={HEIGHT.to_string()}
                />
                <rect
                    class={(column.count == 0).then_some("quiet")}
                    x={x(index)}
                    y={(HEIGHT - height).to_string()}
                    width={percent(step * 0.76)}
                    height={height.to_string()}
                    rx="1.5"
                />
            </g>
        }
    });
    let ticks = columns.iter().enumerate().filter_map(|(index, column)| {
        Some(html! { <text x={x(index)} y="101">{column.tick.clone()?}</text> })
    });
    html! {
        <svg class="columns" height="104" role="img" aria-label={description}>
            {for bars}{for ticks}
        </svg>
    }
}

/// Nothing is a stub, and anything is taller than that.
fn bar_height(count: u32, most: u32, full: u32) -> u32 {
    match count {
        0 => 2,
        _ => ((u64::from(count) * u64::from(full) / u64::from(most)) as u32).max(4),
    }
}

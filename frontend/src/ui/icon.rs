//! Line icons on a 24-unit square.

use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Icon {
    Alarm,
    Archive,
    Back,
    Ban,
    Bell,
    BellOff,
    Bin,
    Branch,
    Chat,
    Check,
    Clock,
    Code,
    Copy,
    Cross,
    Disk,
    Dots,
    Download,
    External,
    Folder,
    Gauge,
    Grid,
    Hidden,
    Inbox,
    Key,
    List,
    Machine,
    Mail,
    Merge,
    Package,
    Person,
    Phone,
    Picture,
    Plus,
    Question,
    Refresh,
    Search,
    Shield,
    Sliders,
    Spark,
    Star,
    Swap,
    Terminal,
    Undo,
    Unplugged,
    Upgrade,
    Warning,
}

impl Icon {
    fn outline(self) -> &'static str {
        match self {
            Self::Alarm => {
                "M12 3l7.5 3v6c0 4.5-3.5 7.5-7.5 9-4-1.5-7.5-4.5-7.5-9V6zM12 8v4.5M12 15.7v.1"
            }
            Self::Archive => "M3.5 4.5h17V9h-17zM5 9v10.5h14V9M10 13h4",
            Self::Back => "M14.5 6l-6 6 6 6",
            Self::Ban => "M12 3.5a8.5 8.5 0 1 0 .01 0M6 6l12 12",
            Self::Bell => "M4.5 17.5h15L18 15v-5a6 6 0 0 0-12 0v5zM10 20.5h4",
            Self::BellOff => "M4.5 17.5h15L18 15v-5a6 6 0 0 0-12 0v5zM10 20.5h4M3.5 3.5l17 17",
            Self::Bin => "M4.5 7h15M9.5 7V4h5v3M6.5 7l1 13h9l1-13M10.5 11v5M13.5 11v5",
            Self::Branch => "M7 3v13a2.5 2.5 0 1 0 .01 0M17 9a2.5 2.5 0 1 0-.01 0c0 4-10 2-10 7",
            Self::Chat => "M4 5h16v11h-9l-4.5 4v-4H4z",
            Self::Check => "M5 12.5l4.5 4.5L19 7.5",
            Self::Clock => "M12 3.5a8.5 8.5 0 1 0 .01 0M12 7.5V12l3 2",
            Self::Code => "M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14",
            Self::Copy => "M9 9h11v11H9zM5.5 15H4V4h11v1.5",
            Self::Cross => "M6.5 6.5l11 11M17.5 6.5l-11 11",
            Self::Disk => "M3.5 13.5L6.5 5h11l3 8.5V19h-17zM3.5 13.5h17M16.5 16.2v.1",
            Self::Dots => "M5 11a1 1 0 1 0 .01 0M12 11a1 1 0 1 0 .01 0M19 11a1 1 0 1 0 .01 0",
            Self::Download => "M12 5v13.5M6.5 13l5.5 5.5 5.5-5.5",
            Self::External => "M8 16l9-9M9 7h8v8",
            Self::Folder => "M3 5.5h6.5l2 2.5H21v11H3z",
            Self::Gauge => "M5 18.5a8.5 8.5 0 1 1 14 0zM12 14l3.5-4.5",
            Self::Grid => "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
            Self::Hidden => {
                "M2.5 12c4.5-8.5 14.5-8.5 19 0-4.5 8.5-14.5 8.5-19 0zM12 9.5a2.5 2.5 0 1 0 .01 0M4.5 20l15-16"
            }
            Self::Inbox => "M3.5 13.5l3-8.5h11l3 8.5V19h-17zM3.5 13.5h5l1 2.5h5l1-2.5h5",
            Self::Key => "M11 12a4 4 0 1 0 0 .01h10v4M17 12v3",
            Self::List => "M4 6h16M4 12h16M4 18h16",
            Self::Machine => "M5 5.5h14v10H5zM2.5 19h19",
            Self::Mail => "M3.5 5.5h17v13h-17zM3.5 7l8.5 6.5L20.5 7",
            Self::Merge => "M6 20c0-6 6-5 6-11V4M18 20c0-6-6-5-6-11M8.5 7.5L12 4l3.5 3.5",
            Self::Package => "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
            Self::Person => "M12 4a4 4 0 1 0 .01 0M4.5 20.5c1-7 14-7 15 0",
            Self::Phone => "M7 3h10v18H7zM11 17.5h2",
            Self::Picture => "M3.5 5h17v14h-17zM3.5 16l5-5 4.5 4.5 2.5-2.5 5 4.5M15.5 9v.1",
            Self::Plus => "M12 5v14M5 12h14",
            Self::Question => {
                "M12 3a9 9 0 1 0 .01 0M9.5 9.5a2.5 2.5 0 1 1 3.7 2.2c-.8.5-1.2 1-1.2 1.8M12 16.8v.1"
            }
            Self::Refresh => "M19.5 13a7.6 7.6 0 1 1-1.6-5.8L20 9.5M20 4.5v5h-5",
            Self::Search => "M11 4a7 7 0 1 0 .01 0M16 16l4.5 4.5",
            Self::Shield => {
                "M12 3l7.5 3v6c0 4.5-3.5 7.5-7.5 9-4-1.5-7.5-4.5-7.5-9V6zM9 12l2.2 2.2L15 10"
            }
            Self::Sliders => {
                "M4 7.5h9m5 0h2M4 16.5h2m5 0h9M15.5 5a2.5 2.5 0 1 0 .01 0M8.5 14a2.5 2.5 0 1 0 .01 0"
            }
            Self::Spark => "M12 3c1 5.5 3.5 8 9 9-5.5 1-8 3.5-9 9-1-5.5-3.5-8-9-9 5.5-1 8-3.5 9-9z",
            Self::Star => "M12 3.5l2.6 5.5 6 .8-4.4 4.2 1.1 6-5.3-2.9L6.7 20l1.1-6-4.4-4.2 6-.8z",
            Self::Swap => "M4 8h15M15.5 4.5L19 8l-3.5 3.5M20 16H5M8.5 12.5L5 16l3.5 3.5",
            Self::Terminal => "M3.5 5h17v14h-17zM7.5 9.5l3 2.5-3 2.5M13 15h3.5",
            Self::Undo => "M9 5L4.5 9.5 9 14M4.5 9.5H15a4.75 4.75 0 0 1 0 9.5h-4",
            Self::Unplugged => "M9 3v4M15 3v4M6 7h12v4a6 6 0 0 1-12 0zM12 17v4",
            Self::Upgrade => "M12 19V5.5M6.5 11L12 5.5l5.5 5.5",
            Self::Warning => "M12 4l9.5 16h-19zM12 10.5v4M12 17.2v.1",
        }
    }

    pub fn view(self) -> Html {
        html! {
            <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
                <path d={self.outline()} />
            </svg>
        }
    }

    /// On a tile, as at the start of a row.
    pub fn emblem(self) -> Html {
        html! { <span class="emblem">{self.view()}</span> }
    }
}

pub fn logo() -> Html {
    html! {
        <svg class="logo" viewBox="0 0 22 22" aria-hidden="true">
            <path d="M1 19v-6a10 10 0 0 1 20 0v6h-5v-7H6v7z" />
        </svg>
    }
}

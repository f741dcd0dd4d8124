//! Numbers, dates and lists, written by the browser's `Intl`.

use std::cell::RefCell;

use jiff::Timestamp;
use js_sys::Intl::{DateTimeFormat, ListFormat, NumberFormat, RelativeTimeFormat};
use js_sys::{Array, Date, Function, JSON, Object, Reflect};
use wasm_bindgen::{JsCast, JsValue};

use super::t;

/// Making one is slow, so each is made once per language.
struct Formats {
    number: Function,
    percent: Function,
    date: Function,
    date_time: Function,
    day_time: Function,
    utc_date: Function,
    utc_month: Function,
    relative: RelativeTimeFormat,
    list: ListFormat,
}

thread_local! {
    static FORMATS: RefCell<Formats> = RefCell::new(Formats::new("en"));
}

impl Formats {
    fn new(locale: &str) -> Self {
        let locales = Array::of1(&locale.into());
        let options =
            |json| JSON::parse(json).map_or_else(|_| Object::new(), JsCast::unchecked_into);
        let number = |json| NumberFormat::new(&locales, &options(json)).format();
        let date = |json| DateTimeFormat::new(&locales, &options(json)).format();
        Self {
            number: number("{}"),
            percent: number(r#"{"style":"percent"}"#),
            date: date(r#"{"dateStyle":"medium"}"#),
            date_time: date(r#"{"dateStyle":"medium","timeStyle":"short"}"#),
            day_time: date(
                r#"{"month":"short","day":"numeric","hour":"numeric","minute":"2-digit"}"#,
            ),
            utc_date: date(r#"{"dateStyle":"medium","timeZone":"UTC"}"#),
            utc_month: date(r#"{"month":"short","timeZone":"UTC"}"#),
            relative: RelativeTimeFormat::new(&locales, &Object::new()),
            list: ListFormat::new(&locales, &Object::new()),
        }
    }
}

pub(super) fn use_locale(locale: &str) {
    FORMATS.set(Formats::new(locale));
}

fn write(format: fn(&Formats) -> &Function, value: f64) -> String {
    let text = FORMATS.with_borrow(|formats| format(formats).call1(&JsValue::NULL, &value.into()));
    text.ok().and_then(|text| text.as_string()).unwrap_or_default()
}

fn milliseconds(at: Timestamp) -> f64 {
    at.as_millisecond() as f64
}

pub fn number(value: impl Into<f64>) -> String {
    write(|formats| &formats.number, value.into())
}

/// Such as "1.4 MB", in powers of 1000.
pub fn bytes(count: u64) -> String {
    in_units(count, &[(1e12, "TB"), (1e9, "GB"), (1e6, "MB"), (1e3, "kB")])
}

/// Such as "256 MiB", for what is limited in powers of 1024.
pub fn binary_bytes(count: u64) -> String {
    in_units(count, &[(1_073_741_824.0, "GiB"), (1_048_576.0, "MiB"), (1024.0, "KiB")])
}

fn in_units(count: u64, units: &[(f64, &str)]) -> String {
    let (amount, unit) = (units.iter().copied())
        .find(|(size, _)| count as f64 >= *size)
        .map_or((count as f64, "B"), |(size, unit)| (count as f64 / size, unit));
    format!("{}\u{a0}{unit}", number((amount * 10.0).round() / 10.0))
}

/// A share from 0 to 1. Rounding never makes a part look like nothing, or like the whole.
pub fn percent(share: f64) -> String {
    let whole = |share| write(|formats| &formats.percent, share);
    if share > 0.0 && share < 0.005 {
        format!("<{}", whole(0.01))
    } else if (0.995..1.0).contains(&share) {
        format!(">{}", whole(0.99))
    } else {
        whole(share)
    }
}

pub fn date(at: Timestamp) -> String {
    write(|formats| &formats.date, milliseconds(at))
}

pub fn date_time(at: Timestamp) -> String {
    write(|formats| &formats.date_time, milliseconds(at))
}

/// A recent moment, without its year.
pub fn day_time(at: Timestamp) -> String {
    write(|formats| &formats.day_time, milliseconds(at))
}

/// The browser's, such as "Europe/Madrid".
pub fn time_zone() -> String {
    let options = DateTimeFormat::new(&Array::new(), &Object::new()).resolved_options();
    let zone = Reflect::get(&options, &"timeZone".into()).ok().and_then(|zone| zone.as_string());
    zone.unwrap_or_else(|| "UTC".into())
}

pub fn is_past(at: Timestamp) -> bool {
    milliseconds(at) < Date::now()
}

pub fn utc_date(at: Timestamp) -> String {
    write(|formats| &formats.utc_date, milliseconds(at))
}

pub fn utc_month(at: Timestamp) -> String {
    write(|formats| &formats.utc_month, milliseconds(at))
}

pub fn iso(at: Timestamp) -> String {
    Date::new(&milliseconds(at).into()).to_iso_string().into()
}

/// Such as "3 days ago".
pub fn relative(at: Timestamp) -> String {
    match largest_unit((milliseconds(at) - Date::now()) / 1000.0) {
        Some((amount, unit)) => {
            FORMATS.with_borrow(|formats| formats.relative.format(amount, unit).into())
        }
        None => t!("just-now"),
    }
}

fn largest_unit(seconds: f64) -> Option<(f64, &'static str)> {
    const DAY: f64 = 86_400.0;
    [(365.0 * DAY, "year"), (30.5 * DAY, "month"), (DAY, "day"), (3600.0, "hour"), (60.0, "minute")]
        .into_iter()
        .find(|(length, _)| seconds.abs() >= *length)
        .map(|(length, unit)| ((seconds / length).trunc(), unit))
}

/// Such as "laptop, studio and nas".
pub fn list(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let items: Array = items.into_iter().map(|item| JsValue::from(item.as_ref())).collect();
    FORMATS.with_borrow(|formats| formats.list.format(&items).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_age_is_told_in_its_largest_whole_unit() {
        let days = |count: f64| largest_unit(count * 86_400.0);
        assert_eq!(largest_unit(-59.0), None);
        assert_eq!(largest_unit(900.0), Some((15.0, "minute")));
        assert_eq!(days(-1.9), Some((-1.0, "day")));
        assert_eq!(days(-364.0), Some((-11.0, "month")));
        assert_eq!(days(-365.0), Some((-1.0, "year")));
    }
}

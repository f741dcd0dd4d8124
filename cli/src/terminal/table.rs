//! Tables with one line to a row, which drop their least useful columns in a narrow terminal.

use std::cmp::Reverse;

use comfy_table::presets::NOTHING;
use comfy_table::{Attribute, Cell, CellAlignment, Color, ColumnConstraint, Row, Table, Width};

use super::{Tone, printable};

const GAP: u16 = 2;
const UNCUT: u16 = u16::MAX - GAP;

#[derive(Clone, Copy)]
pub struct Column {
    title: &'static str,
    is_numeric: bool,
    narrowest: u16,
    widest: u16,
    /// Among the columns that may go, the lowest goes first.
    importance: Option<u8>,
}

impl Column {
    pub const fn new(title: &'static str) -> Self {
        Self { title, is_numeric: false, narrowest: UNCUT, widest: UNCUT, importance: None }
    }

    pub const fn numeric(self) -> Self {
        Self { is_numeric: true, ..self }
    }

    /// Lets its cells be cut: always at `widest`, and down to `narrowest` to keep other columns.
    pub const fn between(self, narrowest: u16, widest: u16) -> Self {
        Self { narrowest, widest, ..self }
    }

    pub const fn optional(self, importance: u8) -> Self {
        Self { importance: Some(importance), ..self }
    }
}

/// Lines of text, without a final line break.
pub fn render<const N: usize>(
    columns: [Column; N],
    rows: impl IntoIterator<Item = [(Tone, String); N]>,
) -> String {
    let mut table = Table::new();
    table.load_style(NOTHING).set_truncation_indicator("…");
    // Colour is stripped later, on its way to anything but a terminal.
    table.enforce_styling().style_text_only();
    table.set_header(columns.map(|column| cell(Tone::Quiet, &column.title.to_uppercase())));
    for cells in rows {
        let mut row = Row::from(cells.map(|(tone, text)| cell(tone, &text)));
        row.max_height(1);
        table.add_row(row);
    }
    let natural = table.column_max_content_widths();
    let widths = fit(&columns, &natural, table.width());
    for ((drawn, column), width) in table.column_iter_mut().zip(columns).zip(widths) {
        // No space to break at, so that a long cell is cut at the edge and not after its first word.
        drawn.set_padding((0, GAP)).set_delimiter('\0');
        drawn.set_constraint(width.map_or(ColumnConstraint::Hidden, |width| {
            ColumnConstraint::Absolute(Width::Fixed(width + GAP))
        }));
        if column.is_numeric {
            drawn.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

/// Each column's width, or none for a column that must go.
fn fit(columns: &[Column], natural: &[u16], room: Option<u16>) -> Vec<Option<u16>> {
    let wanted = |index: usize| natural[index].min(columns[index].widest);
    let needed = |index: usize| wanted(index).min(columns[index].narrowest);
    let mut by_importance: Vec<usize> = (0..columns.len()).collect();
    by_importance.sort_by_key(|index| Reverse(columns[*index].importance.unwrap_or(u8::MAX)));

    let mut spare = room.map_or(i32::MAX, i32::from);
    let mut widths = vec![None; columns.len()];
    for &index in &by_importance {
        let cost = i32::from(needed(index) + GAP);
        if cost <= spare || columns[index].importance.is_none() {
            widths[index] = Some(needed(index));
            spare -= cost;
        }
    }
    for index in by_importance {
        if let Some(width) = &mut widths[index] {
            let more = u16::try_from(spare.clamp(0, (wanted(index) - *width).into())).unwrap_or(0);
            *width += more;
            spare -= i32::from(more);
        }
    }
    widths
}

fn cell(tone: Tone, text: &str) -> Cell {
    let cell = Cell::new(printable(text));
    match tone {
        Tone::Plain => cell,
        Tone::Strong => cell.add_attribute(Attribute::Bold),
        Tone::Quiet => cell.add_attribute(Attribute::Dim),
        Tone::Good => cell.fg(Color::DarkGreen),
        Tone::Warning => cell.fg(Color::DarkYellow),
        Tone::Bad => cell.fg(Color::DarkRed),
        Tone::Command => cell.fg(Color::DarkCyan),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_narrow_before_the_least_important_goes() {
        let columns = [
            Column::new("name").between(10, 20),
            Column::new("about").between(15, 99).optional(1),
            Column::new("age").optional(2),
        ];
        let fitted = |room| fit(&columns, &[30, 40, 8], room);
        assert_eq!(fitted(None), [Some(20), Some(40), Some(8)]);
        assert_eq!(fitted(Some(60)), [Some(20), Some(26), Some(8)]);
        assert_eq!(fitted(Some(40)), [Some(11), Some(15), Some(8)]);
        assert_eq!(fitted(Some(30)), [Some(18), None, Some(8)]);
        assert_eq!(fitted(Some(5)), [Some(10), None, None]);
    }
}

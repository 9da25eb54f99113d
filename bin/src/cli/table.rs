//! Lists for people and for programs, written a page at a time.

use anyhow::Result;
use console::{Alignment, Style, measure_text_width, pad_str, truncate_str};
use serde::Serialize;

use super::Context;
use crate::cli::terminal::{self, Screen};

const GAP: &str = "  ";
/// On a terminal, a loose column is never cut to less than this.
const NARROWEST: usize = 16;
/// A longer cell juts out, so that one long title does not widen every row.
const WIDEST: usize = 100;

#[derive(Clone, Copy)]
pub struct Column {
    title: &'static str,
    alignment: Alignment,
    /// Whether it is cut short to fit a terminal.
    loose: bool,
}

impl Column {
    pub fn text(title: &'static str) -> Column {
        Column {
            title,
            alignment: Alignment::Left,
            loose: false,
        }
    }

    pub fn number(title: &'static str) -> Column {
        Column {
            alignment: Alignment::Right,
            ..Column::text(title)
        }
    }

    pub fn loose(title: &'static str) -> Column {
        Column {
            loose: true,
            ..Column::text(title)
        }
    }
}

/// Its first page sets the widths, so that a list of any length needs the memory of one page.
pub struct Table<const N: usize> {
    columns: [Column; N],
    screen: Screen,
    widths: Option<[usize; N]>,
}

impl<const N: usize> Table<N> {
    pub fn new(columns: [Column; N], screen: Screen) -> Table<N> {
        Table {
            columns,
            screen,
            widths: None,
        }
    }

    pub fn page(&mut self, rows: impl IntoIterator<Item = [String; N]>) -> String {
        let plain = |row: [String; N]| row.map(|cell| terminal::plain(&cell).into_owned());
        let rows: Vec<_> = rows.into_iter().map(plain).collect();
        let mut text = String::new();
        let widths = match self.widths {
            Some(widths) => widths,
            None if rows.is_empty() => return text,
            None => {
                let widths = self.fit(&rows);
                let titles = self.line(&self.columns.map(|it| it.title.to_owned()), widths);
                let bold = Style::new().bold().force_styling(self.screen.colour);
                text = format!("{}\n", bold.apply_to(titles));
                *self.widths.insert(widths)
            }
        };
        text.extend(rows.iter().map(|row| self.line(row, widths) + "\n"));
        text
    }

    fn fit(&self, rows: &[[String; N]]) -> [usize; N] {
        let mut widths = std::array::from_fn(|at| {
            let cells = rows.iter().map(|row| measure_text_width(&row[at]));
            cells
                .fold(self.columns[at].title.len(), usize::max)
                .min(WIDEST)
        });
        let room = self.screen.columns.unwrap_or(usize::MAX);
        while widths.iter().sum::<usize>() + GAP.len() * (N - 1) > room {
            let loose = (0..N).filter(|&at| self.columns[at].loose && widths[at] > NARROWEST);
            match loose.max_by_key(|&at| widths[at]) {
                Some(widest) => widths[widest] -= 1,
                None => break,
            }
        }
        widths
    }

    fn line(&self, row: &[String; N], widths: [usize; N]) -> String {
        let cells: [String; N] = std::array::from_fn(|at| {
            let Column {
                alignment, loose, ..
            } = self.columns[at];
            let is_cut = loose && self.screen.columns.is_some();
            let cell = match is_cut && measure_text_width(&row[at]) > widths[at] {
                true => truncate_str(&row[at], widths[at], "…"),
                false => row[at].as_str().into(),
            };
            pad_str(&cell, widths[at], alignment, None).into_owned()
        });
        cells.join(GAP).trim_end().to_owned()
    }
}

/// One item of a list, in both forms.
pub trait Row<const N: usize> {
    fn columns() -> [Column; N];
    fn cells(&self, now: serene_core::time::Wall) -> [String; N];
    fn json(&self) -> impl Serialize;
}

/// A table or, with `--json`, an array with an item on each line.
pub struct List<const N: usize> {
    table: Option<Table<N>>,
    is_empty: bool,
}

impl<const N: usize> List<N> {
    pub fn new<R: Row<N>>(cx: &Context, json: bool) -> List<N> {
        List {
            table: (!json).then(|| Table::new(R::columns(), cx.screen)),
            is_empty: true,
        }
    }

    pub async fn page<R: Row<N>>(&mut self, cx: &mut Context, rows: &[R]) -> Result<()> {
        let now = cx.service.now().wall;
        let mut text = String::new();
        match &mut self.table {
            Some(table) => text = table.page(rows.iter().map(|row| row.cells(now))),
            None => {
                for (at, row) in rows.iter().enumerate() {
                    text += if self.is_empty && at == 0 {
                        "[\n"
                    } else {
                        ",\n"
                    };
                    text += &terminal::plain_json(&serde_json::to_string(&row.json())?);
                }
            }
        }
        self.is_empty &= rows.is_empty();
        cx.write(text).await
    }

    /// `if_empty` tells a person how to fill the list.
    pub async fn end(self, cx: &mut Context, if_empty: &str) -> Result<()> {
        match (self.table, self.is_empty) {
            (None, true) => cx.write("[]\n").await,
            (None, false) => cx.write("\n]\n").await,
            (Some(_), true) => cx.note(if_empty).await,
            (Some(_), false) => Ok(()),
        }
    }
}

/// A list that is short enough to be one page.
pub async fn list<const N: usize, R: Row<N>>(
    cx: &mut Context,
    json: bool,
    rows: &[R],
    if_empty: &str,
) -> Result<()> {
    let mut list = List::new::<R>(cx, json);
    list.page(cx, rows).await?;
    list.end(cx, if_empty).await
}

#[cfg(test)]
mod tests {
    use super::*;

    fn render(columns: Option<usize>) -> String {
        let screen = Screen {
            columns,
            colour: false,
        };
        let titles = [
            Column::number("ID"),
            Column::loose("TITLE"),
            Column::text("STATE"),
        ];
        let rows = [
            ["7", "静かな読者", "ok"],
            ["123", "A title that goes on and on", "gone"],
        ];
        Table::new(titles, screen).page(rows.map(|row| row.map(String::from)))
    }

    #[test]
    fn columns_line_up_and_only_a_terminal_cuts_them() {
        let whole = [
            " ID  TITLE                        STATE",
            "  7  静かな読者                   ok",
            "123  A title that goes on and on  gone\n",
        ];
        assert_eq!(render(None), whole.join("\n"));
        let cut = [
            " ID  TITLE               STATE",
            "  7  静かな読者          ok",
            "123  A title that goes…  gone\n",
        ];
        assert_eq!(render(Some(30)), cut.join("\n"));
    }
}

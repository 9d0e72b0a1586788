//! `csp trace --step`: one step at a time on the whole terminal, moved by keys.

use std::io;

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::event::{self, KeyCode, KeyEvent, KeyModifiers};
use crossterm::execute;
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};

use super::failure::Failure;
use crate::puzzle::joined;
use crate::trace::{Terminal, Trace};

const KEYS: &str = "Right, Left: step  PgDn, PgUp: ten  Home, End  s: next solution  q: quit";

/// Shows the steps until the user quits.
pub fn browse(trace: &Trace, terminal: &Terminal) -> Result<(), Failure> {
    follow_keys(trace, terminal)
        .map_err(|error| Failure::Other(format!("cannot use the terminal: {error}")))
}

fn follow_keys(trace: &Trace, terminal: &Terminal) -> io::Result<()> {
    let mut screen = Screen::enter()?;
    let mut shown = Some(0);
    while let Some(step) = shown {
        let last = trace.last_step();
        let place = if step == last { trace.ending() } else { format!("step {step} of {last}") };
        screen.show(&format!("{KEYS}\n{}{place}\n\n{}", terminal.legend(), terminal.step(step)))?;
        if let Some(key) = event::read()?.as_key_press_event() {
            shown = after(key, step, trace);
        }
    }
    Ok(())
}

/// The step to which a key leads, or `None` if it quits.
fn after(key: KeyEvent, step: usize, trace: &Trace) -> Option<usize> {
    let wanted = match key.code {
        KeyCode::Char('c' | 'd') if key.modifiers.contains(KeyModifiers::CONTROL) => return None,
        KeyCode::Char('q') | KeyCode::Esc => return None,
        KeyCode::Right | KeyCode::Down | KeyCode::Enter | KeyCode::Char(' ' | 'n') => step + 1,
        KeyCode::Left | KeyCode::Up | KeyCode::Backspace | KeyCode::Char('b' | 'p') => {
            step.saturating_sub(1)
        }
        KeyCode::PageDown => step + 10,
        KeyCode::PageUp => step.saturating_sub(10),
        KeyCode::Home => 0,
        KeyCode::End => usize::MAX,
        KeyCode::Char('s') => trace.next_solution(step).unwrap_or(step),
        _ => step,
    };
    Some(wanted.min(trace.last_step()))
}

/// The terminal in raw mode, which is put back as it was when this is dropped.
struct Screen(io::Stdout);

impl Screen {
    fn enter() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let mut screen = Self(io::stdout());
        execute!(screen.0, EnterAlternateScreen, Hide)?;
        Ok(screen)
    }

    /// Shows as many lines as fit, with one to spare for a sentence that wraps.
    fn show(&mut self, text: &str) -> io::Result<()> {
        let height = terminal::size().map_or(0, |(_, rows)| usize::from(rows));
        let lines = text.lines().take(height.checked_sub(1).unwrap_or(usize::MAX));
        execute!(self.0, MoveTo(0, 0), Clear(ClearType::All), Print(joined(lines, "\r\n")))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // A terminal that cannot be written to cannot be told of that either.
        let _ = execute!(self.0, Show, LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}

//! Where answers are written: to the output, or to a short queue in which they wait for their turn.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use super::failure::Failure;
use super::output;
use super::totals::Totals;

/// How much text a worker gathers before it passes it on.
const PIECE_SIZE: usize = 1 << 16;
/// How many pieces a queue may hold before it must wait for its turn.
const PIECES_AHEAD: usize = 8;

/// Takes the text and the figures of answers.
#[derive(Default)]
pub struct Sink {
    /// The figures of the answers written here.
    pub totals: Totals,
    channel: Option<SyncSender<Piece>>,
    gathered: Gathered,
}

/// What a [queued](Sink::queued) sink has been given.
pub struct Queue(Receiver<Piece>);

#[derive(Default)]
struct Gathered {
    text: String,
    /// Lines for standard error, each with the length that the text had when it came.
    notes: Vec<(usize, String)>,
}

enum Piece {
    Output(Gathered),
    End(Box<Totals>, Result<(), Failure>),
}

impl Sink {
    /// A sink that prints at once.
    pub fn direct() -> Self {
        Self::default()
    }

    /// A sink for another thread, and the queue that it fills.
    pub fn queued() -> (Self, Queue) {
        let (channel, pieces) = sync_channel(PIECES_AHEAD);
        (Self { channel: Some(channel), ..Self::default() }, Queue(pieces))
    }

    /// Adds `text` to standard output.
    pub fn print(&mut self, text: &str) {
        if self.channel.is_none() {
            return output::print(text);
        }
        self.gathered.text.push_str(text);
        if self.gathered.text.len() >= PIECE_SIZE && text.ends_with('\n') {
            self.pass_on();
        }
    }

    /// Adds `line` and a line break to standard output.
    pub fn print_line(&mut self, line: &str) {
        self.print(line);
        self.print("\n");
    }

    /// Adds a line to standard error.
    pub fn note(&mut self, line: String) {
        match self.channel {
            Some(_) => self.gathered.notes.push((self.gathered.text.len(), line)),
            None => output::note(&line),
        }
    }

    fn pass_on(&mut self) {
        let gathered = std::mem::take(&mut self.gathered);
        self.send(Piece::Output(gathered));
    }

    fn send(&self, piece: Piece) {
        // The printer goes away only when the program is about to end.
        let _ = self.channel.as_ref().map(|channel| channel.send(piece));
    }

    /// Closes the queue with the result of the work that filled it.
    pub fn end(mut self, result: Result<(), Failure>) {
        self.pass_on();
        let totals = std::mem::take(&mut self.totals);
        self.send(Piece::End(totals.into(), result));
    }
}

impl Queue {
    /// Prints all that comes until the sink [ends](Sink::end), and adds its figures to `totals`.
    pub fn print(self, totals: &mut Totals) -> Result<(), Failure> {
        for piece in self.0 {
            match piece {
                Piece::Output(gathered) => gathered.print(),
                Piece::End(more, result) => {
                    totals.add(&more);
                    return result;
                }
            }
        }
        Err(Failure::Other("a thread failed while it was solving".to_owned()))
    }
}

impl Gathered {
    fn print(&self) {
        let mut printed = 0;
        for (position, line) in &self.notes {
            output::print(&self.text[printed..*position]);
            output::note(line);
            printed = *position;
        }
        output::print(&self.text[printed..]);
    }
}

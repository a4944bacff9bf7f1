//! Messages over TCP. The transport is the game's own; Phalanx only gives and takes bytes.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::mpsc::{Receiver, TryRecvError, channel};

pub struct Connection {
    socket: TcpStream,
    /// A thread fills it, so that no frame waits for the socket.
    inbox: Receiver<Vec<u8>>,
    is_closed: bool,
}

fn read_message(mut socket: &TcpStream) -> io::Result<Vec<u8>> {
    let mut size = [0; 2];
    socket.read_exact(&mut size)?;
    let mut message = vec![0; u16::from_le_bytes(size).into()];
    socket.read_exact(&mut message)?;
    Ok(message)
}

impl Connection {
    /// What it takes in a frame. It is little, so that a snapshot needs many frames.
    pub const BYTES_IN_A_FRAME: usize = 1000;

    pub fn new(socket: TcpStream) -> io::Result<Self> {
        socket.set_nodelay(true)?;
        let reader = socket.try_clone()?;
        let (sender, inbox) = channel();
        std::thread::spawn(move || while read_message(&reader).is_ok_and(|message| sender.send(message).is_ok()) {});
        Ok(Self { socket, inbox, is_closed: false })
    }

    pub fn send(&mut self, message: &[u8]) -> io::Result<()> {
        self.socket.write_all(&[&(message.len() as u16).to_le_bytes(), message].concat())
    }

    pub fn receive(&mut self) -> Option<Vec<u8>> {
        self.inbox.try_recv().inspect_err(|&cause| self.is_closed = cause == TryRecvError::Disconnected).ok()
    }

    /// Whether the other end has hung up, and all that it sent has been received.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub fn stop_sending(&self) -> io::Result<()> {
        self.socket.shutdown(Shutdown::Write)
    }

    /// Closing with unread messages could throw away those that this end sent last.
    pub fn wait_for_the_other_end(self) {
        self.inbox.iter().for_each(drop);
    }
}

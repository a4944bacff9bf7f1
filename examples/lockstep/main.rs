//! Three processes play one battle through a `Session`, over slow loopback sockets. One hosts, one is there from the
//! start, and one joins late while the others play on. All must end on one hash. Run it with
//! `cargo run --example lockstep`.
//!
//! `peer.rs` is what a game would do. `connection.rs` stands in for its transport.

mod connection;
mod peer;

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use peer::Peer;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const LATECOMER_TICK: u32 = 50;

fn main() -> Result {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [role, port] if role == "guest" => play_as_guest(port.parse()?),
        _ => play_as_host(),
    }
}

fn play_as_guest(port: u16) -> Result {
    let mut guest = Peer::guest(TcpStream::connect((Ipv4Addr::LOCALHOST, port))?)?;
    guest.play_until(|guest| guest.is_over())?;
    println!("{}", guest.ending());
    guest.hang_up()
}

fn play_as_host() -> Result {
    let mut host = Peer::host()?;
    let first = invite(&mut host)?;
    host.wait_for_guests()?;
    host.play_until(|host| host.tick() == LATECOMER_TICK)?;
    let latecomer = invite(&mut host)?;
    host.play_until(|host| host.is_over())?;

    let ending = host.ending();
    host.hang_up()?;
    println!("the host ended on {ending}");
    for guest in [first, latecomer] {
        let theirs = String::from_utf8(guest.wait_with_output()?.stdout)?;
        println!("a guest ended on  {}", theirs.trim());
        if theirs.trim() != ending {
            return Err("a desync".into());
        }
    }
    Ok(())
}

/// Starts a guest's process, and admits it.
fn invite(host: &mut Peer) -> Result<Child> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let port = listener.local_addr()?.port().to_string();
    let guest = Command::new(std::env::current_exe()?).args(["guest", &port]).stdout(Stdio::piped()).spawn()?;
    host.admit(listener.accept()?.0)?;
    Ok(guest)
}

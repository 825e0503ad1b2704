//! Who may come in.

use std::sync::Mutex;

use axum::http::{HeaderMap, header};
use chinwag_project::Failure;
use subtle::ConstantTimeEq;

use crate::api::{Refusal, RefusalKind};
use crate::threads::locked;

pub struct Gate {
    hosts: Vec<String>,
    pub token: String,
    /// Buys the token once. Other users can read a browser's arguments, so it is given only this.
    ticket: Mutex<Option<String>>,
}

fn secret() -> Result<String, Failure> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)
        .map_err(|cause| Failure::new(format!("no random token can be made: {cause}")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

fn holds(headers: &HeaderMap, secret: &str) -> bool {
    let given = headers.get(header::AUTHORIZATION);
    let given = given.and_then(|value| value.as_bytes().strip_prefix(b"Bearer "));
    given.is_some_and(|given| given.ct_eq(secret.as_bytes()).into())
}

fn no_token() -> Refusal {
    let advice = "Open the whole address that `chinwag edit` printed, with its token.";
    Refusal::new(RefusalKind::Denied, advice)
}

impl Gate {
    pub fn new(port: u16) -> Result<Self, Failure> {
        // A browser leaves out the default port.
        let port = if port == 80 { String::new() } else { format!(":{port}") };
        let hosts = ["127.0.0.1", "localhost"].map(|name| format!("{name}{port}")).into();
        Ok(Self { hosts, token: secret()?, ticket: Mutex::default() })
    }

    pub fn issue_ticket(&self) -> Result<String, Failure> {
        Ok(locked(&self.ticket).insert(secret()?).clone())
    }

    /// Keeps out other sites, even one whose name has been pointed at this machine.
    pub fn check_site(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let host = headers.get(header::HOST);
        let host = self.hosts.iter().find(|own| host.is_some_and(|host| host == *own));
        let is_own = host.is_some_and(|host| {
            let own = format!("http://{host}");
            headers.get_all(header::ORIGIN).iter().all(|origin| *origin == own)
        });
        let foreign = "The editor answers only its own page, at its own address.";
        is_own.then_some(()).ok_or_else(|| Refusal::new(RefusalKind::Denied, foreign))
    }

    pub fn check_token(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        holds(headers, &self.token).then_some(()).ok_or_else(no_token)
    }

    /// Takes the ticket, and gives the token.
    pub fn redeem(&self, headers: &HeaderMap) -> Result<&str, Refusal> {
        let spent = locked(&self.ticket).take_if(|ticket| holds(headers, ticket));
        spent.map(|_| self.token.as_str()).ok_or_else(no_token)
    }
}

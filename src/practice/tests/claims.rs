//! A secret is for the GMs of its time and those whom they name. A claim opens none.

use super::tester::{CAMPAIGN, Tester};

const SECRETS: [&str; 3] = ["Heron", "515151", "Merlin"];

fn a_campaign_with_secrets() -> Tester {
    let mut tester = Tester::after(CAMPAIGN);
    tester.play(
        "ann /whisper to:Sela text:Heron
        ann /roll dice:515151 secret:True
        gm /track set name:Merlin value:3 secret:True",
    );
    tester
}

/// The secrets that any command or button now shows the user.
fn secrets_found_by(tester: &mut Tester, user: &str) -> Vec<&'static str> {
    let told_before = tester.told_to(user);
    for line in [
        "/log",
        "/recap since:1 day",
        "/track show",
        "/campaign show",
        "/campaign export secrets:True",
        "/log file:JSON secrets:True",
        "/privacy export",
        "press Read",
        "press Reveal",
    ] {
        tester.attempt(&format!("{user} {line}"));
    }
    let told = tester.told_to(user);
    let is_new = |secret: &&str| told.matches(secret).count() > told_before.matches(secret).count();
    SECRETS.into_iter().filter(is_new).collect()
}

#[test]
fn whoever_claims_a_campaign_with_no_gm_reads_only_what_comes_after() {
    let mut tester = a_campaign_with_secrets();
    tester.play(
        "gm /privacy delete\ngm press Delete my data\neve /gm claim\neve /gm share user:@fay",
    );
    assert!(secrets_found_by(&mut tester, "eve").is_empty());
    assert!(secrets_found_by(&mut tester, "fay").is_empty());

    tester.play("ann /whisper to:Sela text:Heron\neve /track set name:Merlin value:1 secret:True");
    assert_eq!(secrets_found_by(&mut tester, "fay"), ["Heron", "Merlin"]);
}

#[test]
fn manage_server_takes_over_no_secrets_and_the_old_gm_has_them_on_returning() {
    let mut tester = a_campaign_with_secrets();
    tester.play("admin /gm claim");
    assert!(secrets_found_by(&mut tester, "admin").is_empty());
    tester.play("admin /gm share user:@gm");
    assert_eq!(secrets_found_by(&mut tester, "gm"), SECRETS);
}

#[test]
fn a_gm_who_was_named_keeps_the_secrets_when_the_first_has_gone() {
    let mut tester = a_campaign_with_secrets();
    tester.play("gm /gm share user:@cy\ngm /privacy delete\ngm press Delete my data");
    tester.play("cy /gm share user:@di");
    assert_eq!(secrets_found_by(&mut tester, "di"), SECRETS);
}

//! The real process under load, beside a bare handler. It needs Linux, and `docs/performance.md` has the method.
//!
//! `cargo bench --bench load -- cost alone` runs the parts that it names, and with no names runs them all.

mod baseline;
mod campaign;
mod commands;
mod growth;
#[allow(dead_code, reason = "the tests check the answers")]
#[path = "../../tests/e2e/heavy.rs"]
mod heavy;
mod neighbours;
#[allow(dead_code, reason = "the tests use parts that this does not")]
#[path = "../../tests/e2e/process.rs"]
mod process;
mod report;
mod scripts;
#[allow(dead_code, unused_imports, reason = "the prompt uses parts that this does not")]
#[path = "../../src/practice/stand_in/mod.rs"]
mod stand_in;
mod subject;
mod usage;

/// The benchmark starts itself with this argument to be the bare handler.
const BE_THE_BASELINE: &str = "--be-the-baseline";

#[tokio::main]
async fn main() {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if arguments == [BE_THE_BASELINE] {
        return baseline::run().await.unwrap();
    }

    let wants = |part| arguments.is_empty() || arguments.iter().any(|argument| argument == part);
    if wants("cost") {
        commands::in_many_channels().await;
    }
    if wants("beside")
        && let Some(other_build) = std::env::var_os("BESIDE")
    {
        commands::beside(other_build).await;
    }
    if wants("alone") {
        commands::in_one_channel().await;
    }
    if wants("upgrade") {
        growth::upgrade().await;
    }
    if wants("scale") {
        growth::crowded_database().await;
    }
    if wants("rounds") {
        growth::long_conflict().await;
    }
    if wants("odds") {
        commands::odds().await;
    }
    if wants("games") {
        commands::in_a_file_game().await;
    }
    if wants("campaign") {
        campaign::run().await;
    }
    if wants("neighbours") {
        neighbours::run().await;
    }
    if wants("soak") {
        growth::soak().await;
    }
}

fn main() -> std::process::ExitCode {
    crossroads::main()
}

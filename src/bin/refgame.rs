fn main() -> std::process::ExitCode {
    framegrade_refgame::main()
}

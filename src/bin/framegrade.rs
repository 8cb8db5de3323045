fn main() -> std::process::ExitCode {
    framegrade::internal::main()
}

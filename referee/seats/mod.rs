pub fn supervise_if_asked() -> Option<std::process::ExitCode> {
    None
}
